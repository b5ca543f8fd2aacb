package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// asSent is what a server would decode from an object's JSON.
func asSent(object runtime.Object) runtime.Object {
	sent := newObject(object.GetObjectKind().GroupVersionKind())
	if err := json.Unmarshal([]byte(toJSON(object)), sent); err != nil {
		panic(err)
	}
	return sent
}

func (f *filler) object(kind schema.GroupVersionKind) runtime.Object {
	object := newObject(kind)
	f.fill(reflect.ValueOf(object).Elem(), pick(f, []float64{0.3, 0.5, 0.7}))
	walk(reflect.ValueOf(object), nil, func(_ place, name string, value reflect.Value) {
		// Its default is the clock's time.
		if name == "timeAdded" {
			set(value, metav1.Unix(1e9, 0))
		}
	})
	return asSent(object)
}

// printDefaults gives two lines for each object.
func printDefaults(f *filler, count int, out io.Writer) error {
	kinds := stableKinds()
	for i := range count {
		object := f.object(kinds[i%len(kinds)])
		if _, err := fmt.Fprintf(out, "%s\n%s\n", toJSON(object), toJSON(defaulted(object))); err != nil {
			return err
		}
	}
	return nil
}

// mutate makes one mistake, or one harmless change. Most are in fields that are set.
func (f *filler) mutate(object runtime.Object) {
	var filled, blank []reflect.Value
	var texts []string
	walk(reflect.ValueOf(object), nil, func(at place, name string, value reflect.Value) {
		if top := jsonName(reflect.TypeOf(object).Elem().Field(at[0])); top == "status" || name == "managedFields" || name == "resourceVersion" {
			return
		} else if value.IsZero() {
			blank = append(blank, value)
		} else if filled = append(filled, value); value.Kind() == reflect.String {
			texts = append(texts, value.String())
		}
	})
	if len(texts) == 0 || f.IntN(10) < 3 {
		f.fill(pick(f, blank), 0.5)
		return
	}
	switch value, draw := pick(f, filled), f.IntN(4); {
	case draw == 0:
		value.SetZero()
	case draw == 1 && value.Kind() == reflect.String:
		value.SetString(pick(f, texts))
	case draw <= 2 && value.Kind() == reflect.Slice && value.Len() > 0:
		value.Set(reflect.Append(value, value.Index(f.IntN(value.Len()))))
	case value.Kind() == reflect.Map:
		f.addEntry(value, 0.5)
	default:
		f.fill(value, 0.5)
	}
}

// verdict is an object with the number of gate sets that refuse it, and the causes of the last.
type verdict struct {
	Object   runtime.Object `json:"object"`
	Judges   int            `json:"judges"`
	Refusals int            `json:"refusals"`
	Causes   []string       `json:"causes"`
}

// printCreates gives each kind an equal share.
func printCreates(f *filler, count int, out io.Writer) error {
	seeds, err := readSeeds()
	if err != nil {
		return err
	}
	byKind := map[string][]runtime.Object{}
	for _, seed := range seeds {
		kind := seed.GetObjectKind().GroupVersionKind().String()
		byKind[kind] = append(byKind[kind], seed)
	}
	kinds, verdicts := slices.Sorted(maps.Keys(byKind)), make([]verdict, count)
	for i := range verdicts {
		object := pick(f, byKind[kinds[i%len(kinds)]]).DeepCopyObject()
		for range 1 + f.IntN(4)/3 {
			f.mutate(object)
		}
		verdicts[i].Object = asSent(object)
	}
	return printVerdicts(verdicts, out)
}

// judgeInput reads one object of JSON after another.
func judgeInput(in io.Reader, out io.Writer) error {
	var verdicts []verdict
	for decoder := json.NewDecoder(in); decoder.More(); {
		var text json.RawMessage
		var name metav1.TypeMeta
		if err := errors.Join(decoder.Decode(&text), json.Unmarshal(text, &name)); err != nil {
			return err
		}
		object := newObject(name.GroupVersionKind())
		if err := json.Unmarshal(text, object); err != nil {
			return err
		}
		verdicts = append(verdicts, verdict{Object: object})
	}
	return printVerdicts(verdicts, out)
}

func printVerdicts(verdicts []verdict, out io.Writer) error {
	count := len(verdicts)
	err := underEachGateSet(func() error {
		inParallel(count, func(i int) {
			v, causes := &verdicts[i], create(verdicts[i].Object)
			if v.Judges++; len(causes) > 0 {
				v.Refusals, v.Causes = v.Refusals+1, nil
			}
			for _, cause := range causes {
				v.Causes = append(v.Causes, strings.TrimSpace(cause.Field+" "+cause.Message))
			}
		})
		return nil
	})
	for i := 0; i < count && err == nil; i++ {
		_, err = fmt.Fprintln(out, toJSON(verdicts[i]))
	}
	return err
}
