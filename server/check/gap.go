package check

import (
	"slices"
	"strconv"
	"strings"
)

// Gap is some things of one kind that a rule did not examine.
type Gap struct {
	Count int
	// What follows the count in a list, such as "control(s) past max_controls". Each "(s)" goes with the count.
	What string
}

// Gaps has each kind once, and none that is empty.
type Gaps []Gap

// Plus adds the counts of like kinds.
func (gaps Gaps) Plus(more ...Gap) Gaps { return gaps.merge(more, func(a, b int) int { return a + b }) }

// Widest keeps the larger count of like kinds, for looks that leave out the same things.
func (gaps Gaps) Widest(more ...Gap) Gaps {
	return gaps.merge(more, func(a, b int) int { return max(a, b) })
}

func (gaps Gaps) merge(more []Gap, combine func(a, b int) int) Gaps {
	gaps = slices.Clone(gaps)
	for _, gap := range more {
		if at := slices.IndexFunc(gaps, func(known Gap) bool { return known.What == gap.What }); at >= 0 {
			gaps[at].Count = combine(gaps[at].Count, gap.Count)
		} else if gap.Count > 0 {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// Count is how many things were left out in all.
func (gaps Gaps) Count() (count int) {
	for _, gap := range gaps {
		count += gap.Count
	}
	return count
}

func (gaps Gaps) String() string {
	phrases := make([]string, len(gaps))
	for i, gap := range gaps {
		plural := "s"
		if gap.Count == 1 {
			plural = ""
		}
		phrases[i] = strconv.Itoa(gap.Count) + " " + strings.ReplaceAll(gap.What, "(s)", plural)
	}
	return strings.Join(phrases, "; ")
}
