package history

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

// Constant is one value of a set.
type Constant struct {
	Set, Name, Value, Releases string
	IsOptIn                    bool
}

// set holds every value that a named string has had, in the order first seen. Go
// renames its constants at times, so each is known by its value alone.
type set struct {
	constants []*constant
	releases  Releases
}

type constant struct {
	value    string
	releases Releases
}

func (h *history) addConstants(release *facts.Release) {
	for _, alias := range facts.SortedNames(release.SetAliases) {
		old, name := h.stableSet(alias), h.stableSet(release.SetAliases[alias])
		if s := h.sets[old]; s != nil && old != name {
			for _, c := range s.constants {
				h.addConstant(name, c.value, c.releases...)
			}
			delete(h.sets, old)
			h.renamedSets[old] = name
		}
	}
	for _, c := range release.Constants {
		h.addConstant(h.stableSet(c.Set), c.Value, release.Minor)
	}
}

func (h *history) addConstant(name facts.Name, value string, releases ...int) {
	if h.sets[name] == nil {
		h.sets[name] = &set{}
	}
	s := h.sets[name]
	at := slices.IndexFunc(s.constants, func(c *constant) bool { return c.value == value })
	if at < 0 {
		at, s.constants = len(s.constants), append(s.constants, &constant{value: value})
	}
	s.constants[at].releases = s.constants[at].releases.with(releases...)
	s.releases = s.releases.with(releases...)
}

func (h *history) stableSet(name facts.Name) facts.Name {
	if pkg := h.packageAt(name.ImportPath); pkg != nil {
		name.ImportPath = pkg.ImportPath
	}
	return name
}

// knownSet is the name that a set has in the schema, or zero if it has no constants.
func (h *history) knownSet(name facts.Name) facts.Name {
	name = h.stableSet(name)
	if h.sets[name] != nil {
		return name
	}
	if later, ok := h.renamedSets[name]; ok {
		return h.knownSet(later)
	}
	return facts.Name{}
}

func (s *set) isPublished() bool { return s.releases.last() >= firstPublished }

// names gives the most recent constants the first choice. One whose name is taken
// gets the last release that had it: "_1_30".
func (s *set) names() map[*constant]string {
	latestFirst := slices.Clone(s.constants)
	slices.SortStableFunc(latestFirst, func(a, b *constant) int { return b.releases.last() - a.releases.last() })
	names, taken := map[*constant]string{}, map[string]bool{}
	for _, c := range latestFirst {
		name := constantName(c.value)
		for taken[name] {
			name += fmt.Sprintf("_1_%d", c.releases.last())
		}
		names[c], taken[name] = name, true
	}
	return names
}

func (h *history) describeSet(name facts.Name) (constants []Constant) {
	s := h.sets[name]
	names := s.names()
	for _, c := range s.constants {
		described := Constant{Set: name.Type, Name: names[c], Value: c.value, IsOptIn: !s.isPublished()}
		if !slices.Equal(c.releases, s.releases) {
			described.Releases = c.releases.text(h.releases.last())
		}
		constants = append(constants, described)
	}
	return constants
}

// spellings are applied in order. They decide public names, so they cannot change.
var spellings = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`^$`), "unset"},
	{regexp.MustCompile(`^\*$`), "all"},
	{regexp.MustCompile(`[-./:]$`), " prefix"},
	{regexp.MustCompile(`\b(kubernetes|k8s)\.io\b`), ""},
	{regexp.MustCompile(`\+`), " plus "},
	{regexp.MustCompile(`([A-Z])-(\d)`), "$1 minus $2"},
	{regexp.MustCompile(`IPv(\d)`), "IPV$1"},
	{regexp.MustCompile(`([a-z\d])([A-Z])`), "$1 $2"},
	{regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`), "$1 $2"},
	{regexp.MustCompile(`[^A-Za-z\d]+`), " "},
	{regexp.MustCompile(`^ ?(\d|$)`), "value $1"},
}

// constantName is the words of a value, in capitals, without Kubernetes' domain.
func constantName(value string) string {
	for _, spelling := range spellings {
		value = spelling.pattern.ReplaceAllString(value, spelling.replacement)
	}
	return strings.ToUpper(strings.Join(strings.Fields(value), "_"))
}
