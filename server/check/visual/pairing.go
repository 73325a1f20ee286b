package visual

import (
	"fmt"
	"hash/fnv"

	"github.com/vernier/vernier/measure"
)

// none stands for the index of an element that is not there.
const none = -1

// pairing says which elements of two records are the same ones.
type pairing struct {
	before, now *record
	// earlier gives each element of now its index in before, and later the reverse.
	earlier, later []int
}

// tree is the shape of a record. Index 0 is above its roots, so an element's is one more than in the record.
type tree struct {
	*record
	children [][]int
	// sums tell apart the subtrees that show different things.
	sums []uint64
}

func treeOf(r *record) tree {
	t := tree{record: r, children: make([][]int, len(r.Elements)+1), sums: make([]uint64, len(r.Elements))}
	for i, e := range r.Elements {
		t.children[e.Parent+1] = append(t.children[e.Parent+1], i)
	}
	for i := len(r.Elements) - 1; i >= 0; i-- {
		sum := fnv.New64a()
		_, _ = fmt.Fprint(sum, r.Elements[i].Name, r.Elements[i].Content)
		for _, child := range t.children[i+1] {
			_, _ = fmt.Fprint(sum, t.sums[child])
		}
		t.sums[i] = sum.Sum64()
	}
	return t
}

func pair(before, now *record) pairing {
	p := pairing{before: before, now: now, earlier: make([]int, len(now.Elements)), later: make([]int, len(before.Elements))}
	for _, indexes := range [][]int{p.earlier, p.later} {
		for i := range indexes {
			indexes[i] = none
		}
	}
	a, b := treeOf(before), treeOf(now)
	var below func(parentA, parentB int)
	below = func(parentA, parentB int) {
		for _, both := range pairSiblings(a, b, a.children[parentA+1], b.children[parentB+1]) {
			p.later[both[0]], p.earlier[both[1]] = both[1], both[0]
			below(both[0], both[1])
		}
	}
	below(none, none)
	return p
}

// pairSiblings first pairs those that show the same, and between them those of the same name, and then of the same tag.
func pairSiblings(a, b tree, inA, inB []int) [][2]int {
	keys := []func(tree, int) string{
		func(t tree, at int) string { return fmt.Sprint(t.sums[at]) },
		func(t tree, at int) string { return t.Elements[at].Name },
		func(t tree, at int) string { return t.Elements[at].tag() },
	}
	var by func(key int, inA, inB []int) [][2]int
	by = func(key int, inA, inB []int) (pairs [][2]int) {
		if key == len(keys) || len(inA) == 0 || len(inB) == 0 {
			return nil
		}
		keysOf := func(t tree, siblings []int) (all []string) {
			for _, at := range siblings {
				all = append(all, keys[key](t, at))
			}
			return all
		}
		next := [2]int{}
		for _, match := range measure.Match(keysOf(a, inA), keysOf(b, inB)) {
			pairs = append(append(pairs, by(key+1, inA[next[0]:match[0]], inB[next[1]:match[1]])...), [2]int{inA[match[0]], inB[match[1]]})
			next = [2]int{match[0] + 1, match[1] + 1}
		}
		return append(pairs, by(key+1, inA[next[0]:], inB[next[1]:])...)
	}
	return by(0, inA, inB)
}

// wordsWithin gives the first text that an element or anything in it shows.
func (r *record) wordsWithin(at int) string {
	for i := at; i < len(r.Elements) && (i == at || r.Elements[i].Parent >= at); i++ {
		if text := r.Elements[i].Content["text"]; text != "" {
			return text
		}
	}
	return ""
}
