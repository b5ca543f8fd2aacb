package schema

import (
	"errors"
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

func runCommand(args ...string) error { return run(args, extractOnce) }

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
	current, err := readTree(dir)
	if err := errors.Join(err, check(dir, current, want)); err != nil {
		t.Error(err)
	}
}

func TestCommittedSchemaIsCurrent(t *testing.T) {
	if err := runCommand("--check", "--manifest", "../../Cargo.toml", "../../proto"); err != nil {
		t.Error(err)
	}
}

func TestWritesANewDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "proto")
	if err := runCommand(dir); err != nil {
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
	wantError(t, runCommand("--check", dir), corePath+": differs", "notes.txt: extra", optionsPath+": missing")
	wantTree(t, dir, stale)
}

func TestForeignFilesAreNeverDeleted(t *testing.T) {
	foreign := tree{"mine.proto": "syntax = \"proto3\";\n"}
	dir := dirWith(t, foreign)
	wantError(t, runCommand(dir), "did not write", "mine.proto")
	wantTree(t, dir, foreign)
}

func TestAStaleFileIsRemovedWithItsDirectory(t *testing.T) {
	stale := extractedTree(t)
	stale["k8s.io/api/gone/v1/generated.proto"] = describedHeader
	dir := dirWith(t, stale)
	if err := runCommand(dir); err != nil {
		t.Fatal(err)
	}
	wantTree(t, dir, extractedTree(t))
	if _, err := os.Stat(filepath.Join(dir, "k8s.io/api/gone")); !os.IsNotExist(err) {
		t.Errorf("the emptied directory remains: %v", err)
	}
}

func TestAMissingFeatureFailsTheCheckAndIsWritten(t *testing.T) {
	whole := readFile(t, "../../Cargo.toml")
	dir := dirWith(t, tree{"Cargo.toml": strings.Replace(whole, "\ncore = []\n", "\n", 1)})
	manifest := filepath.Join(dir, "Cargo.toml")
	wantError(t, runCommand("--check", "--manifest", manifest, "../../proto"), "lacks features")
	if err := runCommand("--manifest", manifest, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	wantTree(t, dir, tree{"Cargo.toml": whole})
}
