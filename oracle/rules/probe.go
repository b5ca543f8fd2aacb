package main

import (
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// probe prints a line for each fact: the Go type, the JSON name, the option and its value.
func probe(known constants, out io.Writer) error {
	seeds, err := readSeeds()
	if err != nil {
		return err
	}
	var lines []string
	say := func(of member, option string, value any) {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%v\n", path.Base(path.Dir(of.owner))+"/"+path.Base(of.owner), of.name, option, value))
	}
	probeDefaults(newFiller(known, 0), say)

	all, samples, errs := findings{}, samplesOf(seeds), make([]error, len(seeds))
	err = underEachGateSet(func() error {
		found := make([][]finding, len(seeds))
		inParallel(len(seeds), func(i int) {
			// A seed may need a gate. The last set has them all.
			if errs[i] = nil; len(create(seeds[i])) > 0 {
				errs[i] = fmt.Errorf("a seed %T is refused: %v", seeds[i], create(seeds[i]))
			} else {
				found[i], _ = (&prober{seeds[i], known, samples}).message(nil, reflect.TypeOf(seeds[i]).Elem())
			}
		})
		for _, one := range slices.Concat(found...) {
			all[one.member] = append(all[one.member], one)
		}
		return nil
	})
	if err := errors.Join(append(errs, err)...); err != nil {
		return err
	}
	all.conclude(say)
	for _, seed := range seeds {
		say(memberOf(reflect.TypeOf(seed).Elem(), ""), "covered", true)
	}
	lines = distinct(lines)
	_, err = io.WriteString(out, strings.Join(lines, ""))
	return err
}

func inParallel(count int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
				work(i)
			}
		})
	}
	workers.Wait()
}
