// Package bench times Kubernetes' Go code for the Rust benchmark, behind
// `oracle bench`.
package bench

import (
	"io"
	"os"
	"runtime"
	"time"

	"kubewire/oracle/codec"
	"kubewire/oracle/protocol"
)

const (
	requestLimit  = 10 * time.Minute
	defaultBudget = time.Second
)

type request struct {
	protocol.Request
	File     string       `json:"file"`
	Format   codec.Format `json:"format"`
	BudgetMs int64        `json:"budgetMs"`
	// LiveHeapMb is kept alive meanwhile, which makes collections rarer.
	LiveHeapMb int `json:"liveHeapMb"`
}

// Run answers requests until the input ends.
func Run(in io.Reader, out io.Writer) error {
	return protocol.Serve(in, out, requestLimit, map[string]protocol.Handler{
		"decode":           timed(decodeWorkload),
		"encode":           timed(encodeWorkload),
		"protobuf_to_json": timed(toJSONWorkload),
		"deep_copy":        timed(deepCopyWorkload),
		"watch_decode":     timed(watchDecodeWorkload),
		"watch_encode":     timed(watchEncodeWorkload),
		"heap":             protocol.Handle(measureHeap),
	})
}

func (r request) workload(prepare func(payload) (workload, error)) (workload, error) {
	data, err := os.ReadFile(r.File)
	if err != nil {
		return nil, err
	}
	return prepare(payload{data, r.Format})
}

func timed(prepare func(payload) (workload, error)) protocol.Handler {
	return protocol.Handle(func(r request) (any, error) {
		run, err := r.workload(prepare)
		if err != nil {
			return nil, err
		}
		budget := defaultBudget
		if r.BudgetMs > 0 {
			budget = time.Duration(r.BudgetMs) * time.Millisecond
		}
		// It has no pointers, so it costs a collection nothing: this is Go at its best.
		liveHeap := make([]byte, r.LiveHeapMb<<20)
		defer runtime.KeepAlive(liveHeap)
		return measureTime(run, budget)
	})
}

func measureHeap(r request) (any, error) {
	decode, err := r.workload(decodeWorkload)
	if err != nil {
		return nil, err
	}
	return measureRetained(decode)
}
