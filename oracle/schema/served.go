package schema

import (
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"

	"kubewire/oracle/schema/facts"
)

// servedKinds is what `oracle served` has printed. That command downloads much.
//
//go:embed served.tsv
var servedKinds string

// markUnserved finds the resources that a release has Go types for, and does not serve.
func markUnserved(releases []*facts.Release, table string) {
	served, groups := map[string][]string{}, map[string]bool{}
	for line := range strings.Lines(table) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		served[cells[0]+" "+cells[1]], groups[path.Dir(cells[0])] = strings.Fields(cells[2]), true
	}
	known := served["v1 Pod"]
	for _, release := range releases {
		minor := strconv.Itoa(release.Minor)
		for _, pkg := range release.Packages {
			for name, m := range release.Messages {
				// Another server has the metrics.
				if name.ImportPath != pkg.ImportPath || m.Plural == "" || !groups[pkg.Group] {
					continue
				}
				minors, first := served[path.Join(pkg.Group, pkg.Version)+" "+name.Type], releases[0].Messages[name]
				for _, m := range []*facts.Message{m, release.Messages[facts.Name{ImportPath: name.ImportPath, Type: name.Type + "List"}]} {
					switch {
					case m == nil:
					case minors == nil && first != nil && m.UnservedFrom == "" && lasts(releases, name, known[0]):
						// Go has kept these for years without recording their end, which was before the oldest release.
						m.UnservedFrom = "1." + strconv.Itoa(releases[0].Minor)
					case minors != nil:
						m.IsUnserved = slices.Contains(known, minor) && !slices.Contains(minors, minor)
					}
				}
			}
		}
	}
}

// lasts is whether the release with this minor version still has the message.
func lasts(releases []*facts.Release, name facts.Name, minor string) bool {
	return slices.ContainsFunc(releases, func(release *facts.Release) bool {
		return strconv.Itoa(release.Minor) == minor && release.Messages[name] != nil
	})
}
