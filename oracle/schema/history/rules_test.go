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
	"a field that was never published is historical, and last": {35,
		[]string{"A: y 2 B, x 1 bool\nB:\nUnused:", "A: y 2 B, x 1 bool\nB:", "A: x 1 bool"},
		"A: x 1 bool, y 2 B @1.35-1.36 historical\nB @1.35-1.36 historical:"},
	"a kind that was never published is legacy, as its last release had it": {35,
		[]string{"A:\nK kind: a 1 A, b 2 B, c 3 bool\nB:", "A:\nK kind: a 1 A, b 2 B\nB:", "A:"},
		"A:\nB @1.35-1.36 legacy:\nK kind @1.35-1.36 legacy: a 1 A, b 2 B, c 3 bool @1.35 historical"},
	"a legacy kind that returns keeps its fields and their types": {36,
		[]string{"A:\nK kind: b 1 B\nB:", "A:", "A:\nK kind:"},
		"A:\nB @1.36 removed:\nK kind @1.36,1.38-: b 1 B @1.36 removed"},
	"before publication the later form wins, and takes over the past": {36,
		[]string{"A: r 1 Old, n 2 int32, p 3 bool\nOld: x 1 bool, y 2 bool", "A: r 1 New, n 2 int64, p 3 *bool\nOld: x 1 bool, y 2 bool\nNew: x 1 bool, z 3 bool"},
		"A: r 1 New, n 2 int64, p 3 *bool\nNew @1.37-: x 1 bool, z 3 bool @1.37-, y 2 bool @1.36 historical\nOld: x 1 bool, y 2 bool"},
	"an existing message takes over the past too": {36,
		[]string{"A: r 1 Old\nOld: x 1 bool, y 2 bool\nNew: x 1 bool", "A: r 1 New\nNew: x 1 bool"},
		"A: r 1 New\nNew: x 1 bool, y 2 bool @1.36 historical"},

	"a moved type is the old one, which follows it": {37,
		[]string{"A: r 1 v0.B\nv0.B: c 1 v0.C\nv0.C:", "A: r 1 B\nB: c 1 C\nC:", "A: r 1 B\nB: c 1 C\nC: x 1 bool"},
		`v0.B @1.37 moved_to=B: c 1 C
		v0.C @1.37 moved_to=C: x 1 bool @1.39-
		A: r 1 B
		B @1.38- same_as=v0.B: c 1 C
		C @1.38- same_as=v0.C: x 1 bool @1.39-`},
	"a Go alias shows the move of a type that no field has": {37,
		[]string{"v0.B: x 1 bool", "v0.B = B\nB: x 1 bool"},
		"v0.B @1.37 moved_to=B: x 1 bool\nB @1.38- same_as=v0.B: x 1 bool"},
	"a type that moves twice still has its first struct": {37,
		[]string{"A: r 1 B\nB:", "A: r 1 C\nC:", "A: r 1 D\nD: x 1 bool"},
		"A: r 1 D\nB @1.37 moved_to=C: x 1 bool @1.39-\nC @1.38 same_as=B: x 1 bool @1.39-\nD @1.39- same_as=B: x 1 bool @1.39-"},
	"a split type shares the struct": {37,
		[]string{"A: r 1 B\nB: v 1 int32", "A: r 1 C\nB: v 1 int32, p 2 bool\nC: v 1 *int32, q 2 string"},
		"A: r 1 C\nB: v 1 int32, p 2 bool @1.38-\nC @1.38- split_from=B: v 1 *int32 rust_pointer=false, q 2 string @1.38-"},
	"the halves of a split cannot give one Rust name two types": {37,
		[]string{"A: r 1 B\nB:", "A: r 1 C\nB:\nC: x 1 bool", "A: r 1 C\nB: x 1 string\nC: x 1 bool"},
		"A: r 1 C\nB: x 1 string @1.39- rust_name=x_1_39\nC @1.38- split_from=B: x 1 bool @1.38-"},
	"a field that takes a published type gets a copy of it over its own struct": {37,
		[]string{"A: r 1 B\nB: x 1 bool\nC: y 2 bool", "A: r 1 C\nB: x 1 bool\nC: y 2 bool", "A: r 1 C\nB: x 1 bool\nC: y 2 bool, z 3 bool"},
		`A: r 1 CAsV1B
		B: x 1 bool
		C: y 2 bool, z 3 bool @1.39-
		CAsV1B split_from=B: x 1 bool @1.37 removed, y 2 bool @1.38-, z 3 bool @1.39-`},
	"a kind never shares a struct": {37,
		[]string{"A: r 1 B\nB:", "A: r 1 K\nB:\nK kind:"},
		"A: r 1 KAsV1B\nB:\nK kind @1.38-:\nKAsV1B same_as=B:"},

	"a pointer keeps its Rust form": {37,
		[]string{"A: x 1 bool, y 2 *bool", "A: x 1 *bool, y 2 bool"},
		"A: x 1 *bool rust_pointer=false, y 2 bool rust_pointer=true"},
	"an integer keeps its width": {37,
		[]string{"A: x 1 int32", "A: x 1 int64", "A: x 1 int64"},
		"A: x 1 int32 !"},
	"a field has its latest number": {37,
		[]string{"A: x 1 bool", "A: x 2 bool"},
		"A: x 2 bool !"},
	"a renamed field keeps its Rust name": {37,
		[]string{"A: x 1 bool, y 2 bool", "A: x/newX 1 bool, newY 2 bool"},
		"A: x/newX 1 bool rust_name=x !, newY 2 bool rust_name=y !"},
	"a field may become inline, or stop being so": {37,
		[]string{"A: b/named 1 B, c 2 inline C\nB:\nC:", "A: b 1 inline B, c/named2 2 C\nB:\nC:"},
		"A: b 1 inline B rust_name=named !, c/named2 2 C rust_name=c !\nB:\nC:"},
	"a field of another type or label is a new field": {37,
		[]string{"A: x 1 bool, y 2 string", "A: x 1 string, y 2 []string"},
		"A: x_1_37 63 bool @1.37 removed rust_name=x !, y_1_37 62 string @1.37 removed rust_name=y !," +
			" x 1 string @1.38- rust_name=x_1_38, y 2 []string @1.38- rust_name=y_1_38"},
	"so is one of another value type": {37,
		[]string{"A: t 1 T\nT custom:\nU custom:", "A: t 1 U\nT custom:\nU custom:"},
		"A: t_1_37 63 T @1.37 removed rust_name=t !, t 1 U @1.38- rust_name=t_1_38\nT:\nU:"},
	"a removed field gives up its number, and keeps its name": {37,
		[]string{"A: x 1 bool", "A:", "A: y 1 bool"},
		"A: x 63 bool @1.37 removed !, y 1 bool @1.39-"},
	"a removed field gives up its JSON name, and keeps its number": {37,
		[]string{"A: x 1 bool", "A: y/x 2 string"},
		"A: x/x_1_37 1 bool @1.37 removed rust_name=x !, y/x 2 string @1.38- rust_name=x_1_38"},
	"a field of an inline message takes a JSON name too": {37,
		[]string{"A: x 1 bool, b 2 inline B\nB:", "A: b 2 inline B\nB: x 1 bool"},
		"A: x/x_1_37 1 bool @1.37 removed rust_name=x !, b 2 inline B\nB: x 1 bool @1.38-"},
	"a removed inline field gets a name if its fields have lost theirs": {37,
		[]string{"A: b 1 inline B\nB: x 1 bool", "A: x 2 bool\nB: x 1 bool"},
		"A: b 1 B @1.37 removed !, x 2 bool @1.38-\nB: x 1 bool"},
	"a struct that becomes a slice is a new message": {37,
		[]string{"A: b 1 B\nB:", "A: b 1 B\nB slice: items 1 []string"},
		"A: b_1_37 63 B @1.37 removed rust_name=b !, b 1 BSlice @1.38- rust_name=b_1_38\nB @1.37 removed:\nBSlice slice @1.38-: items 1 []string"},

	"a kind stays one, and a resource too": {37,
		[]string{"K kind ks/CLUSTER:\nL kind ls/CLUSTER:", "K:\nL kind:"},
		"K kind ks/CLUSTER @1.37:\nL kind ls/CLUSTER:"},
	"a message may become a kind": {37,
		[]string{"K:", "K kind ks/CLUSTER:"},
		"K kind ks/CLUSTER @1.38-:"},
	"but not one that shares a struct": {37,
		[]string{"A: r 1 B\nB:", "A: r 1 C\nB:\nC:", "A: r 1 C\nB:\nC kind:"},
		"A: r 1 C\nB:\nC @1.38- same_as=B !:"},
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

