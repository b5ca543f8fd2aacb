// Package random makes API objects that are valid on the wire and reach its
// corners. It walks types itself because randfill bounds only depth, and a Pod
// needs a bound on total size that still gives every field its turn.
package random

import (
	"math/rand/v2"
	"reflect"
)

// A JSONSchemaProps nests without end.
const maxDepth = 24

type filler struct {
	*rand.Rand
	// budget is how many more values may be filled. The rest stay zero.
	budget int
	// density is the chance that a struct's field is filled at all.
	density float64
	// mayBreakEncoders admits values that Go cannot write as YAML or CBOR. One
	// of them costs the whole object that format, so few objects get any.
	mayBreakEncoders bool
}

// Fill fills the zero value that pointer points to. One seed gives one value.
func Fill(pointer any, seed uint64) {
	f := &filler{Rand: rand.New(rand.NewPCG(seed, seed))}
	f.budget = pick(f, 30, 150, 600, 600, 1500)
	f.density = pick(f, 0.3, 0.6, 0.9, 1)
	f.mayBreakEncoders = f.oneIn(10)
	f.fill(reflect.ValueOf(pointer).Elem(), 0)
}

func pick[T any](f *filler, choices ...T) T {
	return choices[f.IntN(len(choices))]
}

func (f *filler) oneIn(n int) bool {
	return f.IntN(n) == 0
}

func (f *filler) fill(value reflect.Value, depth int) {
	if f.budget <= 0 || depth > maxDepth {
		return
	}
	f.budget--
	if f.fillSpecial(value.Addr().Interface(), depth) {
		return
	}
	switch value.Kind() {
	case reflect.Bool:
		value.SetBool(f.oneIn(2))
	case reflect.Int, reflect.Int32, reflect.Int64:
		value.SetInt(f.integer(value.Type().Bits()))
	case reflect.Uint32, reflect.Uint64:
		value.SetUint(uint64(f.integer(value.Type().Bits())))
	case reflect.Float64:
		value.SetFloat(f.float())
	case reflect.String:
		value.SetString(f.text())
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		f.fill(value.Elem(), depth)
	case reflect.Slice:
		f.fillSlice(value, depth)
	case reflect.Map:
		f.fillMap(value, depth)
	case reflect.Struct:
		f.fillStruct(value, depth)
	}
}

func (f *filler) length() int {
	return pick(f, 0, 1, 1, 1, 2, 2, 3, 5)
}

func (f *filler) fillSlice(slice reflect.Value, depth int) {
	if slice.Type().Elem().Kind() == reflect.Uint8 {
		slice.SetBytes(f.bytes())
		return
	}
	length := f.length()
	slice.Set(reflect.MakeSlice(slice.Type(), length, length))
	for i := range length {
		f.fill(slice.Index(i), depth+1)
	}
}

func (f *filler) fillMap(entries reflect.Value, depth int) {
	entries.Set(reflect.MakeMap(entries.Type()))
	for range f.length() {
		key := reflect.ValueOf(f.text()).Convert(entries.Type().Key())
		value := reflect.New(entries.Type().Elem()).Elem()
		if !f.oneIn(8) {
			f.fill(value, depth+1)
		}
		entries.SetMapIndex(key, value)
	}
}

func (f *filler) fillStruct(value reflect.Value, depth int) {
	// In declaration order the budget would always run out before the last fields.
	for _, i := range f.Perm(value.NumField()) {
		field := value.Field(i)
		// An object without its spec or items would test little.
		if field.CanSet() && (f.Float64() < f.density || depth == 0 && !f.oneIn(4)) {
			f.fill(field, depth+1)
		}
	}
}
