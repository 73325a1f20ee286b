package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// describeReading gives the number, the limit, the place and the service's own words.
func describeReading(r api.Reading) string {
	var measured, limit, capped string
	if r.Measured != nil {
		measured = withUnit(numberAgainst(*r.Measured, r.Limit), r.Unit)
	}
	if text := api.DescribeLimit(r.Limit); text != "" {
		limit = "limit " + text
	}
	if r.Unexamined > 0 {
		capped = fmt.Sprintf("%d of %d not examined", r.Unexamined, r.Examined+r.Unexamined)
	}
	message := r.Message
	if r.Reason != nil {
		message = describeReason(r.Reason)
	}
	return join(": ", join(", ", measured, limit, describeWhere(r.Where), capped), message)
}

func describeItem(item api.Item, unit string) string {
	var measured, ignored string
	if item.Measured != nil {
		measured = withUnit(number(*item.Measured), unit)
	}
	if item.Ignored {
		ignored = "ignored"
	}
	return join(": ", join(", ", measured, describeWhere(item.Where), ignored), item.Message)
}

func describeReason(reason *api.Reason) string {
	return join(": ", string(reason.Code), reason.Message)
}

func describeWhere(w *api.Where) string {
	if w == nil {
		return ""
	}
	var parts []string
	if w.Stage != "" {
		parts = append(parts, "on "+w.Stage)
	}
	if w.State != "" {
		parts = append(parts, "in state "+w.State)
	}
	if w.AtMS != nil {
		parts = append(parts, "at "+number(*w.AtMS)+" ms")
	}
	if w.Selector != "" {
		parts = append(parts, "in "+w.Selector)
	}
	return strings.Join(parts, " ")
}

// remarks are the lines that follow any answer.
func remarks(notes, missing []string) []string {
	var lines []string
	for _, note := range notes {
		lines = append(lines, "note: "+note)
	}
	for _, path := range missing {
		if path != "favicon.ico" { // the browser asks for it, not the page
			lines = append(lines, "missing: "+path+" (not under --root, or hidden)")
		}
	}
	return lines
}

func missingFrom(loaded []api.Loaded) []string {
	var paths []string
	for _, file := range loaded {
		if file.Missing {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func number(value float64) string { return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64) }

// numberAgainst keeps every digit where rounding would bring a value onto a bound or across it.
func numberAgainst(value float64, l api.Limit) string {
	rounded := math.Round(value*100) / 100
	for _, bound := range []*float64{l.Min, l.Max} {
		if bound != nil && (value-*bound)*(rounded-*bound) <= 0 {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return number(value)
}

func withUnit(number, unit string) string {
	switch unit {
	case "%":
		return number + unit
	case "count":
		return number
	}
	return join(" ", number, unit)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// join leaves out empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
