package history

import (
	"fmt"
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

// update brings a message up to date with the release.
func (s *step) update(m *message) {
	declared := s.declaration(m)
	if m.isCurrent = declared != nil; !m.isCurrent {
		return
	}
	m.described = m.described.with(s.release.Minor)
	s.updateTraits(m, declared.Traits)

	var fields []*field
	for i, old := range matchFields(m.fields, declared.Fields) {
		f := old
		if old == nil || !s.updateField(old, declared.Fields[i]) {
			f = &field{Field: declared.Fields[i]}
		}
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
	if s.release.Messages[m.name] == nil || m.holder != m {
		// The type of a struct states one kind at most: that of its own name.
		if now.Kind && s.release.Messages[m.name] != nil && len(m.notes) == 0 {
			m.notes = s.note(m.notes, "it is a kind, which is not known here since it has the struct of another message")
		}
		now = facts.Traits{Slice: now.Slice, CustomJSON: now.CustomJSON, Atomic: now.Atomic}
	}
	if now.Kind && !m.Kind {
		m.named = nil
	}
	if s.release.Messages[m.name] != nil {
		m.follows = nil
		if now.Kind || !m.Kind {
			m.named = m.named.with(s.release.Minor)
		}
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

// updateField reports false, and changes nothing, if the field's Rust type cannot
// hold the new values.
func (s *step) updateField(f *field, now facts.Field) bool {
	isInteger := func(f facts.Field) bool { return strings.HasPrefix(f.Scalar, "int") }
	related, isRelated := s.types[f]
	switch {
	case f.Label != now.Label:
		return false
	case isRelated:
		now.Message = related
	case isInteger(f.Field) && isInteger(now):
		if f.slot != nil && f.Scalar != now.Scalar {
			f.notes = s.note(f.notes, "it is an %s in Go", now.Scalar)
			now.Scalar = f.Scalar
		}
	case f.Scalar == "" || f.Scalar != now.Scalar:
		return false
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
	return true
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
				if matches[i] == nil && !old.isDisplaced && isSame(old, now) && !slices.Contains(matches, old) {
					matches[i] = old
				}
			}
		}
	}
	return matches
}
