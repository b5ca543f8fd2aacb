package schema

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const corePath = "k8s.io/api/core/v1/generated.proto"

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error lacks %q:\n%v", part, err)
		}
	}
}

func dirWith(t *testing.T, files tree) string {
	t.Helper()
	dir := t.TempDir()
	if err := writeTree(dir, nil, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func wantTree(t *testing.T, dir string, want tree) {
	t.Helper()
	if err := check(dir, want); err != nil {
		t.Error(err)
	}
}

func TestCommittedSchemaIsCurrent(t *testing.T) {
	if err := Run([]string{"--check", "../../proto"}); err != nil {
		t.Error(err)
	}
}

func TestWritesANewDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "proto")
	if err := Run([]string{dir}); err != nil {
		t.Fatal(err)
	}
	wantTree(t, dir, extractedTree(t))
}

func TestBadArgumentsShowUsage(t *testing.T) {
	for _, args := range [][]string{nil, {""}, {"a", "b"}, {"--unknown", "a"}} {
		wantError(t, Run(args), usage)
	}
}

func TestCheckNamesEachStaleFileAndWritesNothing(t *testing.T) {
	stale := extractedTree(t)
	stale[corePath] += "\n"
	stale["notes.txt"] = "text"
	delete(stale, optionsPath)
	dir := dirWith(t, stale)
	wantError(t, Run([]string{"--check", dir}), corePath+": differs", "notes.txt: extra", optionsPath+": missing")
	wantTree(t, dir, stale)
}

func TestForeignFilesAreNeverDeleted(t *testing.T) {
	foreign := tree{"mine.proto": "syntax = \"proto3\";\n"}
	dir := dirWith(t, foreign)
	wantError(t, Run([]string{"--allow-breaking", dir}), "did not write", "mine.proto")
	wantTree(t, dir, foreign)
}

func TestRemovedPackageNeedsAllowBreaking(t *testing.T) {
	older := extractedTree(t)
	older["k8s.io/api/gone/v1/generated.proto"] = generatedHeader + "package gone.v1;\nmessage Widget {\n}\n"
	dir := dirWith(t, older)
	wantError(t, Run([]string{dir}), "--allow-breaking", "gone.v1.Widget: message removed")
	wantTree(t, dir, older)

	if err := Run([]string{"--allow-breaking", dir}); err != nil {
		t.Fatal(err)
	}
	wantTree(t, dir, extractedTree(t))
	if _, err := os.Stat(filepath.Join(dir, "k8s.io/api/gone")); !os.IsNotExist(err) {
		t.Errorf("the emptied directory remains: %v", err)
	}
}

func widgetTree(fields ...string) tree {
	return tree{"p/generated.proto": generatedHeader + "package p;\nmessage Widget {\n" + strings.Join(fields, "\n") + "\n}\n"}
}

func TestEveryBreakingFieldChangeIsListed(t *testing.T) {
	older := widgetTree(
		"optional string a = 1;", "optional int32 b = 2;", "optional string c = 3;", "optional bool d = 4;",
		"optional string e = 5;", "optional string f = 6;", "optional .p.Widget g = 7;",
	)
	newer := widgetTree(
		"optional int64 b = 2;", "repeated string c = 3;", "optional bool d = 4 [(kubewire.pointer) = true];",
		`optional string e = 5 [(kubewire.json) = "x"];`, "optional string f = 8;",
		"optional .p.Widget g = 7 [(kubewire.inline) = true];",
	)
	dir := dirWith(t, older)
	wantError(t, update(dir, newer, policy{}),
		"p.Widget.a: field removed",
		"p.Widget.b: type changes from int32 to int64",
		"p.Widget.c: label changes from optional to repeated",
		"p.Widget.d: pointer changes from false to true",
		"p.Widget.e: JSON name changes from e to x",
		"p.Widget.f: number changes from 6 to 8",
		"p.Widget.g: inline changes from false to true",
	)
	wantTree(t, dir, older)
}

func TestAResourceMayAppearButNotChange(t *testing.T) {
	const kind = "option (kubewire.kind) = true;"
	resource := widgetTree(kind, `option (kubewire.plural) = "widgets";`, "option (kubewire.scope) = CLUSTER;")
	dir := dirWith(t, widgetTree(kind))
	if err := update(dir, resource, policy{}); err != nil {
		t.Fatal(err)
	}
	wantError(t, update(dir, widgetTree("option (kubewire.scope) = NAMESPACED;"), policy{}),
		"p.Widget: kind changes from true to none",
		"p.Widget: plural changes from widgets to none",
		"p.Widget: scope changes from CLUSTER to NAMESPACED",
	)
}

func TestAdditionsAreNotBreaking(t *testing.T) {
	dir := dirWith(t, widgetTree("optional string a = 1;"))
	newer := widgetTree("optional string b = 2;", "optional string a = 1 [(kubewire.omit_empty) = true];")
	maps.Copy(newer, extractedTree(t))
	if err := update(dir, newer, policy{}); err != nil {
		t.Fatal(err)
	}
	wantTree(t, dir, newer)
}
