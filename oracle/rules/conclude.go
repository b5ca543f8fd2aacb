package main

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// findings holds what each place has shown of a field, under every set of gates.
type findings map[member][]finding

// conclude states only what holds in every place.
func (all findings) conclude(say func(member, string, any)) {
	for of, places := range all {
		merged := merge(places)
		if of.name == "" {
			concludeUnion(merged, say)
			continue
		}
		for _, option := range []string{"checked", "required", "not_empty", "unique"} {
			if value := merged.facts[option]; value != "" && value != "false" {
				say(of, option, value)
			}
		}
		if format := formatOf(merged.takenKeys); format != "" {
			say(of, "key_format", format)
		}
		if option, value := textRule(merged); value != "" {
			say(of, option, value)
			delete(merged.most, "max_length")
		}
		for _, bounds := range []map[string]int64{merged.least, merged.most} {
			for option, bound := range bounds {
				if bound != math.MinInt64 && bound != math.MaxInt64 {
					say(of, option, bound)
				}
			}
		}
	}
}

// merge keeps the loosest of each finding.
func merge(places []finding) finding {
	merged := finding{member: places[0].member, facts: map[string]string{}, conflicts: map[string]bool{}}
	merged.least, merged.most = map[string]int64{}, map[string]int64{}
	for _, f := range places {
		mergeWith(merged.facts, f.facts, func(a, b string) string { return map[bool]string{true: a, false: "false"}[a == b] })
		mergeWith(merged.conflicts, f.conflicts, func(a, b bool) bool { return a && b })
		mergeWith(merged.least, f.least, func(a, b int64) int64 { return min(a, b) })
		mergeWith(merged.most, f.most, func(a, b int64) int64 { return max(a, b) })
		merged.taken, merged.takenKeys = append(merged.taken, f.taken...), append(merged.takenKeys, f.takenKeys...)
		merged.named, merged.swaps = append(merged.named, f.named...), append(merged.swaps, f.swaps...)
	}
	return merged
}

func mergeWith[V any](merged, other map[string]V, choose func(V, V) V) {
	for key, value := range other {
		if earlier, ok := merged[key]; ok {
			value = choose(earlier, value)
		}
		merged[key] = value
	}
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func textRule(f finding) (option, value string) {
	if f.facts["sort"] == "int or string" {
		for format, taken := range intOrStringFormats {
			if slices.Equal(distinct(taken), distinct(f.taken)) {
				return "format", format
			}
		}
		return "", ""
	}
	if !slices.ContainsFunc(f.taken, func(text string) bool { return !slices.Contains(f.named, text) }) {
		return "allowed", strings.Join(slices.DeleteFunc(distinct(f.named), func(text string) bool { return text == "" }), ",")
	}
	return "format", formatOf(f.taken)
}

func formatOf(taken []string) string {
	for _, format := range slices.Sorted(maps.Keys(textFormats)) {
		disagrees := func(text string) bool { return textFormats[format](text) != slices.Contains(taken, text) }
		if !slices.ContainsFunc(texts, disagrees) && !slices.ContainsFunc(taken, disagrees) {
			return format
		}
	}
	return ""
}

// concludeUnion finds the largest group of pointers that can replace each other, and cannot stand together.
func concludeUnion(f finding, say func(member, string, any)) {
	pointers := strings.Split(f.facts["pointers"], ",")
	var largest []string
	for _, first := range pointers {
		group := []string{first}
		for _, next := range pointers {
			isNoRival := func(in string) bool {
				return !f.conflicts[in+","+next] || !f.conflicts[next+","+in] || !slices.Contains(f.swaps, in+","+next)
			}
			if !slices.ContainsFunc(group, isNoRival) {
				group = append(group, next)
			}
		}
		if len(group) > len(largest) {
			largest = group
		}
	}
	if len(largest) > 1 {
		say(f.member, "one_of", strings.Join(distinct(largest), ","))
		if f.facts["one_required"] == "true" && len(largest) == len(pointers) {
			say(f.member, "one_required", true)
		}
	}
}
