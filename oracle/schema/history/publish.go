package history

import (
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

// slot is a field of a Rust struct. Once made, it never changes.
type slot struct {
	name    string
	label   facts.Label
	scalar  string
	holder  *message
	pointer bool
}

// publish fixes the Rust form of every field that has none yet. Those of a message
// that was gone before the first publication are as its last release had them.
func (h *history) publish(release *facts.Release) {
	// A holder's own fields have the first choice of names.
	for _, isHolder := range []bool{true, false} {
		for _, m := range h.sorted() {
			for _, f := range m.fields {
				if isHolder == (m.holder == m) && f.isCurrent && f.slot == nil {
					f.slot = h.slotFor(m, f, release.Minor)
				}
			}
		}
	}
	for m, status := range h.statuses() {
		m.hasStruct = status != Historical
	}
	for name, m := range release.Messages {
		for _, f := range m.Fields {
			if f.Scalar == "" {
				h.packageAt(name.ImportPath).publishedImports[f.Message.ImportPath] = true
			}
		}
	}
}

// slotFor shares the slot that has the field's name if that has its type too.
// Otherwise the field gets a new one, with the release in its name if need be.
func (h *history) slotFor(m *message, f *field, minor int) *slot {
	wanted := &slot{name: f.Key(), label: f.Label, scalar: f.Scalar, pointer: f.Pointer}
	if f.Scalar == "" {
		wanted.holder = h.messages[f.Message].holder
	}
	for {
		// Rust's names are in lower case.
		at := slices.IndexFunc(m.holder.slots, func(s *slot) bool { return strings.EqualFold(s.name, wanted.name) })
		if at < 0 {
			m.holder.slots = append(m.holder.slots, wanted)
			return wanted
		}
		s := m.holder.slots[at]
		isFree := !slices.ContainsFunc(m.fields, func(other *field) bool { return other.slot == s })
		if isFree && s.label == wanted.label && s.scalar == wanted.scalar && s.holder == wanted.holder {
			return s
		}
		wanted.name += suffix(minor)
	}
}
