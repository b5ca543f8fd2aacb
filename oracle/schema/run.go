// Package schema writes the .proto files of the Kubernetes API from its compiled
// Go types, adding as options what upstream's own files leave out.
//
// docs/upgrading.md has the steps for a new Kubernetes release.
package schema

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"kubewire/oracle/schema/upstream"
)

const usage = "usage: oracle schema [--check] [--keep-removed] [--allow-breaking] DIR"

// policy says what an update does where upstream is not backward compatible.
type policy struct {
	keepRemoved bool
	breaking    bool
}

// Run is the `oracle schema` command.
func Run(args []string) error {
	flags := flag.NewFlagSet("schema", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	checkOnly := flags.Bool("check", false, "write nothing, and fail if DIR is stale")
	var allowed policy
	flags.BoolVar(&allowed.keepRemoved, "keep-removed", false, "keep the messages and fields that upstream has removed")
	flags.BoolVar(&allowed.breaking, "allow-breaking", false, "write even if that removes or retypes a message or field")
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
	if *checkOnly {
		return check(flags.Arg(0), render(schema))
	}
	return update(flags.Arg(0), render(schema), allowed)
}

func extract() (*model, error) {
	available, err := upstream.Packages()
	if err != nil {
		return nil, err
	}
	if err := checkCoverage(registry, available); err != nil {
		return nil, err
	}
	schema, err := reflectModel(registry)
	if err != nil {
		return nil, err
	}
	return schema, errors.Join(
		confirmWireFormat(schema),
		observeResources(schema),
		addMergeFacts(schema),
		markSensitive(schema, credentials),
	)
}

func check(dir string, wanted tree) error {
	current, err := readTree(dir)
	if err != nil {
		return err
	}
	if wanted, err = carryOver(current, wanted, false); err != nil {
		return err
	}
	return listError(dir+" is stale; `oracle schema` rewrites it", staleFiles(current, wanted))
}

func update(dir string, wanted tree, allowed policy) error {
	current, err := readTree(dir)
	if err != nil {
		return err
	}
	// A mistyped DIR must not cost anyone their files.
	if err := listError(dir+" holds files that `oracle schema` did not write", foreignFiles(current)); err != nil {
		return err
	}
	if wanted, err = carryOver(current, wanted, allowed.keepRemoved); err != nil {
		return err
	}
	if !allowed.breaking {
		changes, err := breakingChanges(current, wanted)
		if err != nil {
			return err
		}
		remedy := "--keep-removed or --allow-breaking"
		if allowed.keepRemoved {
			remedy = "--allow-breaking"
		}
		if err := listError("nothing written; these changes need "+remedy, changes); err != nil {
			return err
		}
	}
	return writeTree(dir, current, wanted)
}

// listError is nil if there are no items.
func listError(summary string, items []string) error {
	if len(items) == 0 {
		return nil
	}
	return fmt.Errorf("%s:\n  %s", summary, strings.Join(items, "\n  "))
}