func TestAPackageStillBringsWhatItImportedWhenPublished(t *testing.T) {
	packages := merged(t, 37, "a/v1.A: r 1 b/v0.B\nb/v0.B:\nb/v0.K kind:", "a/v1.A: r 1 b/v1.B\nb/v1.B:\nb/v0.K kind:").Packages
	wantPaths(t, "imports of a/v1", packages[0].Imports, "b/v1")
	wantPaths(t, "needs of a/v1", packages[0].Needs, "b/v0")
	wantPaths(t, "needs of b/v1", packages[2].Needs, "b/v0")
}

func TestLegacyKindsAddNoImportToOtherBuilds(t *testing.T) {
	packages := merged(t, 36, "a/v0.K kind:\na/v1.K kind: r 1 b/v1.B\na/v1.A:\nb/v1.B:\nc/v1.Unused:", "a/v1.A:\nb/v1.B:").Packages
	if len(packages) != 3 || !packages[0].IsLegacy || packages[1].IsLegacy {
		t.Fatalf("want a/v0 as legacy, a/v1 and b/v1; got %+v", packages)
	}
	wantPaths(t, "legacy imports of a/v1", packages[1].LegacyImports, "b/v1")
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
	schema, err := Merge([]*facts.Release{first, release(38, "A: r 1 C\nC: bearer 1 string")})
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range schema.Packages[0].Messages[1:] {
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
