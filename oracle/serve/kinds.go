package serve

import (
	"cmp"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubewire/oracle/codec"
	"kubewire/oracle/protocol"
)

type kindName struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

func nameOf(kind schema.GroupVersionKind) kindName {
	return kindName{kind.GroupVersion().String(), kind.Kind}
}

func (n kindName) groupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(n.APIVersion, n.Kind)
}

type kindFacts struct {
	kindName
	Protobuf bool `json:"protobuf"`
}

func listKinds(protocol.Request) (any, error) {
	var kinds []kindFacts
	for kind, goType := range codec.Scheme.AllKnownTypes() {
		if kind.Version == runtime.APIVersionInternal {
			continue
		}
		kinds = append(kinds, kindFacts{
			kindName: nameOf(kind),
			Protobuf: codec.HasProtobuf(reflect.New(goType).Interface().(runtime.Object)),
		})
	}
	slices.SortFunc(kinds, func(a, b kindFacts) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	return map[string]any{"kinds": kinds}, nil
}
