// Package facts describes the API types of one Kubernetes release.
// options.proto says what each fact means.
package facts

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// Release is the API of Kubernetes 1.Minor.
type Release struct {
	Minor    int
	Packages []Package
	Messages map[Name]*Message
	// Aliases holds the Go type aliases of messages, each with its target.
	Aliases map[Name]Name
	// Constants are in the order of their declarations, and may repeat.
	Constants []Constant
	// SetAliases holds the Go type aliases of named strings, each with its target.
	SetAliases map[Name]Name
}

// Constant is a string that Go has a name for. Its set is its Go type, or else the
// one that a rule for well-known strings gives it.
type Constant struct {
	Set   Name
	Value string
}

// Package is a Go package with protobuf messages.
type Package struct {
	ImportPath string
	// Version is empty unless this is an API package.
	Group, Version string
}

// Name is the name of a message, or of a set of constants.
type Name struct{ ImportPath, Type string }

// Message is a Go type with a protobuf form.
type Message struct {
	Traits
	// Fields are in Go's declaration order, which is JSON's order.
	Fields []Field
}

// Traits are the facts of a message as a whole.
type Traits struct {
	Kind, Slice, CustomJSON, Atomic bool
	Plural, Scope                   string
	UnservedFrom, Replacement       string
	// IsUnserved is true of a kind that this release does not serve.
	IsUnserved bool
	Skippable  bool
	JSONForm   string
}

// Label is a field's cardinality.
type Label string

// A map's keys are strings.
const (
	Optional Label = "optional"
	Repeated Label = "repeated"
	Map      Label = "map"
)

// Field is a field of a message.
type Field struct {
	Name   string
	Number int
	Label  Label
	// Exactly one of Scalar and Message is set. For a map they give the value.
	Scalar  string
	Message Name

	// JSONName is empty if the field has no key of its own in JSON.
	JSONName                             string
	Inline, Pointer, OmitEmpty, OmitZero bool
	PatchStrategy, PatchMergeKey         string
	Sensitive                            bool
	WhenEmpty, TypedItems                string
	Apply
	Hints
}

// Hints are the facts of a field that only its documentation states.
type Hints struct {
	// Values and Keys may name a set that has no constants.
	Values, Keys Name
	// ServerDefault is JSON.
	ServerDefault string
}

// Apply says how server-side apply merges a field.
type Apply struct{ ListType, ListMapKeys, MapType, DefaultJSON string }

// Key is the name by which users know the field.
func (f Field) Key() string { return cmp.Or(f.JSONName, f.Name) }

// ProtoType is the field's type as a .proto file spells it.
func (f Field) ProtoType() string {
	if f.Scalar != "" {
		return f.Scalar
	}
	return f.Message.Proto()
}

// JSONField finds the field behind a JSON key, looking into inline fields too.
func (r *Release) JSONField(m *Message, key string) *Field {
	for i := range m.Fields {
		if f := &m.Fields[i]; f.Inline {
			if found := r.JSONField(r.Messages[f.Message], key); found != nil {
				return found
			}
		} else if f.JSONName == key {
			return f
		}
	}
	return nil
}

func (n Name) String() string { return n.ImportPath + "." + n.Type }

// Proto is the full name in protobuf, after a dot.
func (n Name) Proto() string { return "." + ProtoPackage(n.ImportPath) + "." + n.Type }

// ProtoPackage is the protobuf package of a Go package.
func ProtoPackage(importPath string) string {
	return strings.NewReplacer("/", ".", "-", "_").Replace(importPath)
}

// ShortPath is the end of an import path, such as "batch/v1". It names the Rust
// module, and outlasts a package's move to another Go module.
func ShortPath(importPath string) string {
	return path.Base(path.Dir(importPath)) + "/" + path.Base(importPath)
}

// SortedNames lists the keys of a map by package, then by type.
func SortedNames[V any](byName map[Name]V) []Name {
	return slices.SortedFunc(maps.Keys(byName), func(a, b Name) int {
		return cmp.Or(cmp.Compare(a.ImportPath, b.ImportPath), cmp.Compare(a.Type, b.Type))
	})
}
