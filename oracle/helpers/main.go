// Command helpers answers with the Go counterparts of kubewire's helpers, in the
// oracle's line protocol. It is a module of its own so that controller-runtime,
// which is released after Kubernetes, cannot hold up an upgrade of the schema.
package main

import (
	"fmt"
	"os"
	"time"

	"kubewire/oracle/protocol"
)

func main() {
	err := protocol.Serve(os.Stdin, os.Stdout, time.Minute, map[string]protocol.Handler{
		"selector_text":   protocol.Handle(parseSelector),
		"label_selector":  protocol.Handle(convertSelector),
		"conditions":      protocol.Handle(editConditions),
		"readiness":       protocol.Handle(readReadiness),
		"finalizers":      protocol.Handle(editFinalizers),
		"set_controller":  protocol.Handle(setController),
		"reference":       protocol.Handle(makeReference),
		"pod_resources":   protocol.Handle(sumResources),
		"tolerates":       protocol.Handle(tolerates),
		"rollout":         protocol.Handle(readRollout),
		"ownership":       protocol.Handle(applyInTurn),
		"strategic_make":  protocol.Handle(makePatch),
		"strategic_apply": protocol.Handle(applyPatch),
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "helpers:", err)
		os.Exit(1)
	}
}

type reply map[string]any
