package schema

import (
	"errors"
	"fmt"
	"slices"

	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/upstream"
)

// confirm holds what was read from the source of the pinned release to its compiled
// code: the types by reflection, their marshallers, and the requests of its clients.
// So each release is confirmed once, before it becomes part of the past.
func confirm(release *facts.Release, files *upstream.Release) error {
	if err := checkCoverage(registry, files.Packages); err != nil {
		return err
	}
	compiled, err := reflectModel(registry)
	if err != nil {
		return err
	}
	if err := errors.Join(confirmWireFormat(compiled), observeResources(compiled)); err != nil {
		return err
	}
	return listError("the source of "+upstream.Pinned()+" reads otherwise than its compiled code", differences(release, compiled))
}

func differences(release *facts.Release, compiled *model) (found []string) {
	for _, pkg := range compiled.packages {
		want := facts.Package{ImportPath: pkg.importPath}
		if pkg.groupVersion != nil {
			want.Group, want.Version = pkg.groupVersion.Group, pkg.groupVersion.Version
		}
		if !slices.Contains(release.Packages, want) {
			found = append(found, fmt.Sprintf("no package %+v", want))
		}
	}
	for _, want := range compiled.messages {
		read := release.Messages[nameOf(want.goType)]
		if read == nil || len(read.Fields) != len(want.fields) {
			found = append(found, fmt.Sprintf("%s: not found with %d fields", want, len(want.fields)))
			continue
		}
		// The facts of server-side apply are text in the compiled code too.
		traits := read.Traits
		if traits.Atomic = false; traits != want.Traits {
			found = append(found, fmt.Sprintf("%s: read %+v, compiled %+v", want, traits, want.Traits))
		}
		for i, f := range read.Fields {
			if f.Apply, f.Hints = (facts.Apply{}), (facts.Hints{}); f != want.fields[i].Field {
				found = append(found, fmt.Sprintf("%s: read %+v, compiled %+v", want, f, want.fields[i].Field))
			}
		}
	}
	return found
}
