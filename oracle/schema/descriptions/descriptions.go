// Package descriptions handles the one part of proto/ that maintainers write: the
// comment above each message and field.
package descriptions

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/history"
)

// NotePrefix starts a comment that the extractor wrote, which is no description.
const NotePrefix = "// Conflict: "

// Key names a field as protobuf does, or a message if Field is empty.
type Key struct {
	Message facts.Name
	Field   string
}

func (k Key) String() string {
	return strings.TrimSuffix(facts.ShortPath(k.Message.ImportPath)+"."+k.Message.Type+"."+k.Field, ".")
}

// IsStable is false in an alpha or a beta version.
func (k Key) IsStable() bool {
	folder := path.Base(k.Message.ImportPath)
	return !strings.Contains(folder, "alpha") && !strings.Contains(folder, "beta")
}

// Texts holds the lines of each description. A declaration that lacks one has no lines.
type Texts map[Key][]string

var (
	messageLine = regexp.MustCompile(`^message (\w+) \{`)
	fieldLine   = regexp.MustCompile(`^(?:optional \S+|repeated \S+|map<.+?>) (\w+) = `)
)

// Read adds every declaration of a package's file.
func (texts Texts) Read(importPath, file string) {
	message := facts.Name{ImportPath: importPath}
	var lines []string
	for line := range strings.Lines(file) {
		line = strings.TrimSpace(line)
		if comment, ok := strings.CutPrefix(line, "//"); ok {
			if comment != "" && !strings.HasPrefix(line, NotePrefix) {
				lines = append(lines, strings.TrimSpace(comment))
			}
			continue
		}
		if match := messageLine.FindStringSubmatch(line); match != nil {
			message.Type = match[1]
			texts[Key{Message: message}] = lines
		} else if match := fieldLine.FindStringSubmatch(line); match != nil {
			texts[Key{message, match[1]}] = lines
		}
		lines = nil
	}
}

// Missing lists the declarations that lack a description.
func (texts Texts) Missing() []Key {
	return slices.DeleteFunc(texts.keys(), func(key Key) bool { return texts[key] != nil })
}

func (texts Texts) keys() []Key {
	return slices.SortedFunc(maps.Keys(texts), func(a, b Key) int { return cmp.Compare(a.String(), b.String()) })
}

// FillFromTwins gives each declaration that lacks a description that of its twin: the
// message of which it is an alias, or else the one of its name in the most stable,
// and then the newest, version of its group.
func (texts Texts) FillFromTwins(schema *history.Schema) {
	packages := slices.Clone(schema.Packages)
	slices.SortStableFunc(packages, func(a, b *history.Package) int {
		return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
	})
	for _, pkg := range packages {
		for _, m := range pkg.Messages {
			texts.fill(m, twins(m, pkg, packages))
		}
	}
}

func twins(m *history.Message, home *history.Package, packages []*history.Package) []facts.Name {
	names := []facts.Name{m.SameAs}
	for _, pkg := range packages {
		if pkg.Version != "" && home.Version != "" && pkg.Group == home.Group {
			names = append(names, facts.Name{ImportPath: pkg.ImportPath, Type: m.Name.Type})
		}
	}
	return names
}

func (texts Texts) fill(m *history.Message, twins []facts.Name) {
	fields := []string{""}
	for _, f := range m.Fields {
		fields = append(fields, f.Name)
	}
	for _, field := range fields {
		for _, twin := range twins {
			if key := (Key{m.Name, field}); texts[key] == nil {
				texts[key] = texts[Key{twin, field}]
			}
		}
	}
}
