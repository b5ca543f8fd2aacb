package history

import (
	"cmp"
	"fmt"
	"slices"
)

// highestNumber is the highest field number that the runtime can hold. Upstream
// counts up from 1, so spare numbers are taken from here down.
const highestNumber = 63

// newestFirst orders fields by their claim to a number or a name.
func newestFirst(fields []*field) []*field {
	rank := func(f *field) int {
		switch {
		case f.isCurrent:
			return 1 << 30
		case f.isDisplaced:
			return 0
		}
		return f.releases.last()
	}
	return slices.SortedStableFunc(slices.Values(fields), func(a, b *field) int { return cmp.Compare(rank(b), rank(a)) })
}

// suffix sets a name apart by a release: "_1_30".
func suffix(minor int) string { return fmt.Sprintf("_1_%d", minor) }

func (f *field) displace(format string, values ...any) {
	f.isDisplaced, f.notes = true, append(slices.Clip(f.notes), fmt.Sprintf(format, values...))
}

// separateNumbers gives a spare number, or protobuf name, to each field that is
// gone and whose own belongs to a later field.
func separateNumbers(m *message) {
	numbers, names := map[int]bool{}, map[string]bool{}
	for _, f := range newestFirst(m.fields) {
		if numbers[f.Number] {
			f.displace("Its number was %d, which a later field has.", f.Number)
			spare := highestNumber
			for slices.ContainsFunc(m.fields, func(other *field) bool { return other.Number == spare }) {
				spare--
			}
			f.Number = spare
		}
		for names[f.Name] {
			f.isDisplaced = true
			f.Name += suffix(f.releases.last())
		}
		numbers[f.Number], names[f.Name] = true, true
	}
}

// separateKeys does the same for JSON names. The fields of an inline message share
// the names of its parent.
func (h *history) separateKeys(m *message, taken map[string]bool) {
	for _, f := range newestFirst(h.flatFields(m)) {
		if f.Inline {
			// The runtime finds a historical field by its name, so it cannot be inline.
			inner := h.flatFields(h.messages[f.Message])
			if f.slot != nil && !slices.ContainsFunc(inner, func(f *field) bool { return taken[f.JSONName] }) {
				h.separateKeys(h.messages[f.Message], taken)
				continue
			}
			f.displace("It was inline.")
			f.Inline, f.JSONName = false, f.Name
		}
		for taken[f.JSONName] {
			f.displace("Its JSON name was %s, which a later field has.", f.JSONName)
			f.JSONName += suffix(f.releases.last())
		}
		if f.JSONName != "" {
			taken[f.JSONName] = true
		}
	}
}

// flatFields puts the fields of each current inline field in its place.
func (h *history) flatFields(m *message) (fields []*field) {
	for _, f := range m.fields {
		if f.Inline && f.isCurrent {
			fields = append(fields, h.flatFields(h.messages[f.Message])...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}
