package cargo

import (
	"strings"
	"testing"

	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/history"
)

const manifest = `[features]
default = [
    "apps",
    "core",
]
full = [
    "default",
    "beta",
    "alpha",
    "lifecycle",
]

# One for each API group.
apps = ["core"]
core = []
lifecycle = ["core"]

[dev-dependencies]
`

func packageAt(path string, pkg history.Package) *history.Package {
	pkg.Package = facts.Package{ImportPath: path}
	return &pkg
}

func TestFeaturesAreOnlyAdded(t *testing.T) {
	schema := &history.Schema{Packages: []*history.Package{
		packageAt("k8s.io/apimachinery/meta/v1", history.Package{}),
		packageAt("apps/v1", history.Package{Imports: []string{"core/v1", "k8s.io/apimachinery/meta/v1", "batch/v1"}}),
		packageAt("audit/v1", history.Package{Imports: []string{"apps/v1", "core/v1"}}),
		packageAt("batch/v1", history.Package{Imports: []string{"core/v1"}, OptInImports: []string{"core/v1"}}),
		packageAt("core/v1", history.Package{}),
		packageAt("gone/v1", history.Package{Imports: []string{"core/v1"}, IsOptIn: true}),
		packageAt("lifecycle/v1", history.Package{}),
		packageAt("zone/v1alpha1", history.Package{}),
	}}
	const want = `[features]
default = [
    "apps",
    "audit",
    "batch",
    "core",
    "lifecycle",
]
full = [
    "default",
    "beta",
    "alpha",
    "gone",
    "lifecycle",
    "zone",
]

# One for each API group.
apps = ["batch", "core"]
audit = ["apps"]
batch = []
core = []
gone = []
lifecycle = ["core"]
zone = []

[dev-dependencies]
`
	for _, before := range []string{manifest, want} {
		if got, err := AddFeatures(before, schema); err != nil || got != want {
			t.Errorf("%v:\n%s", err, got)
		}
	}
}

func TestAManifestOfAnotherLayoutIsRefused(t *testing.T) {
	for old, spoiled := range map[string]string{
		"# One for each":  "# All",
		`apps = ["core"]`: "apps = [\n    \"core\",\n]",
		"full = [\n":      "full = [",
	} {
		if _, err := AddFeatures(strings.Replace(manifest, old, spoiled, 1), &history.Schema{}); err == nil {
			t.Errorf("no error with %q", spoiled)
		}
	}
}
