package schema

import (
	"maps"
	"strings"
	"testing"
)

const (
	batchPath = "k8s.io/api/batch/v1/generated.proto"
	gonePath  = "k8s.io/api/gone/v1/generated.proto"
)

// withRemovals is the schema with one more package, message and field.
func withRemovals(t *testing.T, marked bool) tree {
	field, mark, imports := "  optional .k8s.io.api.gone.v1.Widget widget = 99;\n", "", []string{}
	if marked {
		field = strings.Replace(field, ";", " ["+fieldMark+"];", 1)
		mark, imports = "  option "+messageMark+";\n", []string{optionsPath}
	}
	files := extractedTree(t)
	files[gonePath] = renderHead("k8s.io/api/gone/v1", imports) +
		"option go_package = \"k8s.io/api/gone/v1\";\n\nmessage Widget {\n" + mark + "  optional string name = 1;\n}\n"
	coreImport := "import \"" + corePath + "\";\n"
	files[batchPath] = strings.NewReplacer(
		coreImport, coreImport+"import \""+gonePath+"\";\n",
		"}\n\nmessage CronJobList {", field+"}\n\nmessage CronJobGone {\n"+mark+"}\n\nmessage CronJobList {",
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
	dir := dirWith(t, withRemovals(t, false))
	wantError(t, Run([]string{dir}), "--keep-removed",
		"Widget: message removed", "CronJobGone: message removed", "CronJob.widget: field removed")
	for _, args := range [][]string{{"--keep-removed", dir}, {"--check", dir}, {dir}, {"--keep-removed", dir}} {
		if err := Run(args); err != nil {
			t.Fatal(args, err)
		}
		wantFiles(t, dir, withRemovals(t, true))
	}
}

func TestKeepingChangesNothingWhereNothingIsRemoved(t *testing.T) {
	files := extractedTree(t)
	if kept, err := carryOver(files, files, true); err != nil || !maps.Equal(kept, files) {
		t.Error(err, staleFiles(kept, files))
	}
}

func TestTheMarkOfAFieldFollowsItsOtherOptions(t *testing.T) {
	older := widgetTree("  repeated string a = 1;", "  optional bool b = 2 [(kubewire.pointer) = true];")
	kept, err := carryOver(older, widgetTree(), true)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"a = 1 [(kubewire.removed) = true];",
		"b = 2 [(kubewire.pointer) = true, (kubewire.removed) = true];",
	} {
		if text := kept["p/generated.proto"]; !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestADeclarationThatReturnsLosesItsMark(t *testing.T) {
	dir := dirWith(t, withRemovals(t, true))
	if err := update(dir, withRemovals(t, false), policy{}); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, dir, withRemovals(t, false))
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
