package history

import (
	"slices"
	"strings"
	"testing"

	"kubewire/oracle/schema/facts"
)

// In want, ! marks a declaration with a note of a conflict.
var rules = map[string]struct {
	first    int
	releases []string
	want     string
}{
	"an added field and message state their releases": {37,
		[]string{"A: x 1 bool", "A: x 1 bool, y 2 B\nB:"},
		"A: x 1 bool, y 2 B @1.38-\nB @1.38-:"},
	"what is removed stays in its place": {37,
		[]string{"A: x 1 bool, y 2 B, z 3 bool\nB:\nv2.K kind:", "A: x 1 bool, z 3 bool"},
		"A: x 1 bool, y 2 B @1.37 removed, z 3 bool\nB @1.37 removed:\nv2.K kind @1.37 removed:"},
	"what returns has a gap": {37,
		[]string{"A: x 1 bool\nK kind:", "A:", "A: x 1 bool\nK kind:"},
		"A: x 1 bool @1.37,1.39-\nK kind @1.37,1.39-:"},
	"a field that was removed early is hidden, and last": {35,
		[]string{"A: y 2 B, x 1 bool\nB:\nUnused:", "A: y 2 B, x 1 bool\nB:", "A: x 1 bool"},
		"A: x 1 bool, y 2 B @1.35-1.36 hidden\nB @1.35-1.36 hidden:"},
	"a kind that was removed early is opt-in, as its last release had it": {35,
		[]string{"A:\nK kind: a 1 A, b 2 B, c 3 bool\nB:", "A:\nK kind: a 1 A, b 2 B\nB:", "A:"},
		"A:\nB @1.35-1.36 opt-in:\nK kind @1.35-1.36 opt-in: a 1 A, b 2 B, c 3 bool @1.35 hidden"},

	"a field's new message takes over the past of the old": {36,
		[]string{"A: r 1 Old\nOld: x 1 bool, y 2 bool", "A: r 1 New\nOld: x 1 bool, y 2 bool\nNew: x 1 *bool, z 3 bool"},
		"A: r 1 New\nNew @1.37-: x 1 *bool, z 3 bool @1.37-, y 2 bool @1.36 hidden\nOld: x 1 bool, y 2 bool"},
	"so does one that existed": {36,
		[]string{"A: r 1 Old\nOld: x 1 bool, y 2 bool\nNew: x 1 bool", "A: r 1 New\nNew: x 1 bool"},
		"A: r 1 New\nNew: x 1 bool, y 2 bool @1.36 hidden"},
	"and so do the messages within it": {37,
		[]string{"A: r 1 v0.B\nv0.B: c 1 v0.C\nv0.C: x 1 bool", "A: r 1 B\nB: c 1 C\nC: x 1 bool, y 2 bool"},
		`v0.B @1.37 removed: c 1 v0.C
		v0.C @1.37 removed: x 1 bool
		A: r 1 B
		B @1.38-: c 1 C
		C @1.38-: x 1 bool, y 2 bool @1.38-`},
	"a moved message keeps its old name while Go has an alias": {37,
		[]string{"v0.B: x 1 bool", "v0.B = B\nB: x 1 bool, y 2 bool"},
		"v0.B @1.37 same_as=B: x 1 bool, y 2 bool\nB @1.38-: x 1 bool, y 2 bool"},

	"a field has its latest type": {37,
		[]string{"A: w 4 bool, x 1 int32, y 2 string, t 3 T\nT custom:\nU custom:", "A: w 4 *bool, x 1 int64, y 2 []string, t 3 U\nT custom:\nU custom:"},
		"A: w 4 *bool, x 1 int64 !, y 2 []string !, t 3 U !\nT:\nU:"},
	"and its latest number and name": {37,
		[]string{"A: x 1 bool, y 3 string", "A: x 2 bool, newY 3 string"},
		"A: x 2 bool !, newY 3 string !"},
	"a removed field gives way to one with its number": {37,
		[]string{"A: x 1 bool", "A:", "A: y 1 bool"},
		"A !: y 1 bool @1.39-"},
	"or with its name in an inline message": {37,
		[]string{"A: x 1 bool, b 2 inline B\nB:", "A: b 2 inline B\nB: x 1 bool"},
		"A !: b 2 inline B\nB: x 1 bool @1.38-"},

	"a kind stays one, and a resource too": {37,
		[]string{"K kind ks/CLUSTER:\nL kind ls/CLUSTER:", "K:\nL kind:"},
		"K kind ks/CLUSTER @1.37:\nL kind ls/CLUSTER:"},
	"a message may become a kind": {37,
		[]string{"K:", "K kind ks/CLUSTER:"},
		"K kind ks/CLUSTER @1.38-:"},
	"a resource has its latest plural and scope": {37,
		[]string{"K kind ks/CLUSTER:", "K kind kays/NAMESPACED:"},
		"K kind kays/NAMESPACED !:"},
}

