// Command rules asks the apiserver's own packages what they fill in and what they
// refuse. See README.md in the folder above.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
)

const usage = `usage:
  rules probe PROTO_DIR                print the rules of single fields, for schema/rules.tsv
  rules defaults PROTO_DIR SEED COUNT  print random objects, before and after defaulting
  rules creates PROTO_DIR SEED COUNT   print objects near to valid ones, with the verdicts
  rules judge PROTO_DIR                print the verdicts on the objects of standard input`

func main() {
	out := bufio.NewWriter(os.Stdout)
	if err := errors.Join(run(os.Args[1:], out), out.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, "rules:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	if len(args) < 2 {
		return errors.New(usage)
	}
	known, err := readConstants(args[1])
	if err != nil {
		return err
	}
	if len(args) == 2 && args[0] == "probe" {
		return probe(known, out)
	}
	if len(args) == 2 && args[0] == "judge" {
		return judgeInput(os.Stdin, out)
	}
	printCases := map[string]func(*filler, int, io.Writer) error{"defaults": printDefaults, "creates": printCreates}[args[0]]
	if len(args) != 4 || printCases == nil {
		return errors.New(usage)
	}
	seed, seedErr := strconv.ParseUint(args[2], 10, 64)
	count, countErr := strconv.Atoi(args[3])
	if err := errors.Join(seedErr, countErr); err != nil {
		return err
	}
	return printCases(newFiller(known, seed), count, out)
}
