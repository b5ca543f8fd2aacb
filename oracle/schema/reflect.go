package schema

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// reflectModel describes the registered Go types. It reports every shape that
// the options cannot express, rather than approximate it.
func reflectModel(registry []goPackage) (*model, error) {
	schema := &model{byGoType: map[reflect.Type]*message{}}
	for _, pkg := range registry {
		f := &file{goPackage: pkg}
		for _, pointer := range pkg.messages {
			m := &message{goType: reflect.TypeOf(pointer).Elem()}
			f.messages = append(f.messages, m)
			schema.byGoType[m.goType] = m
		}
		schema.files = append(schema.files, f)
		schema.messages = append(schema.messages, f.messages...)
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
	m.customJSON = hasCustomJSON(m.goType)
	if opaque, ok := opaqueTypes[m.goType]; ok {
		m.fields = opaque.fields()
		return nil
	}
	if m.goType.Kind() == reflect.Slice {
		items := &field{name: "items", number: 1}
		m.slice, m.fields = true, []*field{items}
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
	jsonTag, err := parseJSONTag(goField)
	if err != nil {
		return err
	}
	protoTag, err := parseProtobufTag(goField, jsonTag)
	if err != nil {
		return err
	}
	switch {
	case goField.Type == reflect.TypeFor[metav1.TypeMeta]():
		if goField.Index[0] != 0 || !jsonTag.inline {
			return errors.New("TypeMeta must be first and inline")
		}
		m.kind = true
		return nil
	case protoTag.absent && jsonTag.absent:
		return nil
	case protoTag.absent:
		return errors.New("the field is in JSON only")
	case jsonTag.absent && !m.customJSON:
		return errors.New("the field is in protobuf only")
	}

	f := &field{
		name:          protoTag.name,
		number:        protoTag.number,
		goIndex:       goField.Index,
		patchStrategy: goField.Tag.Get("patchStrategy"),
		patchMergeKey: goField.Tag.Get("patchMergeKey"),
		sensitive:     goField.Tag.Get("datapolicy") != "",
	}
	if err := schema.setShape(f, goField.Type); err != nil {
		return err
	}
	if !m.customJSON {
		f.jsonName, f.inline = jsonTag.name, jsonTag.inline
		// encoding/json ignores both on an inline field.
		f.omitEmpty, f.omitZero = jsonTag.omitEmpty && !f.inline, jsonTag.omitZero && !f.inline
	}
	if f.inline && goField.Type.Kind() != reflect.Struct {
		return errors.New("an inline field must be a struct, not a pointer or another type")
	}
	m.fields = append(m.fields, f)
	return nil
}

// checkJSONKeys refuses a key that occurs twice in one object: Go would silently
// let one field hide the other.
func checkJSONKeys(m *message, seen map[string]bool) error {
	var keys []string
	if m.kind {
		keys = []string{"kind", "apiVersion"}
	}
	for _, f := range m.fields {
		if f.inline {
			if err := checkJSONKeys(f.message, seen); err != nil {
				return fmt.Errorf("%s: inline %w", m, err)
			}
		} else if f.jsonName != "" {
			keys = append(keys, f.jsonName)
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
	f.label = labelOptional
	element := goType
	if schema.byGoType[goType] == nil && !isBytes(goType) {
		switch goType.Kind() {
		case reflect.Pointer:
			f.pointer, element = true, goType.Elem()
		case reflect.Slice:
			f.label, element = labelRepeated, goType.Elem()
		case reflect.Map:
			if key := goType.Key(); key.Kind() != reflect.String || hasCustomJSON(key) {
				return fmt.Errorf("unsupported map key in %s", goType)
			}
			f.label, element = labelMap, goType.Elem()
		}
	}
	if f.pointer && element.Kind() == reflect.Slice {
		return fmt.Errorf("unsupported Go type %s", goType)
	}
	if f.message = schema.byGoType[element]; f.message != nil {
		return nil
	}
	if hasCustomJSON(goType) || hasCustomJSON(element) {
		return fmt.Errorf("%s has its own JSON form but is not a message", goType)
	}
	if f.scalar = scalarName(element); f.scalar == "" {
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
