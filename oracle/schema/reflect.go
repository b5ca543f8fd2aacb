package schema

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"kubewire/oracle/schema/facts"
)

// reflectModel describes the registered Go types. It reports every shape that
// the options cannot express, rather than approximate it.
func reflectModel(registry []goPackage) (*model, error) {
	schema := &model{packages: registry, byGoType: map[reflect.Type]*message{}}
	for _, pkg := range registry {
		for _, pointer := range pkg.messages {
			m := &message{goType: reflect.TypeOf(pointer).Elem()}
			schema.messages = append(schema.messages, m)
			schema.byGoType[m.goType] = m
		}
	}
	var problems []error
	for _, m := range schema.messages {
		problems = append(problems, schema.reflectMessage(m))
	}
	// This looks into inline messages, so all of them must be complete.
	for _, m := range schema.messages {
		problems = append(problems, checkJSONKeys(m, map[string]bool{}))
	}
	return schema, errors.Join(problems...)
}

func (schema *model) reflectMessage(m *message) error {
	m.CustomJSON = hasCustomJSON(m.goType)
	m.UnservedFrom, m.Replacement = lifecycle(reflect.New(m.goType).Interface())
	if fields, ok := facts.OpaqueFields[nameOf(m.goType)]; ok {
		for _, f := range fields {
			m.fields = append(m.fields, &field{Field: f})
		}
		return nil
	}
	if m.goType.Kind() == reflect.Slice {
		items := &field{Field: facts.Field{Name: "items", Number: 1}}
		m.Slice, m.fields = true, []*field{items}
		if err := schema.setShape(items, reflect.SliceOf(m.goType.Elem())); err != nil {
			return fmt.Errorf("%s: %w", m, err)
		}
		return nil
	}
	if m.goType.Kind() != reflect.Struct {
		return fmt.Errorf("%s: a message must be a struct or a slice", m)
	}
	var problems []error
	for goField := range m.goType.Fields() {
		if err := schema.reflectField(m, goField); err != nil {
			problems = append(problems, fmt.Errorf("%s.%s: %w", m, goField.Name, err))
		}
	}
	return errors.Join(problems...)
}

func (schema *model) reflectField(m *message, goField reflect.StructField) error {
	if nameOf(goField.Type) == facts.TypeMeta {
		if goField.Index[0] != 0 || !facts.IsInline(goField) {
			return errors.New("TypeMeta must be first and inline")
		}
		m.Kind = true
		return nil
	}
	tagged, err := facts.FromTags(goField, m.CustomJSON)
	if tagged == nil {
		return err
	}
	f := &field{Field: *tagged, goIndex: goField.Index}
	if err := schema.setShape(f, goField.Type); err != nil {
		return err
	}
	if f.Inline && goField.Type.Kind() != reflect.Struct {
		return errors.New("an inline field must be a struct, not a pointer or another type")
	}
	m.fields = append(m.fields, f)
	return nil
}

func lifecycle(value any) (unservedFrom, replacement string) {
	if value, ok := value.(interface{ APILifecycleRemoved() (int, int) }); ok {
		major, minor := value.APILifecycleRemoved()
		unservedFrom = fmt.Sprintf("%d.%d", major, minor)
	}
	if value, ok := value.(interface {
		APILifecycleReplacement() runtimeschema.GroupVersionKind
	}); ok {
		apiVersion, kind := value.APILifecycleReplacement().ToAPIVersionAndKind()
		replacement = apiVersion + " " + kind
	}
	return unservedFrom, replacement
}

// checkJSONKeys refuses a key that occurs twice in one object: Go would silently
// let one field hide the other.
func checkJSONKeys(m *message, seen map[string]bool) error {
	var keys []string
	if m.Kind {
		keys = []string{"kind", "apiVersion"}
	}
	for _, f := range m.fields {
		if f.Inline {
			if err := checkJSONKeys(f.message, seen); err != nil {
				return fmt.Errorf("%s: inline %w", m, err)
			}
		} else if f.JSONName != "" {
			keys = append(keys, f.JSONName)
		}
	}
	for _, key := range keys {
		if seen[key] {
			return fmt.Errorf("%s: JSON key %q occurs twice", m, key)
		}
		seen[key] = true
	}
	return nil
}

// setShape derives a field's label and type from its Go type alone, since
// dozens of protobuf tags name the wrong wire type or label.
func (schema *model) setShape(f *field, goType reflect.Type) error {
	f.Label = facts.Optional
	element := goType
	if schema.byGoType[goType] == nil && !isBytes(goType) {
		switch goType.Kind() {
		case reflect.Pointer:
			f.Pointer, element = true, goType.Elem()
		case reflect.Slice:
			f.Label, element = facts.Repeated, goType.Elem()
		case reflect.Map:
			if key := goType.Key(); key.Kind() != reflect.String || hasCustomJSON(key) {
				return fmt.Errorf("unsupported map key in %s", goType)
			}
			f.Label, element = facts.Map, goType.Elem()
		}
	}
	if f.Pointer && element.Kind() == reflect.Slice {
		return fmt.Errorf("unsupported Go type %s", goType)
	}
	if f.message = schema.byGoType[element]; f.message != nil {
		f.Message = nameOf(element)
		return nil
	}
	if hasCustomJSON(goType) || hasCustomJSON(element) {
		return fmt.Errorf("%s has its own JSON form but is not a message", goType)
	}
	if f.Scalar = scalarName(element); f.Scalar == "" {
		return fmt.Errorf("unsupported Go type %s", goType)
	}
	return nil
}

var scalarNames = map[reflect.Kind]string{
	reflect.Bool:    "bool",
	reflect.Float64: "double",
	reflect.Int32:   "int32",
	reflect.Int64:   "int64",
	reflect.String:  "string",
}

func scalarName(t reflect.Type) string {
	if isBytes(t) {
		return "bytes"
	}
	return scalarNames[t.Kind()]
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// hasCustomJSON counts the text interfaces too, as encoding/json does.
func hasCustomJSON(t reflect.Type) bool {
	switch reflect.New(t).Interface().(type) {
	case json.Marshaler, json.Unmarshaler, encoding.TextMarshaler, encoding.TextUnmarshaler:
		return true
	}
	return false
}
