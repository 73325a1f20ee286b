// Package timing judges rules that are measured by the real clock, on a machine that may be busy with other things.
//
// Other work can only slow a page down, so a time within the limit always passes. A time over it fails on one of two
// grounds: the page's own thread time is over the limit too, or the machine was quiet on two tries. Otherwise there is
// no verdict. It is not meant for users.
package timing

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
)

const (
	mostTries = 3
	// quietShare is the least that other programs must leave of the processors for a slow page to be blamed.
	quietShare = 0.8
)

// Reading is what one try measured for one rule.
type Reading struct {
	// Wall is by the clock. Own is the least that it could have been on an idle machine, or 0 if that is not known.
	Wall, Own float64
	// Bars are the times, in ms, that it sums up. Line, if set, is the time to mark among them in place of the limit.
	Bars []float64
	Line float64
	// Share is how much of the processors that a page can use was left by other programs, from 0 to 1.
	Share float64
}

// Rule is a timed rule in one state.
type Rule struct {
	Gauge *check.Gauge
	// Floor is what an empty page measures, in Unit, which is " ms" or "".
	Floor float64
	Unit  string
	Where api.Where
	// Message is as an Observation's.
	Message string
}

// Try measures once, and gives a reading for each rule that it found something to measure for. Where traced, it should give Own.
type Try func(traced bool) (map[string]Reading, error)

// Measure tries until every rule has a verdict, or a few times, and writes on their gauges. failed says that a rule did.
func Measure(rules map[string]Rule, try Try) (failed bool, _ error) {
	tries := map[string][]Reading{}
	defer func() {
		for name, readings := range tries {
			failed = rules[name].write(readings) || failed
		}
	}()
	for n := range mostTries {
		load := watchLoad()
		readings, err := try(n > 0) // tracing costs a little time, and a page within its limits needs none
		if err != nil {
			return false, err
		}
		share, settled := load.share(), true
		for name, reading := range readings {
			if rule := rules[name]; rule.Gauge.Wanted() {
				reading.Share = share
				tries[name] = append(tries[name], reading)
				_, decided := rule.decide(tries[name])
				settled = settled && decided
			}
		}
		if settled {
			break
		}
	}
	return false, nil
}

// decide gives the reading to report, and whether it is a verdict.
func (r Rule) decide(tries []Reading) (_ Reading, decided bool) {
	over := func(value float64) bool { return r.Gauge.Limit().Max != nil && value > *r.Gauge.Limit().Max }
	best := slices.MinFunc(tries, func(a, b Reading) int { return cmp.Compare(a.Wall, b.Wall) })
	quiet := 0
	for _, try := range tries {
		if try.Share >= quietShare && over(try.Wall*try.Share) && !over(r.Floor) {
			quiet++
		}
	}
	if !over(best.Wall) || quiet >= 2 {
		return best, true
	}
	if i := slices.IndexFunc(tries, func(try Reading) bool { return over(try.Own) }); i >= 0 {
		proven := tries[i]
		if proven.Share < quietShare {
			proven.Wall = proven.Own // the rest of its time may not be the page's doing
		}
		return proven, true
	}
	return best, false
}

func (r Rule) write(tries []Reading) (failed bool) {
	reading, decided := r.decide(tries)
	line := reading.Line
	if limit := r.Gauge.Limit().Max; line == 0 && limit != nil {
		line = *limit
	}
	draw := Chart(reading.Bars, line, "ms")
	floor := fmt.Sprintf("%.3g%s", r.Floor, r.Unit)
	if r.Floor >= 100 {
		floor = fmt.Sprintf("%.0f%s", r.Floor, r.Unit)
	}
	if !decided {
		r.Gauge.Undecided(api.Reason{Code: api.Unsteady, Message: fmt.Sprintf(
			"The machine is too busy or too slow to tell: the page measured %.0f%s at best and an empty page %s, "+
				"while other programs took %.0f%% of the processors. Try again when it is quieter.",
			reading.Wall, r.Unit, floor, 100*(1-reading.Share))}, draw)
		return false
	}
	r.Gauge.Observe(check.Observation{
		Value: math.Ceil(reading.Wall*10) / 10, Examined: len(reading.Bars), Where: r.Where, Evidence: draw,
		Message: r.Message + " (an empty page: " + floor + ")",
	})
	return !check.Holds(r.Gauge.Limit(), reading.Wall)
}
