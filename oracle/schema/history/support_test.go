package history

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kubewire/oracle/schema/facts"
)

// release reads declarations, one a line. A name without a package is in g/v1.
//
//	Name [kind] [slice] [custom] [plural/SCOPE]: name[/json] number [*|[]|inline ]type, ...
//	Alias = Name
func release(minor int, text string) *facts.Release {
	r := &facts.Release{Minor: minor, Messages: map[facts.Name]*facts.Message{}, Aliases: map[facts.Name]facts.Name{}}
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if alias, target, ok := strings.Cut(strings.TrimSpace(line), " = "); ok {
			r.Aliases[parseName(alias)] = parseName(target)
			continue
		}
		head, body, _ := strings.Cut(line, ":")
		words := strings.Fields(head)
		m := &facts.Message{}
		for _, word := range words[1:] {
			m.Kind, m.Slice, m.CustomJSON = m.Kind || word == "kind", m.Slice || word == "slice", m.CustomJSON || word == "custom"
			if plural, scope, ok := strings.Cut(word, "/"); ok {
				m.Plural, m.Scope = plural, scope
			}
		}
		for declaration := range strings.SplitSeq(body, ",") {
			if words := strings.Fields(declaration); len(words) > 0 {
				m.Fields = append(m.Fields, parseField(words))
			}
		}
		name := parseName(words[0])
		r.Messages[name] = m
		if pkg := (facts.Package{ImportPath: name.ImportPath}); !slices.Contains(r.Packages, pkg) {
			r.Packages = append(r.Packages, pkg)
		}
	}
	return r
}

func parseName(text string) facts.Name {
	importPath, typeName, ok := strings.Cut(text, ".")
	if !ok {
		importPath, typeName = "v1", text
	}
	if !strings.Contains(importPath, "/") {
		importPath = "g/" + importPath
	}
	return facts.Name{ImportPath: importPath, Type: typeName}
}

func parseField(words []string) facts.Field {
	name, _, _ := strings.Cut(words[0], "/")
	f := facts.Field{Name: name, JSONName: path.Base(words[0]), Label: facts.Optional}
	f.Number, _ = strconv.Atoi(words[1])
	if words[2] == "inline" {
		f.Inline, f.JSONName = true, ""
	}
	typeName, isRepeated := strings.CutPrefix(words[len(words)-1], "[]")
	if isRepeated {
		f.Label = facts.Repeated
	}
	if typeName, f.Pointer = strings.CutPrefix(typeName, "*"); typeName == strings.ToLower(typeName) {
		f.Scalar = typeName
	} else {
		f.Message = parseName(typeName)
	}
	return f
}

func shortName(name facts.Name) string {
	return strings.TrimPrefix(strings.TrimPrefix(name.String(), "g/"), "v1.")
}

var statusWords = map[Status]string{Removed: "removed", Hidden: "hidden", OptIn: "opt-in"}

// words joins the values that are not empty, each after its prefix.
func words(prefixesAndValues ...string) (text string) {
	for pair := range slices.Chunk(prefixesAndValues, 2) {
		if pair[1] != "" && pair[1] != "." {
			text += " " + pair[0] + pair[1]
		}
	}
	return text
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// summary writes a schema in the form that release reads, with what the merge adds.
func summary(schema *Schema) string {
	var lines []string
	for _, pkg := range schema.Packages {
		for _, m := range pkg.Messages {
			var fields []string
			for _, f := range m.Fields {
				fields = append(fields, fieldSummary(f))
			}
			lines = append(lines, shortName(m.Name)+words(
				"", when(m.Kind, "kind"), "", when(m.Slice, "slice"), "", when(m.Plural != "", m.Plural+"/"+m.Scope),
				"@", m.Releases, "", statusWords[m.Status], "same_as=", shortName(m.SameAs),
				"", when(m.Notes != nil, "!"),
			)+":"+strings.Join(fields, ","))
		}
	}
	return strings.Join(lines, "\n")
}

func fieldSummary(f Field) string {
	typeName := f.Scalar
	if typeName == "" {
		typeName = shortName(f.Message)
	}
	typeName = when(f.Inline, "inline ") + when(f.Label == facts.Repeated, "[]") + when(f.Pointer, "*") + typeName
	return fmt.Sprintf(" %s%s %d %s", f.Name, when(f.Key() != f.Name, "/"+f.JSONName), f.Number, typeName) + words(
		"@", f.Releases, "", statusWords[f.Status], "", when(f.Notes != nil, "!"),
	)
}

// merged takes the text of each release from the first on.
func merged(t *testing.T, first int, texts ...string) *Schema {
	t.Helper()
	var releases []*facts.Release
	for i, text := range texts {
		releases = append(releases, release(first+i, text))
	}
	schema, err := Merge(releases)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}
