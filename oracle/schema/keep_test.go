package schema

import (
	"maps"
	"strings"
	"testing"
)

const (
	batchPath = "k8s.io/api/batch/v1/generated.proto"
	gonePath  = "k8s.io/api/gone/v1/generated.proto"
	goneField = "  optional .k8s.io.api.gone.v1.Widget widget = 99 [(kubewire.omit_empty) = true];\n"
)

// withRemovals is the schema with one more package, message and field, each with mark above it.
func withRemovals(t *testing.T, mark string) tree {
	files := extractedTree(t)
	files[gonePath] = renderHead("k8s.io/api/gone/v1", nil) +
		"option go_package = \"k8s.io/api/gone/v1\";\n\n" + mark + "message Widget {\n  optional string name = 1;\n}\n"
	field := goneField
	if mark != "" {
		field = "  " + mark + field
	}
	coreImport := "import \"" + corePath + "\";\n"
	files[batchPath] = strings.NewReplacer(
		coreImport, coreImport+"import \""+gonePath+"\";\n",
		"}\n\nmessage CronJobList {", field+"}\n\n"+mark+"message CronJobGone {\n}\n\nmessage CronJobList {",
	).Replace(files[batchPath])
	return files
}

func wantFiles(t *testing.T, dir string, want tree) {
	t.Helper()
	got, err := readTree(dir)
	if err != nil {
		t.Fatal(err)
	}
	if stale := staleFiles(got, want); len(stale) > 0 {
		t.Error(stale)
	}
}

func TestKeptDeclarationsAreMarkedAndOutlastLaterRuns(t *testing.T) {
	dir := dirWith(t, withRemovals(t, ""))
	wantError(t, Run([]string{dir}), "--keep-removed",
		"Widget: message removed", "CronJobGone: message removed", "CronJob.widget: field removed")
	for _, args := range [][]string{{"--keep-removed", dir}, {"--check", dir}, {dir}, {"--keep-removed", dir}} {
		if err := Run(args); err != nil {
			t.Fatal(args, err)
		}
		wantFiles(t, dir, withRemovals(t, keptMark))
	}
}

func TestKeepingChangesNothingWhereNothingIsRemoved(t *testing.T) {
	files := extractedTree(t)
	if kept, err := carryOver(files, files, true); err != nil || !maps.Equal(kept, files) {
		t.Error(err, staleFiles(kept, files))
	}
}

func TestAKeptFieldIsLeftOutOfJSONWhenEmpty(t *testing.T) {
	older := widgetTree("  repeated string a = 1;", "  optional bool b = 2 [(kubewire.pointer) = true];")
	kept, err := carryOver(older, widgetTree(), true)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"a = 1 [(kubewire.omit_empty) = true];",
		"b = 2 [(kubewire.pointer) = true, (kubewire.omit_empty) = true];",
	} {
		if text := kept["p/generated.proto"]; !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestADeclarationThatReturnsLosesItsMark(t *testing.T) {
	dir := dirWith(t, withRemovals(t, keptMark))
	if err := update(dir, withRemovals(t, ""), policy{}); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, dir, withRemovals(t, ""))
}

func TestRetypedAndDisplacedFieldsCannotBeKept(t *testing.T) {
	older := widgetTree("optional string a = 1;", "optional string b = 2;", "optional int32 c = 3;")
	newer := widgetTree(
		"optional string x = 1;", `optional string y = 4 [(kubewire.json) = "b"];`, "optional int64 c = 3;",
	)
	dir := dirWith(t, older)
	wantError(t, update(dir, newer, policy{keepRemoved: true}),
		"need --allow-breaking", "Widget.a: field removed", "Widget.b: field removed", "Widget.c: type changes")
	wantFiles(t, dir, older)
}
