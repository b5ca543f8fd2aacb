package history

import (
	"fmt"
	"slices"
	"strings"
)

// Releases is a set of minor versions of Kubernetes, in ascending order.
type Releases []int

// ReleaseName is the name of a minor version, such as "1.30".
func ReleaseName(minor int) string { return fmt.Sprintf("1.%d", minor) }

func (r Releases) with(others ...int) Releases {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r, others))))
}

func (r Releases) last() int { return r[len(r)-1] }

// text leaves a range that reaches the newest release open, so that an upgrade
// changes only the declarations that the new release changes.
func (r Releases) text(newest int) string {
	var ranges []string
	for len(r) > 0 {
		length := 1
		for length < len(r) && r[length] == r[0]+length {
			length++
		}
		text := ReleaseName(r[0])
		if end := r[length-1]; end == newest {
			text += "-"
		} else if length > 1 {
			text += "-" + ReleaseName(end)
		}
		ranges, r = append(ranges, text), r[length:]
	}
	return strings.Join(ranges, ",")
}