func TestRules(t *testing.T) {
	for name, rule := range rules {
		t.Run(name, func(t *testing.T) {
			if got, want := summary(merged(t, rule.first, rule.releases...)), strings.ReplaceAll(rule.want, "\t", ""); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func wantPaths(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestOptInKindsAddNoImportToOtherBuilds(t *testing.T) {
	packages := merged(t, 36, "a/v0.K kind:\na/v1.K kind: r 1 b/v1.B\na/v1.A:\nb/v1.B:\nc/v1.Unused:", "a/v1.A:\nb/v1.B:").Packages
	if len(packages) != 3 || !packages[0].IsOptIn || packages[1].IsOptIn {
		t.Fatalf("want a/v0 as opt-in, a/v1 and b/v1; got %+v", packages)
	}
	wantPaths(t, "opt-in imports of a/v1", packages[1].OptInImports, "b/v1")
}

func TestAPackageKeepsItsFirstPath(t *testing.T) {
	schema := merged(t, 37, "old/g/v1.K kind: b 1 old/g/v1.B\nold/g/v1.B:", "new/g/v1.K kind: b 1 new/g/v1.B\nnew/g/v1.B:")
	if got, want := summary(schema), "old/g/v1.B:\nold/g/v1.K kind: b 1 old/g/v1.B"; got != want {
		t.Errorf("got:\n%s", got)
	}
	wantPaths(t, "later paths", schema.Packages[0].LaterPaths, "new/g/v1")
}

func TestAPatchVersionIsPublishedToo(t *testing.T) {
	schema, err := Merge([]*facts.Release{release(37, "A: x 1 bool"), release(37, "A:")})
	if err != nil || summary(schema) != "A: x 1 bool removed" {
		t.Error(err, summary(schema))
	}
}

func TestACredentialStaysOneWhenRenamedAndMoved(t *testing.T) {
	first := release(37, "A: r 1 B\nB: token 1 string")
	first.Messages[parseName("B")].Fields[0].Sensitive = true
	schema, err := Merge([]*facts.Release{first, release(38, "A: r 1 C\nC: token 1 string"), release(39, "A: r 1 C\nC: bearer 1 string")})
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range schema.Packages[0].Messages[2:] {
		if f := m.Fields[0]; f.Name != "bearer" || !f.Sensitive {
			t.Errorf("%s: %+v", m.Name, f)
		}
	}
}

func TestWhatCannotBeMergedIsRefused(t *testing.T) {
	otherGroup := release(38, "new/g/v1.A:")
	otherGroup.Packages[0].Group = "other"
	for want, releases := range map[string][]*facts.Release{
		"1.39: it cannot come straight after 1.37": {release(37, "A:"), release(39, "A:")},
		"would be one Rust module":                 {release(37, "old/g/v1.A:"), otherGroup},
		"g/v1 -> g/v2 -> g/v1":                     {release(37, "A: b 1 v2.B\nv2.B:"), release(38, "A:\nv2.B: a 1 A")},
	} {
		if _, err := Merge(releases); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
