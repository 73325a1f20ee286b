// Package ratchet compares two sets of options for one check, and says in what ways the later asks less.
// It knows no check and no option by name: each option declares its direction in a tag on its field in package api.
package ratchet

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/canonical"
)

// Loosenings describes each way in which the options after ask less of a check than those before. A change that cannot be
// shown to ask at least as much counts, since the options that a service knows have no end. The default limits are by
// rule, and empty if no service has told them.
func Loosenings(check string, before, after map[string]any, defaultLimits map[string]api.Limit) []string {
	c := comparison{defaultLimits: defaultLimits}
	c.compareFields("", declarationsFor(check), before, after)
	return c.found
}

type comparison struct {
	defaultLimits map[string]api.Limit
	found         []string
}

func (c *comparison) say(format string, args ...any) {
	c.found = append(c.found, fmt.Sprintf(format, args...))
}

func (c *comparison) compareFields(prefix string, declared declarations, before, after object) {
	for _, key := range changedKeys(before, after) {
		c.compare(prefix+key, declared[key], before[key], after[key])
	}
}

// compare takes two values that differ. Nil stands for an option that is not set.
func (c *comparison) compare(path string, d declaration, before, after any) {
	was, _ := before.(object)
	is, _ := after.(object)
	switch {
	case d.direction == fields:
		c.compareFields(path+".", d.members, was, is)
	case d.direction == demands:
		for _, key := range changedKeys(was, is) {
			c.compare(path+"."+key, demandOf(key, was[key], is[key]), was[key], is[key])
		}
	case d.direction == limits:
		for _, rule := range changedKeys(was, is) {
			c.compareBounds(rule, was[rule], is[rule], c.defaultLimits[rule], len(c.defaultLimits) > 0)
		}
	case d.direction == items:
		c.compareItems(path, d.members, before, after)
	case d.direction == shorter:
		for _, entry := range entriesOnlyIn(after, before) {
			c.say("%s gained %s", path, show(entry))
		}
	case (d.direction == replaces || d.direction == picks) && before != nil && after != nil:
		for _, entry := range entriesOnlyIn(before, after) {
			c.say("%s lost %s", path, show(entry))
		}
	case d.allows(before, after):
	case before == nil:
		c.say("%s was set to %s", path, show(after))
	case after == nil:
		c.say("%s was taken out", path)
	default:
		c.say("%s changed from %s to %s", path, show(before), show(after))
	}
}

// demandOf declares a member of an object of demands. One whose name says that it is a bound may also move inward.
func demandOf(name string, before, after any) declaration {
	switch {
	case asNumber(before) == nil || asNumber(after) == nil:
	case strings.HasPrefix(name, "min_") && *asNumber(after) != 0: // 0 can stand for no bound
		return declaration{direction: higher}
	case strings.HasPrefix(name, "max_") && *asNumber(after) != 0:
		return declaration{direction: lower}
	}
	return declaration{direction: set}
}

// allows reports whether a change of the option as a whole asks at least as much.
func (d declaration) allows(before, after any) bool {
	switch d.direction {
	case free:
		return true
	case set:
		return before == nil
	case unset, picks:
		return after == nil
	case keep:
		return before != d.value
	case avoid:
		return after != d.value
	case to:
		return after == d.value
	case higher:
		return d.numberIn(after) >= d.numberIn(before)
	case lower:
		return d.numberIn(after) <= d.numberIn(before)
	case longer:
		return len(entriesOnlyIn(before, after)) == 0
	}
	return false
}

func (d declaration) numberIn(value any) float64 { return *cmp.Or(asNumber(value), &d.fallback) }

// compareBounds takes two objects with a min and a max. A bound that one of them leaves out is that of the defaults.
func (c *comparison) compareBounds(name string, before, after any, defaults api.Limit, defaultsKnown bool) {
	was, _ := before.(object)
	is, _ := after.(object)
	for _, side := range []struct {
		name     string
		standard *float64
		outward  float64
	}{{"min", defaults.Min, -1}, {"max", defaults.Max, 1}} {
		old, now := cmp.Or(asNumber(was[side.name]), side.standard), cmp.Or(asNumber(is[side.name]), side.standard)
		switch {
		case old != nil && now == nil:
			c.say("the %s of %s, %s, was taken out", side.name, name, canonical.Number(*old))
		case old != nil && (*now-*old)*side.outward > 0:
			c.sayMoved(side.name, name, *old, *now)
		case old == nil && now != nil && !defaultsKnown:
			c.say("the %s of %s was set to %s, and no gate has told its default", side.name, name, canonical.Number(*now))
		}
	}
}

func (c *comparison) sayMoved(number, of string, from, to float64) {
	c.say("the %s of %s went from %s to %s", number, of, canonical.Number(from), canonical.Number(to))
}

// compareItems pairs each item with the one that differs only in its bounds, and in numbers that have a direction.
func (c *comparison) compareItems(path string, declared declarations, before, after any) {
	identity := func(item object) object {
		rest := object{}
		for key, value := range item {
			if !slices.Contains([]direction{bound, higher, lower, free}, declared[key].direction) {
				rest[key] = value
			}
		}
		return rest
	}
	later, _ := after.([]any)
	for _, item := range entriesOnlyIn(before, after) {
		was, _ := item.(object)
		at := slices.IndexFunc(later, func(other any) bool {
			is, _ := other.(object)
			return reflect.DeepEqual(identity(was), identity(is))
		})
		if at < 0 {
			c.say("%s lost or changed %s", path, show(item))
			continue
		}
		is, _ := later[at].(object)
		name := fmt.Sprint(was["name"])
		c.compareBounds(name, was, is, api.Limit{}, true)
		if was["min"] == nil && was["max"] == nil && (is["min"] != nil || is["max"] != nil) { // the service chose its bounds
			c.say("%s had no bounds of its own, and was given some", name)
		}
		for _, key := range slices.Sorted(maps.Keys(declared)) {
			if d := declared[key]; (d.direction == higher || d.direction == lower) && !d.allows(was[key], is[key]) {
				c.sayMoved(key, name, d.numberIn(was[key]), d.numberIn(is[key]))
			}
		}
	}
}
