package bench

import (
	"runtime"
	"slices"
	"time"
)

const (
	// Until the heap has settled at its size, page faults double the times.
	warmUpCollections = 3
	// A workload that hardly allocates never reaches that many collections.
	warmUpLimit = 3 * time.Second
	// Few and long, so that each batch pays its share of the collections.
	usualBatches = 9
	// One run that takes this long is a batch of its own, and fewer of those will do.
	slowRun     = 100 * time.Millisecond
	slowBatches = 3
	// Retained sizes are averaged over this much, to drown the runtime's own allocations.
	heapSampleBytes = 16 << 20
)

type timing struct {
	NsPerOp float64 `json:"nsPerOp"`
}

type retained struct {
	HeapBytes int64 `json:"heapBytes"`
}

func memoryStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

func runBatch(run workload, size int) (time.Duration, error) {
	start := time.Now()
	for range size {
		if _, err := run(); err != nil {
			return 0, err
		}
	}
	return time.Since(start), nil
}

// warmUp returns an estimate of the time that one run takes.
func warmUp(run workload) (time.Duration, error) {
	// Drop what earlier requests left, which would set the collector's pace.
	runtime.GC()
	lastCollection, deadline := memoryStats().NumGC+warmUpCollections, time.Now().Add(warmUpLimit)
	for size := 1; ; {
		elapsed, err := runBatch(run, size)
		switch {
		case err != nil:
			return 0, err
		case elapsed < 20*time.Millisecond:
			size *= 2
		case memoryStats().NumGC >= lastCollection || time.Now().After(deadline):
			return max(elapsed/time.Duration(size), 1), nil
		}
	}
}

func measureTime(run workload, budget time.Duration) (timing, error) {
	estimate, err := warmUp(run)
	if err != nil {
		return timing{}, err
	}
	batches := usualBatches
	if estimate > slowRun {
		batches = slowBatches
	}
	size := max(int(budget/estimate)/batches, 1)
	times := make([]time.Duration, batches)
	for i := range times {
		if times[i], err = runBatch(run, size); err != nil {
			return timing{}, err
		}
	}
	slices.Sort(times)
	return timing{float64(times[batches/2]) / float64(size)}, nil
}

func liveBytes() int64 {
	// The second collection empties the sync.Pools.
	runtime.GC()
	runtime.GC()
	return int64(memoryStats().HeapAlloc)
}

func measureRetained(decode workload) (retained, error) {
	estimate, err := retainedPerCopy(decode, 1)
	if err != nil {
		return retained{}, err
	}
	average, err := retainedPerCopy(decode, max(heapSampleBytes/max(estimate, 1024), 1))
	return retained{average}, err
}

func retainedPerCopy(decode workload, copies int64) (bytes int64, err error) {
	kept := make([]any, copies)
	before := liveBytes()
	for i := range kept {
		if kept[i], err = decode(); err != nil {
			return 0, err
		}
	}
	after := liveBytes()
	runtime.KeepAlive(kept)
	// The workload holds the input, which must count in both readings.
	runtime.KeepAlive(decode)
	return (after - before) / copies, nil
}
