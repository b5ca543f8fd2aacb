package schema

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"kubewire/oracle/schema/protofile"
	"kubewire/oracle/schema/upstream"
)

var extractOnce = sync.OnceValues(extract)

func extractedTree(t *testing.T) tree {
	t.Helper()
	schema, err := extractOnce()
	if err != nil {
		t.Fatal(err)
	}
	return render(schema)
}

func TestMatchesUpstreamProtoFiles(t *testing.T) {
	files := extractedTree(t)
	packages, err := upstream.Packages()
	if err != nil {
		t.Fatal(err)
	}
	if got := len(files) - 1; got != len(packages) {
		t.Errorf("%d files besides the options, upstream has %d", got, len(packages))
	}
	for _, pkg := range packages {
		ours, err := protofile.Parse(files[protoPath(pkg.ImportPath)])
		if err != nil {
			t.Fatalf("%s: %v", pkg.ImportPath, err)
		}
		got, want := declarations(ours), declarations(pkg.Proto)
		for _, line := range slices.Sorted(maps.Keys(want)) {
			if !got[line] {
				t.Errorf("%s: only upstream has %s", pkg.ImportPath, line)
			}
		}
		for _, line := range slices.Sorted(maps.Keys(got)) {
			if !want[line] {
				t.Errorf("%s: upstream lacks %s", pkg.ImportPath, line)
			}
		}
	}
}

func declarations(file *protofile.File) map[string]bool {
	lines := map[string]bool{"package " + file.Package: true, "go_package " + file.GoPackage: true}
	for name, fields := range file.Messages {
		lines["message "+name] = true
		for _, f := range fields {
			lines[fmt.Sprintf("%s %s %s.%s = %d", f.Label, f.Type, name, f.Name, f.Number)] = true
		}
	}
	return lines
}
