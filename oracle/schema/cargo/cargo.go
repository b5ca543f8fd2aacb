// Package cargo keeps the features of Cargo.toml in step with the schema's groups.
package cargo

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"kubewire/oracle/schema/history"
)

var (
	// The features of the groups are the lines between a comment and a blank line.
	groupSection = regexp.MustCompile(`(?m)^# One for each API group.*\n(?:#.*\n)*((?:.+\n)+)`)
	featureLine  = regexp.MustCompile(`(?m)^(\w+) = \[(.*)\]$`)
	quotedName   = regexp.MustCompile(`"([^"]+)"`)
	stablePath   = regexp.MustCompile(`/v\d+$`)
)

// features holds what each feature turns on.
type features map[string][]string

// AddFeatures gives each group a feature that turns on the groups that it needs.
// A group is in `default` once it has a stable version, and until then in `full`.
// It never takes anything away.
func AddFeatures(manifest string, schema *history.Schema) (string, error) {
	section := groupSection.FindStringSubmatchIndex(manifest)
	if section == nil {
		return "", fmt.Errorf("no lines match %s", groupSection)
	}
	groups := features{}
	for _, line := range featureLine.FindAllStringSubmatch(manifest[section[2]:section[3]], -1) {
		groups[line[1]] = quotedNames(line[2])
	}
	if len(groups) != strings.Count(manifest[section[2]:section[3]], "\n") {
		return "", fmt.Errorf("each feature of a group must be a line that matches %s", featureLine)
	}
	stable, unstable := groups.addGroups(schema)

	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		fmt.Fprintf(&lines, "%s = [%s]\n", name, strings.Join(quoted(groups[name]), ", "))
	}
	manifest, err := addToList(manifest[:section[2]]+lines.String()+manifest[section[3]:], "default", stable)
	if err != nil {
		return "", err
	}
	return addToList(manifest, "full", unstable)
}

func (groups features) addGroups(schema *history.Schema) (stable, unstable []string) {
	for _, pkg := range schema.Packages {
		group := groupOf(pkg.ImportPath)
		if group == "" {
			continue
		}
		groups[group] = slices.Clone(groups[group])
		if stablePath.MatchString(pkg.ImportPath) && !pkg.IsOptIn {
			stable = append(stable, group)
		}
		for _, other := range pkg.Imports {
			isNeeded := !pkg.IsOptIn && !slices.Contains(pkg.OptInImports, other)
			if other := groupOf(other); isNeeded && other != "" && !groups.reaches(group, other, map[string]bool{}) {
				groups[group] = slices.Sorted(slices.Values(append(groups[group], other)))
			}
		}
	}
	isStable := func(group string) bool { return slices.Contains(stable, group) }
	return stable, slices.DeleteFunc(slices.Sorted(maps.Keys(groups)), isStable)
}

// groupOf is empty for the packages of apimachinery, which are always on.
func groupOf(importPath string) string {
	if strings.HasPrefix(importPath, "k8s.io/apimachinery/") {
		return ""
	}
	return path.Base(path.Dir(importPath))
}

func (groups features) reaches(from, to string, seen map[string]bool) bool {
	seen[from] = true
	return from == to || slices.ContainsFunc(groups[from], func(next string) bool {
		return !seen[next] && groups.reaches(next, to, seen)
	})
}

// addToList edits a feature that has a line for each name, and ends in sorted ones.
func addToList(manifest, feature string, wanted []string) (string, error) {
	list := regexp.MustCompile(`(?m)^` + feature + ` = \[\n((?:    ".*",\n)*)\]$`).FindStringSubmatchIndex(manifest)
	if list == nil {
		return "", fmt.Errorf("the feature %s must have a line for each name", feature)
	}
	names := quotedNames(manifest[list[2]:list[3]])
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			at := len(names)
			for at > 0 && names[at-1] > name && (at == len(names) || names[at-1] < names[at]) {
				at--
			}
			names = slices.Insert(names, at, name)
		}
	}
	return manifest[:list[2]] + "    " + strings.Join(quoted(names), ",\n    ") + ",\n" + manifest[list[3]:], nil
}

func quotedNames(text string) (names []string) {
	for _, match := range quotedName.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

func quoted(names []string) (literals []string) {
	for _, name := range names {
		literals = append(literals, `"`+name+`"`)
	}
	return literals
}
