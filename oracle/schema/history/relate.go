package history

import (
	"slices"

	"kubewire/oracle/schema/facts"
)

// step adds one release to the history.
type step struct {
	*history
	release *facts.Release
}

// relateMessages creates the messages that are new. Where a field has another
// message than before, that one takes over the past of the old.
func (s *step) relateMessages() {
	pending := s.sorted()
	for name := range s.release.Messages {
		if s.messages[name] == nil {
			s.newMessage(name)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		m := pending[0]
		declared := s.release.Messages[m.name]
		if declared == nil {
			continue
		}
		for i, old := range matchFields(m.fields, declared.Fields) {
			if now := declared.Fields[i]; old != nil && old.Message != now.Message && s.holdsAlike(old, now) {
				successor := s.messages[now.Message]
				if len(successor.described) == 0 {
					pending = append(pending, successor)
				}
				s.absorb(successor, s.messages[old.Message])
			}
		}
	}
}

// holdsAlike is whether both hold messages with fields, in the same way. Value types,
// such as Time, have none in JSON.
func (s *step) holdsAlike(f *field, now facts.Field) bool {
	if f.Scalar != "" || now.Scalar != "" || f.Label != now.Label {
		return false
	}
	old, declared := s.messages[f.Message], s.release.Messages[now.Message]
	return old.Slice == declared.Slice && !old.CustomJSON && !declared.CustomJSON
}

// absorb gives a message the past of another, whose place it takes.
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
