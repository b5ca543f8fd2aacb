package main

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"reflect"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// constants holds the values of each named string, by its import path and name.
type constants map[string][]string

var constantLine = regexp.MustCompile(`\(kubewire.constant\) = \{name: "(\w+)\.\w+", value: "([^"]+)"`)

func readConstants(dir string) (constants, error) {
	known, root := constants{}, os.DirFS(dir)
	return known, fs.WalkDir(root, "k8s.io", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		for _, match := range constantLine.FindAllStringSubmatch(string(text), -1) {
			set := path.Dir(name) + "." + match[1]
			known[set] = append(known[set], match[2])
		}
		return err
	})
}

func (known constants) of(t reflect.Type) []string { return known[memberOf(t, "").owner] }

var (
	// words are those on which a default depends, and plausible mistakes.
	words = strings.Fields(`a web web-1 Web my_app a.b example.com/a /data /data/../etc ../up data/sub 10.0.0.1 10.0.0.0/8
		fd00::1 None * 80 true nginx nginx:latest nginx:1.27 host:5000/a Nginx a:b:c User Group ServiceAccount Role cpu memory
		nginx@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef -x x- metadata.name 50%`)
	numbers    = []int64{0, 0, 1, 1, 2, 3, 10, 80, 100, 101, 600, 3600, 30080, 65535, 65536, 80800, 100001, 1<<31 - 1, -1, -5}
	quantities = strings.Fields("0 1 2 100m 1500m 1u 64Mi 1Gi 100Gi 0.5 -1")
)

// filler makes random values.
type filler struct {
	*rand.Rand
	known constants
}

func newFiller(known constants, seed uint64) *filler {
	return &filler{rand.New(rand.NewPCG(seed, 0)), known}
}

func pick[T any](f *filler, items []T) T { return items[f.IntN(len(items))] }

func (f *filler) text(t reflect.Type) string {
	switch values, draw := f.known.of(t), f.IntN(40); {
	case len(values) > 0 && draw < 28:
		return pick(f, values)
	case len(values) > 0 && draw < 32:
		return strings.ToLower(pick(f, values))
	case draw == 38:
		return strings.Repeat("a", pick(f, []int{16, 53, 64, 254}))
	case draw == 39:
		return pick(f, []string{"", "two words"})
	}
	return pick(f, words)
}

// fill sets a value, and each field within it with the chance of density.
func (f *filler) fill(value reflect.Value, density float64) {
	switch t := value.Type(); {
	case t.Kind() == reflect.Pointer:
		value.Set(reflect.New(t.Elem()))
		if f.fill(value.Elem(), density); toJSON(value.Interface()) == "null" {
			value.SetZero()
		}
	case t == quantityType:
		set(value, resource.MustParse(pick(f, quantities)))
	case t == intOrStringType && f.IntN(2) == 0:
		set(value, intstr.FromInt32(int32(pick(f, numbers))))
	case t == intOrStringType:
		set(value, intstr.FromString(pick(f, []string{"http", "25%", "0%", "150%", "80", "Not_A_Name", ""})))
	case t.Kind() == reflect.String:
		value.SetString(f.text(t))
	case t.Kind() == reflect.Bool:
		value.SetBool(f.IntN(2) == 0)
	case value.CanInt():
		value.SetInt(pick(f, numbers))
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		value.SetBytes([]byte(pick(f, []string{"{}", "text"})))
	case t.Kind() == reflect.Slice:
		length := 1 + f.IntN(4)/3
		value.Set(reflect.MakeSlice(t, length, length))
		for i := range length {
			f.fill(value.Index(i), density)
		}
	case t.Kind() == reflect.Map:
		f.addEntry(value, density)
		if f.IntN(2) == 0 {
			f.addEntry(value, density)
		}
	case isMessage(t):
		for i := range t.NumField() {
			// An embedded struct is no field in JSON, and a schema would recurse for ever.
			if field := t.Field(i); !isTypeMeta(field) && jsonName(field) != "openAPIV3Schema" && (field.Anonymous || f.Float64() < density) {
				f.fill(value.Field(i), density)
			}
		}
	}
}

func (f *filler) addEntry(entries reflect.Value, density float64) {
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(entries.Type()))
	}
	key, value := reflect.New(entries.Type().Key()).Elem(), reflect.New(entries.Type().Elem()).Elem()
	f.fill(key, density)
	if key.Type().Name() == "ResourceName" && f.IntN(2) == 0 {
		key.SetString(pick(f, []string{"cpu", "memory", "hugepages-2Mi", "example.com/gpu"}))
	}
	f.fill(value, density)
	entries.SetMapIndex(key, value)
}
