package history

import (
	"path"
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

// step adds one release to the history.
type step struct {
	*history
	release *facts.Release
	// types holds the message that each known field of a message type is to have.
	// It lacks those whose old and new message have nothing in common.
	types map[*field]facts.Name
	// pending holds the messages whose fields have yet to be looked at.
	pending []*message
}

// declaration returns what the release says of a message, or nil.
func (s *step) declaration(m *message) *facts.Message {
	for ; m != nil; m = m.follows {
		if declared := s.release.Messages[m.name]; declared != nil {
			return declared
		}
	}
	return nil
}

// relateMessages finds the messages that take the place of others, by a field
// that changes type or by a Go alias, and creates all that are new.
func (s *step) relateMessages() {
	s.pending = s.sorted()
	s.relateFields()
	for _, alias := range facts.SortedNames(s.release.Aliases) {
		old, name := s.messages[alias], s.release.Aliases[alias]
		if old != nil && old.isPublished() && !old.Kind && s.canReplace(old, name) {
			if s.messages[name] == nil {
				s.succeed(old, name, true)
			}
			s.followIfGone(old, name)
			s.relateFields()
		}
	}
	for name := range s.release.Messages {
		if s.messages[name] == nil {
			s.newMessage(name)
		}
	}
}

func (s *step) relateFields() {
	for ; len(s.pending) > 0; s.pending = s.pending[1:] {
		m := s.pending[0]
		declared := s.declaration(m)
		if declared == nil {
			continue
		}
		for i, old := range matchFields(m.fields, declared.Fields) {
			now := declared.Fields[i]
			if old == nil || old.Scalar != "" || now.Scalar != "" || old.Label != now.Label {
				continue
			}
			if old.Message == now.Message {
				s.types[old] = now.Message
			} else if s.canReplace(s.messages[old.Message], now.Message) {
				s.types[old] = s.retype(old, now.Message)
			}
		}
	}
}

// canReplace is false for value types, such as Time, which are no structs in Rust.
func (s *step) canReplace(old *message, name facts.Name) bool {
	declared := s.release.Messages[name]
	return old.Slice == declared.Slice && !old.CustomJSON && !declared.CustomJSON
}

// retype returns the message that a field has, now that upstream gives it another.
func (s *step) retype(f *field, name facts.Name) facts.Name {
	old, isPublished := s.messages[f.Message], f.slot != nil
	if s.messages[name] == nil {
		s.succeed(old, name, isPublished)
	}
	successor := s.messages[name]
	if !isPublished {
		if s.release.Minor <= firstPublished {
			s.absorb(successor, old)
		}
		return name
	}
	s.followIfGone(old, name)
	if successor.holder == old.holder {
		return name
	}
	// The successor has a struct of its own, so the field gets a copy of its
	// declaration over the struct that the field has always had.
	version := path.Base(old.holder.name.ImportPath)
	name.Type += "As" + strings.ToUpper(version[:1]) + version[1:] + old.holder.name.Type
	if s.messages[name] == nil {
		s.succeed(old, name, true).follows = successor
	}
	return name
}

// succeed creates a message that starts with the past of another. A kind cannot
// share a struct, whose type states its name.
func (s *step) succeed(old *message, name facts.Name, sharesStruct bool) *message {
	m := s.newMessage(name)
	if declared := s.release.Messages[name]; declared != nil && declared.Kind {
		sharesStruct = false
	}
	if sharesStruct {
		m.holder = old.holder
	}
	m.Slice, m.described = old.Slice, old.described
	for _, f := range old.fields {
		inherited := *f
		if !sharesStruct {
			inherited.slot = nil
		}
		m.fields = append(m.fields, &inherited)
	}
	s.pending = append(s.pending, m)
	return m
}

// followIfGone keeps a message that has moved up to date under its old name. A copy
// that retype has made was never named, and goes on following its original.
func (s *step) followIfGone(old *message, name facts.Name) {
	if s.declaration(old) == nil && !old.Kind && len(old.named) > 0 {
		old.follows = s.messages[name]
		s.pending = append(s.pending, old)
	}
}

// absorb gives a message the past of another, whose place it took before the
// first publication.
func (s *step) absorb(m, old *message) {
	m.described = m.described.with(old.described...)
	for _, f := range old.fields {
		at := slices.IndexFunc(m.fields, func(own *field) bool {
			return own.Key() == f.Key() && own.Number == f.Number && own.Label == f.Label && own.Scalar == f.Scalar
		})
		if at < 0 {
			m.fields = append(m.fields, &field{Field: f.Field, releases: f.releases})
			continue
		}
		own, before := m.fields[at], len(m.fields[at].releases)
		own.releases = own.releases.with(f.releases...)
		// Going on only while something changes ends the descent into recursive messages.
		if own.Message != f.Message && len(own.releases) > before {
			s.absorb(s.messages[own.Message], s.messages[f.Message])
		}
	}
}
