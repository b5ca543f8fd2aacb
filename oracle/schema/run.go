// Package schema writes the .proto files of the Kubernetes API, from every release
// since 1.24, adding as options what upstream's own files leave out.
//
// docs/upgrading.md describes the rules by which the releases are merged.
package schema

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"kubewire/oracle/schema/cargo"
	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/history"
	"kubewire/oracle/schema/source"
	"kubewire/oracle/schema/upstream"
)

const usage = "usage: oracle schema [--check] [--manifest CARGO_TOML] DIR"

// Run is the `oracle schema` command.
func Run(args []string) error { return run(args, extract) }

func run(args []string, extract func() (*history.Schema, error)) error {
	flags := flag.NewFlagSet("schema", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	checkOnly := flags.Bool("check", false, "write nothing, and fail if anything is stale")
	manifest := flags.String("manifest", "", "the Cargo.toml that has a feature for each group")
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w\n%s", err, usage)
	}
	if flags.NArg() != 1 || flags.Arg(0) == "" {
		return errors.New(usage)
	}
	schema, err := extract()
	if err != nil {
		return err
	}
	current, err := readTree(flags.Arg(0))
	if err != nil {
		return err
	}
	texts := readDescriptions(current)
	texts.FillFromTwins(schema)
	write := update
	if *checkOnly {
		write = check
	}
	if err := write(flags.Arg(0), current, render(schema, texts)); err != nil || *manifest == "" {
		return err
	}
	return updateManifest(*manifest, schema, *checkOnly)
}

// extract depends on upstream's modules alone, and never reads what it wrote before.
func extract() (*history.Schema, error) {
	var releases []*facts.Release
	for _, version := range upstream.Versions() {
		files, err := upstream.Find(version)
		if err != nil {
			return nil, err
		}
		release, err := source.Read(files)
		if err == nil && version == upstream.Pinned() {
			err = confirm(release, files)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", version, err)
		}
		releases = append(releases, release)
	}
	if err := markCurated(releases); err != nil {
		return nil, err
	}
	markUnserved(releases, servedKinds)
	schema, err := history.Merge(releases)
	if err != nil {
		return nil, err
	}
	return schema, addRules(schema, probedRules)
}

func check(dir string, current, wanted tree) error {
	return listError(dir+" is stale; `oracle schema` rewrites it", staleFiles(current, wanted))
}

func update(dir string, current, wanted tree) error {
	// A mistyped DIR must not cost anyone their files.
	if err := listError(dir+" holds files that `oracle schema` did not write", foreignFiles(current)); err != nil {
		return err
	}
	return writeTree(dir, current, wanted)
}

func updateManifest(path string, schema *history.Schema, checkOnly bool) error {
	current, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	wanted, err := cargo.AddFeatures(string(current), schema)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case wanted == string(current):
		return nil
	case checkOnly:
		return fmt.Errorf("%s lacks features; `oracle schema --manifest` adds them", path)
	}
	return os.WriteFile(path, []byte(wanted), 0o644)
}

// listError is nil if there are no items.
func listError(summary string, items []string) error {
	if len(items) == 0 {
		return nil
	}
	return fmt.Errorf("%s:\n  %s", summary, strings.Join(items, "\n  "))
}
