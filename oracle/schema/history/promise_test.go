package history

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kubewire/oracle/schema/facts"
)

// randomRelease draws from few names and numbers, so that two releases conflict in
// every way. Only later messages are field types, so none is recursive.
func randomRelease(random *rand.Rand) string {
	names := []string{"Root"}
	for _, name := range []string{"A", "B", "C", "D"} {
		if random.IntN(4) > 0 {
			names = append(names, name)
		}
	}
	var lines []string
	for i, name := range names {
		types := slices.Concat([]string{"bool", "string"}, names[i+1:], names[i+1:])
		var fields []string
		numbers := random.Perm(4)
		for at, letter := range random.Perm(4)[:random.IntN(4)] {
			form := []string{"", "", "*", "[]"}[random.IntN(4)]
			fields = append(fields, fmt.Sprintf("%c %d %s%s", 'w'+letter, numbers[at]+1, form, types[random.IntN(len(types))]))
		}
		lines = append(lines, name+when(i == 0 || random.IntN(10) == 0, " kind")+": "+strings.Join(fields, ", "))
	}
	return strings.Join(lines, "\n")
}

func byName(schema *Schema) map[facts.Name]*Message {
	messages := map[facts.Name]*Message{}
	for _, pkg := range schema.Packages {
		for _, m := range pkg.Messages {
			messages[m.Name] = m
		}
	}
	return messages
}

// rustAPI holds the struct behind each public name, and the type of each struct field.
func rustAPI(t *testing.T, schema *Schema) map[string]string {
	messages, api := byName(schema), map[string]string{}
	structOf := func(name facts.Name) string {
		return cmp.Or(messages[name].SameAs, messages[name].SplitFrom, name).Type
	}
	for name, m := range messages {
		if m.Status == Historical {
			continue
		}
		api[name.Type] = structOf(name)
		if m.Kind {
			api[name.Type+" is a kind"] = structOf(name)
		}
		for _, f := range m.Fields {
			if f.Status == Historical {
				continue
			}
			path, rustType := structOf(name)+"."+cmp.Or(f.RustName, f.Key()), f.Scalar
			if rustType == "" {
				rustType = structOf(f.Message)
			}
			rustType = fmt.Sprint(f.Label, " ", f.RustPointer, " ", rustType)
			if other, ok := api[path]; ok && other != rustType {
				t.Errorf("%s is both %s and %s", path, other, rustType)
			}
			api[path] = rustType
		}
	}
	return api
}

func wantDistinctFields(t *testing.T, m *Message) {
	seen := map[string]bool{}
	for _, f := range m.Fields {
		claims := []string{fmt.Sprint(f.Number), "proto " + f.Name, "JSON " + f.JSONName}
		if f.Status != Historical {
			claims = append(claims, "Rust "+cmp.Or(f.RustName, f.Key()))
		}
		for _, claim := range claims {
			if seen[claim] {
				t.Errorf("%s has %s twice", m.Name, claim)
			}
			seen[claim] = true
		}
	}
}

// wantWireOf holds a merged message, and all that it reaches, to one of a release.
func wantWireOf(t *testing.T, messages map[facts.Name]*Message, m *Message, newest *facts.Release, name facts.Name) {
	current := slices.DeleteFunc(slices.Clone(m.Fields), func(f Field) bool { return f.Status != Current })
	if len(current) != len(newest.Messages[name].Fields) {
		t.Errorf("%s has %d current fields, unlike %s", m.Name, len(current), name)
		return
	}
	for i, want := range newest.Messages[name].Fields {
		got := current[i].Field
		if want.Scalar == "" && got.Scalar == "" {
			wantWireOf(t, messages, messages[got.Message], newest, want.Message)
			got.Message = want.Message
		}
		if got != want {
			t.Errorf("%s has %+v, want %+v", m.Name, got, want)
		}
	}
}

func TestAnyUpgradeKeepsTheRustAPIAndHasTheNewWireFormat(t *testing.T) {
	const first, last = firstPublished - 2, firstPublished + 4
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var texts []string
		var published map[string]string
		for minor := first; minor <= last; minor++ {
			if texts = append(texts, randomRelease(random)); minor < firstPublished {
				continue
			}
			schema, newest := merged(t, first, texts...), release(minor, texts[len(texts)-1])
			messages, api := byName(schema), rustAPI(t, schema)
			for _, path := range slices.Sorted(maps.Keys(published)) {
				if api[path] != published[path] {
					t.Errorf("%s changes from %q to %q", path, published[path], api[path])
				}
			}
			for _, m := range messages {
				wantDistinctFields(t, m)
			}
			for name := range newest.Messages {
				wantWireOf(t, messages, messages[name], newest, name)
			}
			if published = api; t.Failed() {
				t.Fatalf("seed %d, from 1.%d:\n%s\n\nmerged:\n%s", seed, first, strings.Join(texts, "\n\n"), summary(schema))
			}
		}
	}
}
