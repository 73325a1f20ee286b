package check

import (
	"math"
	"strconv"

	"github.com/vernier/vernier/client/api"
)

// Rule is one number that a check holds to a limit.
type Rule struct {
	Name  string
	About string
	Unit  string
	Limit api.Limit
	// Off, if set, is a sentence that says why the rule does not apply to this request.
	Off string
	// Review says that a value outside the limit is for a person to rule on: no_verdict with needs_review, never fail.
	Review bool
}

// AtLeast is a limit with a lower bound.
func AtLeast(low float64) api.Limit { return api.Limit{Min: &low} }

// AtMost is a limit with an upper bound.
func AtMost(high float64) api.Limit { return api.Limit{Max: &high} }

// Between is a limit with both bounds.
func Between(low, high float64) api.Limit { return api.Limit{Min: &low, Max: &high} }

// Holds says whether a value is within a limit.
func Holds(limit api.Limit, value float64) bool { return margin(limit, value) >= 0 }

// noise is the error of arithmetic that is forgiven at a bound, so that 210 px of 300 is within 70 vmin.
const noise = 1e-9

// margin is how far inside its limit a value is. The worst value has the least.
func margin(limit api.Limit, value float64) float64 {
	least := math.Inf(1)
	if limit.Min != nil {
		least = value - *limit.Min
	}
	if limit.Max != nil {
		least = min(least, *limit.Max-value)
	}
	return least + noise
}

// shown rounds a value to two decimals, or to as many more as keep two digits of it and its side of the limit.
func shown(limit api.Limit, value float64) float64 {
	for _, exact := range []*float64{limit.Min, limit.Max, new(0.0)} {
		if exact != nil && math.Abs(value-*exact) <= 2*noise && Holds(limit, *exact) == Holds(limit, value) {
			return *exact
		}
	}
	for decimals := 2; decimals <= 9; decimals++ {
		scale := math.Pow10(decimals)
		rounded := math.Round(value*scale) / scale
		within := margin(limit, rounded) >= noise // with nothing forgiven, as a reader would compare them
		if math.Abs(rounded)*scale >= 10 && within == Holds(limit, value) && !math.IsInf(rounded, 0) {
			return rounded
		}
	}
	return value
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// amount is a number with its unit. A count needs none.
func amount(value float64, unit string) string {
	switch unit {
	case "", "count", "ratio":
		return number(value)
	case "%", "percent":
		return number(value) + "%"
	}
	return number(value) + " " + unit
}

// limitClause ends a message.
var limitClause = api.LimitWording{
	AtMost: "the limit is %s", AtLeast: "it must be at least %s", Exactly: "it must be %s", Between: "it must be from %s to %s",
}.Describe
