package measure

import "sort"

// Match pairs the indexes of equal items of two lists, both rising. It anchors on items that each list has only once,
// so a run of like items cannot lead it astray, and its time is nearly linear.
func Match[T comparable](a, b []T) (pairs [][2]int) {
	var within func(a0, a1, b0, b1 int)
	within = func(a0, a1, b0, b1 int) {
		for ; a0 < a1 && b0 < b1 && a[a0] == b[b0]; a0, b0 = a0+1, b0+1 {
			pairs = append(pairs, [2]int{a0, b0})
		}
		shared := 0 // at the end
		for a0 < a1-shared && b0 < b1-shared && a[a1-shared-1] == b[b1-shared-1] {
			shared++
		}
		a1, b1 = a1-shared, b1-shared
		fromA, fromB := a0, b0
		for _, anchor := range risingPairs(uniquePairs(a[a0:a1], b[b0:b1])) {
			within(fromA, a0+anchor[0], fromB, b0+anchor[1])
			pairs = append(pairs, [2]int{a0 + anchor[0], b0 + anchor[1]})
			fromA, fromB = a0+anchor[0]+1, b0+anchor[1]+1
		}
		if fromA > a0 {
			within(fromA, a1, fromB, b1)
		}
		for i := range shared {
			pairs = append(pairs, [2]int{a1 + i, b1 + i})
		}
	}
	within(0, len(a), 0, len(b))
	return pairs
}

// uniquePairs are in the order of a.
func uniquePairs[T comparable](a, b []T) (pairs [][2]int) {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	type tally struct{ inA, inB, atB int }
	tallies := make(map[T]tally, len(a))
	for _, item := range a {
		tallies[item] = tally{inA: tallies[item].inA + 1}
	}
	for at, item := range b {
		tallies[item] = tally{tallies[item].inA, tallies[item].inB + 1, at}
	}
	for at, item := range a {
		if t := tallies[item]; t.inA == 1 && t.inB == 1 {
			pairs = append(pairs, [2]int{at, t.atB})
		}
	}
	return pairs
}

// risingPairs keeps the most pairs whose second indexes rise too.
func risingPairs(pairs [][2]int) [][2]int {
	var ends []int // of the best run of each length
	before := make([]int, len(pairs))
	for i, pair := range pairs {
		length := sort.Search(len(ends), func(n int) bool { return pairs[ends[n]][1] > pair[1] })
		if length > 0 {
			before[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	rising := make([][2]int, len(ends))
	for n, at := len(ends)-1, 0; n >= 0; n, at = n-1, before[at] {
		if n == len(ends)-1 {
			at = ends[n]
		}
		rising[n] = pairs[at]
	}
	return rising
}
