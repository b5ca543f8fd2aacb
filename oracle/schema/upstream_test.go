package schema

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/history"
	"kubewire/oracle/schema/source"
	"kubewire/oracle/schema/upstream"
)

var (
	extractOnce = sync.OnceValues(extract)
	findOnce    = sync.OnceValues(func() (*upstream.Release, error) { return upstream.Find(upstream.Pinned()) })
)

func extracted(t *testing.T) *history.Schema {
	t.Helper()
	schema, err := extractOnce()
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func extractedTree(t *testing.T) tree { return render(extracted(t), nil) }

func pinnedFiles(t *testing.T) *upstream.Release {
	t.Helper()
	files, err := findOnce()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func pinnedRelease(t *testing.T) *facts.Release {
	t.Helper()
	release, err := source.Read(pinnedFiles(t))
	if err != nil {
		t.Fatal(err)
	}
	return release
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheLastVersionIsThePinnedOne(t *testing.T) {
	if want := "\tk8s.io/api " + upstream.Pinned() + "\n"; !strings.Contains(readFile(t, "../go.mod"), want) {
		t.Errorf("go.mod lacks %q; scripts/upgrade changes it together with versions.txt", want)
	}
}

func TestTheSourceMustReadAsTheCompiledCode(t *testing.T) {
	release := pinnedRelease(t)
	if err := confirm(release, pinnedFiles(t)); err != nil {
		t.Fatal(err)
	}
	core := func(name string) facts.Name { return facts.Name{ImportPath: "k8s.io/api/core/v1", Type: name} }
	release.Messages[core("PodSpec")].Fields[0].Pointer = true
	release.Messages[core("Node")].Scope = "NAMESPACED"
	release.Messages[core("Secret")].UnservedFrom = "1.1"
	release.Messages[core("Taint")].Fields = nil
	release.Packages[0].Group = "other"
	wantError(t, confirm(release, pinnedFiles(t)),
		"v1.PodSpec: read", "v1.Node: read", "v1.Secret: read", "v1.Taint: not found", "no package")
}

// A user's .proto file, written against the pinned release, must find all that it names.
func TestEveryUpstreamMessageIsDeclaredAtItsPath(t *testing.T) {
	files := extractedTree(t)
	for _, pkg := range pinnedFiles(t).Packages {
		text := files[protoPath(pkg.ImportPath)]
		if !strings.Contains(text, "\npackage "+pkg.Proto.Package+";\n") {
			t.Errorf("%s does not declare the package %s", pkg.ImportPath, pkg.Proto.Package)
		}
		for name := range pkg.Proto.Messages {
			if !strings.Contains(text, "\nmessage "+name+" {\n") {
				t.Errorf("%s lacks %s", pkg.ImportPath, name)
			}
		}
	}
}

func TestTheDocsListEveryConflict(t *testing.T) {
	_, listed, _ := strings.Cut(readFile(t, "../../docs/upgrading.md"), "\n## Conflicts\n")
	count := 0
	for _, pkg := range extracted(t).Packages {
		for _, m := range pkg.Messages {
			if m.Notes == nil && !slices.ContainsFunc(m.Fields, func(f history.Field) bool { return f.Notes != nil }) {
				continue
			}
			count++
			if row := "\n| `" + facts.ShortPath(pkg.ImportPath) + "." + m.Name.Type + "` |"; !strings.Contains(listed, row) {
				t.Errorf("the conflicts in docs/upgrading.md lack the row %q", row)
			}
		}
	}
	if rows := strings.Count(listed, "\n| `"); rows != count {
		t.Errorf("docs/upgrading.md lists %d conflicts, the schema has %d", rows, count)
	}
}
