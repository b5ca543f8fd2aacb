package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	apiextensionsapply "k8s.io/apiextensions-apiserver/pkg/client/applyconfiguration"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	aggregatorapply "k8s.io/kube-aggregator/pkg/client/applyconfiguration"
	smd "sigs.k8s.io/structured-merge-diff/v6/schema"
)

type newTypeConverter func(*runtime.Scheme) managedfields.TypeConverter

var typeConverters = []newTypeConverter{
	applyconfigurations.NewTypeConverter,
	apiextensionsapply.NewTypeConverter,
	aggregatorapply.NewTypeConverter,
}

// untypedObject has the one type that every merge schema defines. Before 1.37
// that of apiextensions defines none of its own kinds.
type untypedObject struct {
	metav1.TypeMeta `json:""`
}

func (untypedObject) OpenAPIModelName() string         { return "__untyped_deduced_" }
func (o untypedObject) DeepCopyObject() runtime.Object { return &o }

// mergeSchema returns a module's structured-merge-diff schema. That is private,
// but any object converted with it hands out the whole of it.
func mergeSchema(newConverter newTypeConverter) (*smd.Schema, error) {
	object := &untypedObject{metav1.TypeMeta{APIVersion: "v1", Kind: "Untyped"}}
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(object.GroupVersionKind(), object)
	value, err := newConverter(scheme).ObjectToTyped(object)
	if err != nil {
		return nil, fmt.Errorf("reading a merge schema: %w", err)
	}
	return value.Schema(), nil
}

// addMergeFacts records how server-side apply merges each message. Upstream
// states this in comments, so only the apply schemas have it at run time, and
// only for messages that can be applied.
func addMergeFacts(schema *model) error {
	var problems []error
	for _, newConverter := range typeConverters {
		types, err := mergeSchema(newConverter)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		for _, m := range schema.messages {
			named, ok := reflect.New(m.goType).Interface().(interface{ OpenAPIModelName() string })
			if !ok || m.customJSON {
				continue
			}
			if definition, ok := types.FindNamedType(named.OpenAPIModelName()); ok && definition.Map != nil {
				problems = append(problems, addMessageMergeFacts(m, definition.Map, types))
			}
		}
	}
	return errors.Join(problems...)
}

func addMessageMergeFacts(m *message, definition *smd.Map, types *smd.Schema) error {
	m.atomic = definition.ElementRelationship == smd.Atomic
	var problems []error
	for _, member := range definition.Fields {
		var err error
		if f := m.jsonField(member.Name); f != nil {
			err = addFieldMergeFacts(f, member.Type, types)
		} else if isTypeMeta := m.kind && (member.Name == "kind" || member.Name == "apiVersion"); !isTypeMeta {
			err = errors.New("in the merge schema but not in the Go type")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s.%s: %w", m, member.Name, err))
		}
	}
	return errors.Join(problems...)
}

func addFieldMergeFacts(f *field, reference smd.TypeRef, types *smd.Schema) error {
	resolved, ok := types.Resolve(reference)
	switch {
	case !ok:
		return errors.New("its merge type does not resolve")
	case f.label == labelRepeated:
		return addListMergeFacts(f, resolved.List, types)
	case f.label == labelMap && resolved.Map == nil:
		return errors.New("not a map in the merge schema")
	case f.label == labelMap:
		if resolved.Map.ElementRelationship == smd.Atomic {
			f.mapType = "atomic"
		}
	case reference.ElementRelationship != nil:
		// The field overrides what its message says.
		switch override := *reference.ElementRelationship; override {
		case smd.Atomic:
			f.mapType = "atomic"
		case smd.Separable:
			f.mapType = "granular"
		default:
			return fmt.Errorf("unsupported override %q", override)
		}
	}
	return nil
}

func addListMergeFacts(f *field, list *smd.List, types *smd.Schema) error {
	switch {
	case list == nil:
		return errors.New("not a list in the merge schema")
	case list.ElementRelationship == smd.Atomic:
		f.listType = "atomic"
	case list.ElementRelationship != smd.Associative:
		return fmt.Errorf("unsupported list relationship %q", list.ElementRelationship)
	case len(list.Keys) == 0:
		f.listType = "set"
	default:
		f.listType, f.listMapKeys = "map", list.Keys
		return addKeyDefaults(f.message, list, types)
	}
	return nil
}

// addKeyDefaults records the defaults that take part in an item's identity: a
// port without a protocol is the same item as that port with "TCP".
func addKeyDefaults(item *message, list *smd.List, types *smd.Schema) error {
	definition, ok := types.Resolve(list.ElementType)
	if !ok || definition.Map == nil || item == nil {
		return errors.New("the items of a keyed list must be messages")
	}
	for _, key := range list.Keys {
		member, ok := definition.Map.FindField(key)
		f := item.jsonField(key)
		if !ok || f == nil {
			return fmt.Errorf("%s has no key field %q", item, key)
		}
		if member.Default == nil || reflect.ValueOf(member.Default).IsZero() {
			continue
		}
		text, err := json.Marshal(member.Default)
		if err != nil {
			return fmt.Errorf("default of key %q: %w", key, err)
		}
		f.defaultJSON = string(text)
	}
	return nil
}
