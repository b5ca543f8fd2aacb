package serve

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// normalize removes from a decoded object the distinctions that the Rust types
// do not hold, and names each sort that it met. It goes by Go's types, so it
// cannot hide a difference in any other field.
func normalize(object any) []string {
	found := findings{}
	found.visit(reflect.ValueOf(object))
	return slices.Sorted(maps.Keys(found))
}

type findings map[string]bool

var bytesType = reflect.TypeFor[[]byte]()

func (found findings) visit(value reflect.Value) {
	if value.CanSet() && found.visitSpecial(value.Addr().Interface()) {
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			found.visit(value.Elem())
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanSet() {
				found.visit(field)
			}
		}
	case reflect.Slice:
		for i := range value.Len() {
			found.visit(value.Index(i))
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			entry := reflect.New(value.Type().Elem()).Elem()
			entry.Set(value.MapIndex(key))
			if entry.Type() != bytesType {
				found.visit(entry)
			} else if entry.IsNil() {
				found["nilOrEmpty"] = true
				entry.SetBytes([]byte{})
			}
			value.SetMapIndex(key, entry)
		}
	}
}

func (found findings) visitSpecial(pointer any) bool {
	switch value := pointer.(type) {
	case *[]byte:
		if *value != nil && len(*value) == 0 {
			found["nilOrEmpty"] = true
			*value = nil
		}
	case *metav1.Verbs:
		if *value == nil {
			found["nilOrEmpty"] = true
			*value = metav1.Verbs{}
		}
	case *metav1.Time:
		if !value.IsZero() && value.Unix() == (metav1.Time{}).Unix() {
			found["almostZeroTime"] = true
			*value = metav1.Time{}
		}
	case *resource.Quantity:
		text := new(value.DeepCopy()).String()
		if reread, err := resource.ParseQuantity(text); err == nil && reread.String() != text {
			found["quantityRespelled"] = true
			*value = reread
		}
	default:
		return false
	}
	return true
}
