package upstream

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// servers lists a version of k8s.io/kubernetes for each release whose OpenAPI is read.
//
//go:embed servers.txt
var servers string

// PrintServed is the `oracle served` command. For each kind in the OpenAPI of a server that has
// every API on, it prints the apiVersion, the kind and the minor versions.
func PrintServed(out io.Writer) error {
	minors := map[string][]string{}
	for version := range strings.FieldsSeq(servers) {
		modules, err := download([]string{"k8s.io/kubernetes"}, version)
		if err != nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(modules[0].Dir, "api/openapi-spec/swagger.json"))
		if err != nil {
			return err
		}
		var spec struct {
			Definitions map[string]struct {
				Kinds []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
			}
		}
		if err := json.Unmarshal(text, &spec); err != nil {
			return fmt.Errorf("the OpenAPI of %s: %w", version, err)
		}
		for _, definition := range spec.Definitions {
			if len(definition.Kinds) == 1 && !strings.HasSuffix(definition.Kinds[0].Kind, "List") {
				kind := definition.Kinds[0]
				name := path.Join(kind.Group, kind.Version) + "\t" + kind.Kind
				minors[name] = append(minors[name], strings.Split(version, ".")[1])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(minors)) {
		if _, err := fmt.Fprintf(out, "%s\t%s\n", name, strings.Join(minors[name], " ")); err != nil {
			return err
		}
	}
	return nil
}
