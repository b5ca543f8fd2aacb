package schema

import (
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// opaqueType describes a type whose marshaller is written by hand over private
// state, so that reflection cannot see its protobuf fields.
type opaqueType struct {
	fields func() []*field
	// sample must marshal to exactly those fields.
	sample goMessage
}

var opaqueTypes = map[reflect.Type]opaqueType{
	reflect.TypeFor[metav1.Time]():            {timestampFields, new(metav1.Unix(1, 0))},
	reflect.TypeFor[metav1.MicroTime]():       {timestampFields, new(metav1.NewMicroTime(time.Unix(1, 1000)))},
	reflect.TypeFor[resource.Quantity]():      {quantityFields, new(resource.MustParse("1"))},
	reflect.TypeFor[resource.QuantityValue](): {quantityFields, &resource.QuantityValue{Quantity: resource.MustParse("1")}},
}

func timestampFields() []*field {
	return []*field{
		{name: "seconds", number: 1, label: labelOptional, scalar: "int64"},
		{name: "nanos", number: 2, label: labelOptional, scalar: "int32"},
	}
}

func quantityFields() []*field {
	return []*field{{name: "string", number: 1, label: labelOptional, scalar: "string"}}
}
