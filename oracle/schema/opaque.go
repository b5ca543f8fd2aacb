package schema

import (
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// opaqueSamples holds a value of each type of facts.OpaqueFields, which must
// marshal to exactly those fields.
var opaqueSamples = map[reflect.Type]goMessage{
	reflect.TypeFor[metav1.FieldsV1]():        metav1.NewFieldsV1("{}"),
	reflect.TypeFor[metav1.Time]():            new(metav1.Unix(1, 0)),
	reflect.TypeFor[metav1.MicroTime]():       new(metav1.NewMicroTime(time.Unix(1, 1000))),
	reflect.TypeFor[resource.Quantity]():      new(resource.MustParse("1")),
	reflect.TypeFor[resource.QuantityValue](): &resource.QuantityValue{Quantity: resource.MustParse("1")},
}
