package main

import (
	"reflect"
	"strings"
)

// probeDefaults finds the fields that always get one value when they have none. Of a message,
// that value is `{}`, whose own fields may have defaults in turn. It also finds the quantities
// that are always rounded.
func probeDefaults(f *filler, say func(member, string, any)) {
	const objectsOfEachKind = 400
	outcomes := map[member]map[string]bool{}
	keepsMicros := map[member]bool{}
	var compare func(before, after reflect.Value)
	compare = func(before, after reflect.Value) {
		if after = reflect.Indirect(after); !after.IsValid() {
			return
		} else if before = reflect.Indirect(before); !before.IsValid() {
			before = reflect.Zero(after.Type())
		}
		if t := after.Type(); t.Kind() == reflect.Slice {
			for i := range min(before.Len(), after.Len()) {
				compare(before.Index(i), after.Index(i))
			}
		} else if isMessage(t) {
			for i := range t.NumField() {
				of, now := memberOf(t, jsonName(t.Field(i))), after.Field(i)
				if before.Field(i).IsZero() && !isMessage(now.Type()) && !isTypeMeta(t.Field(i)) {
					if outcomes[of] == nil {
						outcomes[of] = map[string]bool{}
					}
					outcomes[of][outcome(now)] = true
				}
				if now.Kind() == reflect.Map && now.Type().Elem() == quantityType && strings.Contains(toJSON(before.Field(i).Interface()), `"1u"`) {
					keepsMicros[of] = keepsMicros[of] || strings.Contains(toJSON(now.Interface()), `"1u"`)
				}
				compare(before.Field(i), now)
			}
		}
	}
	for _, kind := range stableKinds() {
		for range objectsOfEachKind {
			object := f.object(kind)
			compare(reflect.ValueOf(object), reflect.ValueOf(defaulted(object)))
		}
	}
	for of, keeps := range keepsMicros {
		if !keeps {
			say(of, "in_thousandths", true)
		}
	}
	for of, values := range outcomes {
		for value := range values {
			if len(values) == 1 && value != "" {
				say(of, "server_default", value)
			}
		}
	}
}

func outcome(value reflect.Value) string {
	switch {
	case value.IsZero() || value.Kind() == reflect.Map && value.Len() == 0:
		return ""
	case isMessage(target(value.Type())):
		return "{}"
	}
	return toJSON(value.Interface())
}
