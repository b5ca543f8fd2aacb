package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"kubewire/oracle/schema/facts"
)

// applyType is the part of a type of structured-merge-diff that is needed here.
// A reference has NamedType, and may override the ElementRelationship of its map.
type applyType struct {
	Name, NamedType, ElementRelationship string

	Map *struct {
		Fields              []applyField
		ElementRelationship string
	}
	List *struct {
		ElementType         applyType
		ElementRelationship string
		Keys                []string
	}
}

type applyField struct {
	Name    string
	Type    applyType
	Default any
}

type applySchema struct {
	release *facts.Release
	types   map[string]applyType
}

// addApplyFacts records how server-side apply merges each message. The apply
// clients have that as YAML in a string, for the messages that can be applied.
func addApplyFacts(release *facts.Release, files []string) error {
	var problems []error
	for _, file := range files {
		types, err := readApplyTypes(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		schema := applySchema{release, types}
		for _, name := range facts.SortedNames(release.Messages) {
			m, definition := release.Messages[name], types[modelKey(name.Proto())]
			if definition.Map != nil && !m.CustomJSON {
				problems = append(problems, schema.addMessage(name, m, definition))
			}
		}
	}
	return errors.Join(problems...)
}

func readApplyTypes(file string) (map[string]applyType, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	parts := strings.Split(string(source), "`")
	if len(parts) != 3 {
		return nil, errors.New("expected one raw string")
	}
	var schema struct{ Types []applyType }
	if err := yaml.Unmarshal([]byte(parts[1]), &schema); err != nil {
		return nil, err
	}
	types := map[string]applyType{}
	for _, definition := range schema.Types {
		types[modelKey(definition.Name)] = definition
	}
	return types, nil
}

// modelKey is the end of a dotted name, such as "batch.v1.Job". What comes before
// differs between protobuf and OpenAPI.
func modelKey(name string) string {
	parts := strings.Split(name, ".")
	return strings.Join(parts[max(0, len(parts)-3):], ".")
}

func (s applySchema) resolve(reference applyType) applyType {
	if reference.NamedType != "" {
		return s.types[modelKey(reference.NamedType)]
	}
	return reference
}

func (s applySchema) addMessage(name facts.Name, m *facts.Message, definition applyType) error {
	m.Atomic = definition.Map.ElementRelationship == "atomic"
	var problems []error
	for _, member := range definition.Map.Fields {
		var err error
		if f := s.release.JSONField(m, member.Name); f != nil {
			err = s.addField(f, member.Type)
		} else if isTypeMeta := m.Kind && (member.Name == "kind" || member.Name == "apiVersion"); !isTypeMeta {
			err = errors.New("in the apply schema but not in the Go type")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s.%s: %w", name, member.Name, err))
		}
	}
	return errors.Join(problems...)
}

func (s applySchema) addField(f *facts.Field, reference applyType) error {
	resolved := s.resolve(reference)
	switch {
	case f.Label == facts.Repeated:
		return s.addList(f, resolved)
	case f.Label == facts.Map && resolved.Map == nil:
		return errors.New("not a map in the apply schema")
	case f.Label == facts.Map:
		if resolved.Map.ElementRelationship == "atomic" {
			f.MapType = "atomic"
		}
	// The field may override what its message says.
	case reference.ElementRelationship == "atomic":
		f.MapType = "atomic"
	case reference.ElementRelationship == "separable":
		f.MapType = "granular"
	case reference.ElementRelationship != "":
		return fmt.Errorf("unsupported override %q", reference.ElementRelationship)
	}
	return nil
}

func (s applySchema) addList(f *facts.Field, resolved applyType) error {
	switch list := resolved.List; {
	case list == nil:
		return errors.New("not a list in the apply schema")
	case list.ElementRelationship == "atomic":
		f.ListType = "atomic"
	case list.ElementRelationship != "associative":
		return fmt.Errorf("unsupported list relationship %q", list.ElementRelationship)
	case len(list.Keys) == 0:
		f.ListType = "set"
	default:
		f.ListType, f.ListMapKeys = "map", strings.Join(list.Keys, ",")
		return s.addKeyDefaults(s.release.Messages[f.Message], s.resolve(list.ElementType), list.Keys)
	}
	return nil
}

// addKeyDefaults records the defaults that take part in an item's identity: a
// port without a protocol is the same item as that port with "TCP".
func (s applySchema) addKeyDefaults(item *facts.Message, definition applyType, keys []string) error {
	if item == nil || definition.Map == nil {
		return errors.New("the items of a keyed list must be messages")
	}
	for _, key := range keys {
		at := slices.IndexFunc(definition.Map.Fields, func(member applyField) bool { return member.Name == key })
		f := s.release.JSONField(item, key)
		if at < 0 || f == nil {
			return fmt.Errorf("its items have no key field %q", key)
		}
		value := definition.Map.Fields[at].Default
		if value == nil || reflect.ValueOf(value).IsZero() {
			continue
		}
		text, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("default of key %q: %w", key, err)
		}
		f.DefaultJSON = string(text)
	}
	return nil
}
