package main

import (
	"encoding/json"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var (
	quantityType    = reflect.TypeFor[resource.Quantity]()
	intOrStringType = reflect.TypeFor[intstr.IntOrString]()
	// These two have other rules in nearly every place.
	referenceType = reflect.TypeFor[corev1.LocalObjectReference]()
	metadataType  = reflect.TypeFor[metav1.ObjectMeta]()
)

// member names a field by its Go type and its JSON name. Without a name it is the type itself.
type member struct{ owner, name string }

func memberOf(owner reflect.Type, name string) member {
	return member{owner.PkgPath() + "." + owner.Name(), name}
}

// jsonName is empty for an embedded struct.
func jsonName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}

func isTypeMeta(f reflect.StructField) bool { return f.Type == reflect.TypeFor[metav1.TypeMeta]() }

// target is a type without its pointer.
func target(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// isMessage is false for a struct that is a plain value in JSON.
func isMessage(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

// place leads to a value: each step is the index of a field or of an item.
type place []int

func (p place) then(step int) place { return append(p[:len(p):len(p)], step) }

func (p place) in(object runtime.Object) reflect.Value {
	value := reflect.ValueOf(object)
	for _, step := range p {
		if value = reflect.Indirect(value); value.Kind() == reflect.Slice {
			value = value.Index(step)
		} else {
			value = value.Field(step)
		}
	}
	return value
}

// set stores a value in a field of its type, or of a pointer to that.
func set(field reflect.Value, value any) {
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	field.Set(reflect.ValueOf(value).Convert(field.Type()))
}

// walk visits each field and each item within a value, whether it is set or not.
func walk(value reflect.Value, at place, visit func(at place, name string, value reflect.Value)) {
	switch value = reflect.Indirect(value); {
	case value.Kind() == reflect.Slice && value.Type().Elem().Kind() != reflect.Uint8:
		for i := range value.Len() {
			visit(at.then(i), "", value.Index(i))
			walk(value.Index(i), at.then(i), visit)
		}
	case value.IsValid() && isMessage(value.Type()):
		for i := range value.NumField() {
			if f := value.Type().Field(i); !isTypeMeta(f) && jsonName(f) != "-" {
				visit(at.then(i), jsonName(f), value.Field(i))
				walk(value.Field(i), at.then(i), visit)
			}
		}
	}
}

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
