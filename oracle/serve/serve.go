// Package serve is the reference codec behind `oracle serve`.
package serve

import (
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"kubewire/oracle/protocol"
)

// Some inputs, such as the Quantity 1e-2147483647, keep Go busy for hours.
const requestLimit = 10 * time.Second

// Run answers requests until the input ends.
func Run(in io.Reader, out io.Writer) error {
	tuneRuntime()
	return protocol.Serve(in, out, requestLimit, map[string]protocol.Handler{
		"kinds":          protocol.Handle(listKinds),
		"convert":        protocol.Handle(convert),
		"random":         protocol.Handle(makeRandom),
		"unstructured":   protocol.Handle(convertUnstructured),
		"quantity":       protocol.Handle(evaluateQuantity),
		"json_to_yaml":   protocol.Handle(jsonToYAML),
		"yaml_documents": protocol.Handle(splitYAMLDocuments),
	})
}

// Requests come one at a time and leave nothing alive, so a second thread would
// only spin, and most collections would find the same few megabytes.
func tuneRuntime() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(1000)
}
