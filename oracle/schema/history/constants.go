package history

import (
	"regexp"
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

// Constant is one value of a set.
type Constant struct {
	Set, Name, Value, Releases string
	IsLegacy                   bool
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
	// name is empty until the constant is published.
	name string
}

func (h *history) addConstants(release *facts.Release) {
	for _, alias := range facts.SortedNames(release.SetAliases) {
		old, name := h.stableSet(alias), h.stableSet(release.SetAliases[alias])
		if s := h.sets[old]; s != nil && old != name && release.Minor <= firstPublished && !s.isPublished() {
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
	if release.Minor >= firstPublished {
		for _, s := range h.sets {
			s.publish()
		}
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

// publish names the constants that have no name yet. The most recent have the first
// choice, and one whose name is taken gets the last release that has had it so far.
func (s *set) publish() {
	latestFirst := slices.Clone(s.constants)
	slices.SortStableFunc(latestFirst, func(a, b *constant) int { return b.releases.last() - a.releases.last() })
	for _, c := range latestFirst {
		if c.name != "" {
			continue
		}
		name := constantName(c.value)
		for slices.ContainsFunc(s.constants, func(other *constant) bool { return other.name == name }) {
			name += suffix(c.releases.last())
		}
		c.name = name
	}
}

func (h *history) describeSet(name facts.Name) (constants []Constant) {
	s := h.sets[name]
	for _, c := range s.constants {
		described := Constant{Set: name.Type, Name: c.name, Value: c.value, IsLegacy: !s.isPublished()}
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
