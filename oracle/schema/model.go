package schema

import (
	"reflect"

	"kubewire/oracle/schema/facts"
)

// model is the pinned release as reflection sees it.
type model struct {
	packages []goPackage
	messages []*message
	byGoType map[reflect.Type]*message
}

type message struct {
	facts.Traits
	goType reflect.Type
	fields []*field
}

type field struct {
	facts.Field
	// message is nil for a scalar.
	message *message
	// goIndex locates the field in its struct. It is nil where protobuf's
	// fields are not Go's: in slice types and in opaque ones.
	goIndex []int
}

func (m *message) String() string { return nameOf(m.goType).String() }

func nameOf(t reflect.Type) facts.Name { return facts.Name{ImportPath: t.PkgPath(), Type: t.Name()} }
