package history

import (
	"fmt"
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

func wantDistinctFields(t *testing.T, m *Message) {
	seen := map[string]bool{}
	for _, f := range m.Fields {
		claims := []string{fmt.Sprint(f.Number), "proto " + f.Name, "JSON " + f.JSONName}
		for _, claim := range claims {
			if seen[claim] {
				t.Errorf("%s has %s twice", m.Name, claim)
			}
			seen[claim] = true
		}
	}
}

func TestAnyHistoryEndsWithTheFieldsOfItsNewestRelease(t *testing.T) {
	const first, last = firstPublished - 2, firstPublished + 4
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var texts []string
		for minor := first; minor <= last; minor++ {
			texts = append(texts, randomRelease(random))
		}
		schema := merged(t, first, texts...)
		messages := byName(schema)
		for _, m := range messages {
			wantDistinctFields(t, m)
		}
		for name, want := range release(last, texts[len(texts)-1]).Messages {
			var current []facts.Field
			for _, f := range messages[name].Fields {
				if f.Status == Current {
					current = append(current, f.Field)
				}
			}
			if !slices.Equal(current, want.Fields) {
				t.Errorf("%s has %+v, want %+v", name, current, want.Fields)
			}
		}
		if t.Failed() {
			t.Fatalf("seed %d, from 1.%d:\n%s\n\nmerged:\n%s", seed, first, strings.Join(texts, "\n\n"), summary(schema))
		}
	}
}
