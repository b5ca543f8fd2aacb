package history

import (
	"fmt"
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

// update brings a message up to date with the release.
func (s *step) update(m *message) {
	declared := s.release.Messages[m.name]
	if m.isCurrent = declared != nil; !m.isCurrent {
		return
	}
	m.described = m.described.with(s.release.Minor)
	s.updateTraits(m, declared.Traits)

	var fields []*field
	for i, old := range matchFields(m.fields, declared.Fields) {
		f := old
		if old == nil {
			f = &field{Field: declared.Fields[i]}
		}
		s.updateField(f, declared.Fields[i])
		f.releases = f.releases.with(s.release.Minor)
		fields = append(fields, f)
	}
	for _, f := range m.fields {
		f.isCurrent = false
	}
	for _, f := range fields {
		f.isCurrent = true
	}
	// A field that is gone stays after the one that it came after.
	at := 0
	for _, f := range m.fields {
		if !f.isCurrent {
			fields = slices.Insert(fields, at, f)
		}
		at = slices.Index(fields, f) + 1
	}
	m.fields = fields
}

func (s *step) updateTraits(m *message, now facts.Traits) {
	if now.Kind && !m.Kind {
		m.named = nil
	}
	if (now.Kind || !m.Kind) && !now.IsUnserved {
		m.named = m.named.with(s.release.Minor)
	}
	if m.Kind && !now.Kind {
		now.Kind, now.UnservedFrom, now.Replacement = true, m.UnservedFrom, m.Replacement
	}
	if now.Plural == "" {
		now.Plural, now.Scope = m.Plural, m.Scope
	} else if m.Plural != "" && (m.Plural != now.Plural || m.Scope != now.Scope) {
		m.notes = s.note(m.notes, "it is no longer served as %s with the scope %s", m.Plural, m.Scope)
	}
	m.Traits = now
}

func (s *step) updateField(f *field, now facts.Field) {
	if f.Label != now.Label || f.ProtoType() != now.ProtoType() && !s.holdsAlike(f, now) {
		f.notes = s.note(f.notes, "its type is no longer %s %s", f.Label, f.ProtoType())
	}
	if f.Number != now.Number {
		f.notes = s.note(f.notes, "its number is no longer %d", f.Number)
	}
	if f.JSONName != "" && f.JSONName != now.JSONName {
		f.notes = s.note(f.notes, "its JSON name is no longer %s", f.JSONName)
	} else if f.Inline && !now.Inline {
		f.notes = s.note(f.notes, "it is no longer inline")
	}
	now.Sensitive = now.Sensitive || f.Sensitive
	f.Field = now
}

// dropOverridden drops each removed field whose number or name a later one has.
func (s *step) dropOverridden(m *message) {
	var kept []*field
	for _, f := range m.fields {
		if f.isCurrent {
			kept = append(kept, f)
		}
	}
	removed := slices.DeleteFunc(slices.Clone(m.fields), func(f *field) bool { return f.isCurrent })
	slices.SortStableFunc(removed, func(a, b *field) int { return b.releases.last() - a.releases.last() })
	for _, f := range removed {
		overrides := func(later *field) bool {
			hasKey := func(key string) bool { return slices.Contains(s.keys(later), key) }
			return later.Number == f.Number || later.Name == f.Name || slices.ContainsFunc(s.keys(f), hasKey)
		}
		if slices.ContainsFunc(kept, overrides) {
			m.notes = s.note(m.notes, "another field has the number or the name of %s", f.Name)
		} else {
			kept = append(kept, f)
		}
	}
	m.fields = slices.DeleteFunc(m.fields, func(f *field) bool { return !slices.Contains(kept, f) })
}

// keys are the JSON names that a field takes in its message's object.
func (s *step) keys(f *field) (keys []string) {
	if !f.Inline {
		return []string{f.Key()}
	}
	for _, inner := range s.messages[f.Message].fields {
		keys = append(keys, s.keys(inner)...)
	}
	return keys
}

// note records, once, where the release contradicts an earlier one.
func (s *step) note(notes []string, format string, values ...any) []string {
	text := fmt.Sprintf(format, values...) + "."
	if slices.ContainsFunc(notes, func(note string) bool { return strings.HasSuffix(note, text) }) {
		return notes
	}
	return append(slices.Clip(notes), "Since "+ReleaseName(s.release.Minor)+" "+text)
}

// sameField lists the signs that two declarations are of one field, surest first.
var sameField = []func(old *field, now facts.Field) bool{
	func(old *field, now facts.Field) bool { return old.Key() == now.Key() },
	func(old *field, now facts.Field) bool { return old.Name == now.Name },
	// Protobuf cannot tell this from a renamed field.
	func(old *field, now facts.Field) bool {
		return old.isCurrent && old.Number == now.Number && old.Label == now.Label && old.ProtoType() == now.ProtoType()
	},
}

// matchFields returns, for each declared field, the known one that it is, or nil.
func matchFields(known []*field, declared []facts.Field) []*field {
	matches := make([]*field, len(declared))
	for _, isSame := range sameField {
		for i, now := range declared {
			for _, old := range known {
				if matches[i] == nil && isSame(old, now) && !slices.Contains(matches, old) {
					matches[i] = old
				}
			}
		}
	}
	return matches
}
