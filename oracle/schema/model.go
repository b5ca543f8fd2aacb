package schema

import (
	"reflect"
	"strings"
)

// model is the whole schema. options.proto documents the facts it records.
type model struct {
	files []*file
	// messages holds those of all files, in order.
	messages []*message
	byGoType map[reflect.Type]*message
}

type file struct {
	goPackage
	messages []*message
}

type message struct {
	goType reflect.Type
	// fields are in Go's declaration order, which is JSON's order.
	fields []*field

	kind       bool
	plural     string
	scope      string
	slice      bool
	customJSON bool
	atomic     bool
}

type label string

const (
	labelOptional label = "optional"
	labelRepeated label = "repeated"
	labelMap      label = "map"
)

type field struct {
	name   string
	number int
	label  label
	// Exactly one of scalar and message is set. For a map they give the value.
	scalar  string
	message *message
	// goIndex locates the field in its struct. It is nil where protobuf's
	// fields are not Go's: in slice types and in those of opaque.go.
	goIndex []int

	// jsonName is empty if the field has no key of its own in JSON.
	jsonName      string
	inline        bool
	pointer       bool
	omitEmpty     bool
	omitZero      bool
	patchStrategy string
	patchMergeKey string
	listType      string
	listMapKeys   []string
	mapType       string
	defaultJSON   string
	sensitive     bool
}

// jsonField finds the field behind a JSON key, looking into inline fields too.
func (m *message) jsonField(key string) *field {
	for _, f := range m.fields {
		if f.inline {
			if found := f.message.jsonField(key); found != nil {
				return found
			}
		} else if f.jsonName == key {
			return f
		}
	}
	return nil
}

func (m *message) String() string { return goName(m.goType) }

func (f *field) protoType() string {
	if f.message == nil {
		return f.scalar
	}
	return "." + protoPackage(f.message.goType.PkgPath()) + "." + f.message.goType.Name()
}

func goName(t reflect.Type) string { return t.PkgPath() + "." + t.Name() }

func protoPackage(importPath string) string {
	return strings.NewReplacer("/", ".", "-", "_").Replace(importPath)
}

func protoPath(importPath string) string { return importPath + "/generated.proto" }
