// Command oracle answers questions about Kubernetes' wire formats with
// Kubernetes' own Go code. See README.md.
package main

import (
	"errors"
	"fmt"
	"os"

	"kubewire/oracle/bench"
	"kubewire/oracle/schema"
	"kubewire/oracle/schema/upstream"
	"kubewire/oracle/serve"
)

const usage = `usage:
  oracle schema ...        write the .proto files from the Go types
  oracle descriptions DIR  find the descriptions in them that are missing or copied
  oracle changes OLD NEW   list the declarations that an upgrade has changed
  oracle served            list the kinds that each release serves, for schema/served.tsv
  oracle serve             answer codec requests, one JSON object a line
  oracle batch             convert a fuzzer's inputs, many at a time
  oracle bench             answer benchmark requests, one JSON object a line`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "oracle:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) >= 1 && args[0] == "schema":
		return schema.Run(args[1:])
	case len(args) == 2 && args[0] == "descriptions":
		return schema.CheckDescriptions(args[1], os.Stdout)
	case len(args) == 3 && args[0] == "changes":
		return schema.ListChanges(args[1], args[2], os.Stdout)
	case len(args) == 1 && args[0] == "served":
		return upstream.PrintServed(os.Stdout)
	case len(args) == 1 && args[0] == "serve":
		return serve.Run(os.Stdin, os.Stdout)
	case len(args) == 1 && args[0] == "batch":
		return serve.RunBatches(os.Stdin, os.Stdout)
	case len(args) == 1 && args[0] == "bench":
		return bench.Run(os.Stdin, os.Stdout)
	default:
		return errors.New(usage)
	}
}
