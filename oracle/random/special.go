package random

import (
	"bytes"
	"fmt"
	"reflect"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The range of RFC 3339, in Unix seconds.
const (
	firstSecond = -62135596800
	lastSecond  = 253402300799
)

// fillSpecial fills the types of which not every value is valid, and reports
// whether pointer was to one of them.
func (f *filler) fillSpecial(pointer any, depth int) bool {
	switch value := pointer.(type) {
	case *metav1.TypeMeta, *runtime.TypeMeta:
		// Protobuf has no place for a nested object's apiVersion and kind.
	case *metav1.Time:
		value.Time = f.instant()
	case *metav1.MicroTime:
		value.Time = f.instant()
	case *metav1.Duration:
		value.Duration = time.Duration(f.integer(64)) * pick(f, 1, 1, time.Millisecond, time.Second, time.Minute)
	case *resource.Quantity:
		*value = f.quantity()
	case *intstr.IntOrString:
		*value = pick(f, intstr.FromInt32(int32(f.integer(32))), intstr.FromString(f.text()))
	case *runtime.RawExtension:
		value.Raw = f.rawJSON()
	case *runtime.Unknown:
		// Go has no JSON for any other content type.
		value.Raw, value.ContentType = f.rawJSON(), pick(f, "", runtime.ContentTypeJSON)
	case *metav1.FieldsV1:
		// The CBOR encoder takes a FieldsV1 that is no JSON object for CBOR.
		if raw := f.rawJSON(); f.mayBreakEncoders || bytes.HasPrefix(raw, []byte("{")) {
			value.SetRawBytes(raw)
		}
	case *apiextensionsv1.JSON:
		value.Raw = f.rawJSON()
	case *apiextensionsv1beta1.JSON:
		value.Raw = f.rawJSON()
	case *any:
		*value = f.jsonValue(2)
	case *apiextensionsv1.JSONSchemaPropsOrBool:
		f.fillOneOf(depth, &value.Schema, &value.Allows)
		value.Allows = value.Allows || value.Schema != nil
	case *apiextensionsv1beta1.JSONSchemaPropsOrBool:
		f.fillOneOf(depth, &value.Schema, &value.Allows)
		value.Allows = value.Allows || value.Schema != nil
	case *apiextensionsv1.JSONSchemaPropsOrArray:
		f.fillOneOf(depth, &value.Schema, &value.JSONSchemas)
	case *apiextensionsv1beta1.JSONSchemaPropsOrArray:
		f.fillOneOf(depth, &value.Schema, &value.JSONSchemas)
	case *apiextensionsv1.JSONSchemaPropsOrStringArray:
		f.fillOneOf(depth, &value.Schema, &value.Property)
	case *apiextensionsv1beta1.JSONSchemaPropsOrStringArray:
		f.fillOneOf(depth, &value.Schema, &value.Property)
	default:
		return false
	}
	return true
}

func (f *filler) fillOneOf(depth int, pointers ...any) {
	f.fill(reflect.ValueOf(pick(f, pointers...)).Elem(), depth+1)
}

func (f *filler) instant() time.Time {
	if f.oneIn(10) {
		return time.Time{}
	}
	recent := 1_500_000_000 + f.Int64N(500_000_000)
	anywhere := firstSecond + f.Int64N(lastSecond-firstSecond)
	edge := pick[int64](f, 0, -1, 1, 1<<31, firstSecond+1, lastSecond)
	return time.Unix(pick(f, recent, recent, anywhere, edge), pick(f, 0, 999_999_999, f.Int64N(1e9))).UTC()
}

// quantity stays below 1000E, from where Go's spelling changes the value.
func (f *filler) quantity() resource.Quantity {
	suffix := pick(f, "", "", "n", "u", "m", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei",
		fmt.Sprint("e", f.IntN(41)-20), fmt.Sprintf("E%+d", f.IntN(25)-12))
	wholeDigits := 1 + f.IntN(2)
	switch suffix {
	case "", "n", "u", "m":
		wholeDigits = pick(f, 1, 2, 3, 4, 10, 18, 19, 20)
	case "k", "M", "G", "Ki", "Mi", "Gi":
		wholeDigits = pick(f, 1, 2, 3, 4, 9)
	}
	number := pick(f, "", "", "", "", "-", "+") + f.digits(wholeDigits)
	if f.oneIn(3) {
		number += "." + f.digits(pick(f, 1, 2, 3, 9, 12))
	}
	return resource.MustParse(number + suffix)
}
