package oracle

import (
	"flag"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

var rounds = flag.Int("rounds", 1, "how many sets of combinations to try, each of which covers every pair of features")

// features are the ways in which a page and its picture can vary.
var features = map[string][]string{
	"scale":      {"1", "1.5", "2", "3"},
	"scroll":     {"top", "middle", "end"},
	"canvas":     {"viewport", "page", "card", "column"},
	"frame":      {"none", "same", "foreign"},
	"shadow":     {"no", "yes"},
	"pinned":     {"none", "sticky", "fixed"},
	"scroller":   {"no", "yes"},
	"direction":  {"ltr", "rtl"},
	"background": {"white", "transparent"},
	"hide":       {"no", "yes"},
	"compositor": {api.CompositorGL, api.CompositorSoftware},
	"clock":      {api.ClockVirtual, api.ClockReal},
	"step":       {"none", "click", "hover", "key", "resize"},
}

// combination has a value for each feature.
type combination map[string]string

func (c combination) choices() (choices []string) {
	for _, feature := range slices.Sorted(maps.Keys(c)) {
		choices = append(choices, feature+"="+c[feature])
	}
	return choices
}

func (c combination) pairs() (pairs []string) {
	choices := c.choices()
	for i, first := range choices {
		for _, second := range choices[i+1:] {
			pairs = append(pairs, first+" "+second)
		}
	}
	return pairs
}

func pairCount() (count int) {
	values := 0
	for _, options := range features {
		count += values * len(options)
		values += len(options)
	}
	return count
}

// coverPairs adds the best of many random combinations until every pair of values has come up.
func coverPairs(seed int) (chosen []combination) {
	random, covered := rand.New(rand.NewPCG(uint64(seed), 0)), map[string]bool{}
	for len(covered) < pairCount() {
		var best combination
		mostNew := 0
		for range 300 {
			candidate := combination{}
			for _, feature := range slices.Sorted(maps.Keys(features)) {
				candidate[feature] = features[feature][random.IntN(len(features[feature]))]
			}
			if fresh := len(slices.DeleteFunc(candidate.pairs(), func(pair string) bool { return covered[pair] })); fresh > mostNew {
				best, mostNew = candidate, fresh
			}
		}
		for _, pair := range best.pairs() {
			covered[pair] = true
		}
		if best != nil {
			chosen = append(chosen, best)
		}
	}
	return chosen
}

func TestEveryPairOfFeatures(t *testing.T) {
	var all []combination
	for seed := range *rounds {
		all = append(all, coverPairs(seed)...)
	}
	t.Logf("%d combinations cover each of %d pairs at least %d times", len(all), pairCount(), *rounds)
	pages := httptest.NewServer(http.HandlerFunc(servePage))
	defer pages.Close()
	for _, compositor := range features["compositor"] { // a change of compositor takes a new browser
		oracle := startPlaywright(t, compositor)
		for _, c := range all {
			if c["compositor"] != compositor {
				continue
			}
			t.Run(strings.Join(c.choices(), ","), func(t *testing.T) {
				ours := render(t, api.RenderRequest{Scene: c.scene(pages.URL)})
				levels, plain := 0, c.forPlaywright()
				if !maps.Equal(plain, c) {
					levels = 1 // text on a scroller's or a frame's own layer is rounded once more
				}
				wantAlike(t, ours, oracle.screenshot(t, plain.scene(pages.URL), false), levels)
			})
		}
	}
}

// forPlaywright gives a page that must look the same, without what Playwright is known to get wrong.
func (c combination) forPlaywright() combination {
	plain := maps.Clone(c)
	// It leaves a frame from another origin blank outside the viewport.
	if c["frame"] == "foreign" && c["canvas"] == "page" {
		plain["frame"] = "same"
	}
	// It shows an element cut off by its scrollers and under pinned boxes, so the element stands alone.
	if c.showsElement() {
		plain["frame"], plain["scroller"], plain["pinned"] = "none", "no", "none"
	}
	// It clips from the left edge of a right-to-left document that overflows, and not from the viewport's.
	if c["direction"] == "rtl" && c["canvas"] != "page" {
		plain["rows"] = "100%"
	}
	return plain
}
