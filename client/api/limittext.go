package api

import (
	"fmt"
	"strconv"
)

// LimitWording holds a fmt format for each shape of limit. Each %s takes a bound, with all its digits.
type LimitWording struct {
	AtLeast, AtMost, Exactly string
	// Between takes the lower bound and then the upper.
	Between string
	// Open is the text for a limit with no bound.
	Open string
}

// DescribeLimit gives a limit as "≥ 3", "≤ 4", "5" or "40 to 70", and an open one as "".
func DescribeLimit(l Limit) string {
	return LimitWording{AtLeast: "≥ %s", AtMost: "≤ %s", Exactly: "%s", Between: "%s to %s"}.Describe(l)
}

// Describe gives a limit in these words. It is no method of Limit, which Reading and RuleInfo embed.
func (w LimitWording) Describe(l Limit) string {
	exact := func(bound *float64) string { return strconv.FormatFloat(*bound, 'f', -1, 64) }
	switch {
	case l.Min == nil && l.Max == nil:
		return w.Open
	case l.Max == nil:
		return fmt.Sprintf(w.AtLeast, exact(l.Min))
	case l.Min == nil:
		return fmt.Sprintf(w.AtMost, exact(l.Max))
	case *l.Min == *l.Max:
		return fmt.Sprintf(w.Exactly, exact(l.Min))
	}
	return fmt.Sprintf(w.Between, exact(l.Min), exact(l.Max))
}
