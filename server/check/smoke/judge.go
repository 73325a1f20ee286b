package smoke

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
)

const (
	// sameLevels is how far apart two pixels of one colour may be: dithering moves them, and nobody sees it.
	sameLevels = 2
	shownSide  = 960 // px
)

func judge(seen facts, ignored patterns, sheet *check.Sheet) {
	if seen.journal != nil {
		judgeJournal(seen, ignored, sheet)
	}
	if seen.document == nil {
		return
	}
	where := api.Where{AtMS: &seen.atMS}
	judgePainted(seen, sheet.Rule("painted"))
	if seen.brokenMedia != nil {
		judgeMedia(seen, ignored, sheet.Rule("broken-media"))
	}
	if at := seen.journal.Scroll; !seen.scrolledOnPurpose {
		sheet.Rule("scroll").Observe(check.Observation{
			Value: max(math.Abs(at.X), math.Abs(at.Y)), Where: where, Evidence: seen.evidence(nil),
			Message: fmt.Sprintf("The document has scrolled %s by itself, to %g,%g", check.Amount, at.X, at.Y),
		})
	}
	overflow := check.Observation{
		Value: seen.document.Overflow, Where: where, Evidence: seen.evidence(seen.document.Widest),
		Message: "The document is " + check.Amount + " wider than the viewport",
	}
	if widest := seen.document.Widest; widest != nil {
		overflow.Where.Selector = widest.Selector
	}
	sheet.Rule("overflow").Observe(overflow)
	for _, s := range seen.slabs {
		sheet.Rule("slab").Observe(check.Observation{
			Value: s.percent, Where: api.Where{AtMS: &seen.atMS, Selector: s.Selector}, Itemize: true, Box: &s.Box,
			Message: check.Amount + " of the canvas is one colour, " + css(s.color), Evidence: seen.evidence(&s.element),
		})
	}
}

// judgePainted measures a page that shows little but a few words, as "Not found" does, by the lines of those words.
func judgePainted(seen facts, rule *check.Gauge) {
	flat, percent := flatness(seen.picture)
	painted := check.Observation{
		Value: 100 - percent, Where: api.Where{AtMS: &seen.atMS}, Evidence: seen.evidence(nil),
		Message: check.Amount + " of the pixels are unlike the commonest colour, " + css(flat),
	}
	if !check.Holds(rule.Limit(), painted.Value) && !seen.ownPaintedLimit {
		for _, line := range seen.document.Words {
			part := measure.Crop(seen.picture, seen.canvas.Snap(line))
			if unlike := measure.Unlike(part, flat, sameLevels); unlike > painted.Value {
				painted.Value, painted.Message = unlike, "The page shows little but words, and "+check.Amount+" of a line of them is unlike "+css(flat)
			}
		}
	}
	rule.Observe(painted)
}

func judgeMedia(seen facts, ignored patterns, rule *check.Gauge) {
	tally := check.Tally{Examined: 1, Message: "Images and videos that do not decode: " + check.Amount, Evidence: seen.evidence(nil)}
	listed := map[string]bool{}
	for _, medium := range *seen.brokenMedia {
		if !listed[medium.URL] {
			message := fmt.Sprintf("%.200s %s.", medium.URL, medium.Fault)
			tally.Items = append(tally.Items, api.Item{Message: message, Where: &api.Where{Selector: medium.Selector}, Ignored: ignored.match(message, medium.URL)})
		}
		listed[medium.URL] = true
	}
	tally.Examined = max(1, len(tally.Items))
	rule.Count(tally)
	rule.Advise("A development server answers for a file that it lacks with its index page.")
}

func judgeJournal(seen facts, ignored patterns, sheet *check.Sheet) {
	journal := seen.journal
	if journal.Status != 0 {
		sheet.Rule("status").Observe(check.Observation{
			Value: float64(journal.Status), Message: "The page answered with status " + check.Amount, Evidence: seen.evidence(nil),
		})
	}
	var requests []string
	addresses := map[string]string{}
	for _, failed := range journal.FailedRequests {
		entry := failed.String()
		requests, addresses[entry] = append(requests, entry), failed.URL
	}
	count := func(rule, list, what string, entries []string) {
		unlisted := journal.UnlistedOf(list)
		if unlisted.Overflowed {
			sheet.Rule(rule).Undecided(api.Reason{
				Code: api.Unsupported, Message: what + ": there were too many different ones to keep, so a later one may be missing. Fix those that are ignored.",
			}, nil)
		}
		items := distinct(entries, unlisted.Repeats, func(entry string) bool { return ignored.match(entry, addresses[entry]) })
		for i, item := range items {
			entry, _, _ := strings.Cut(item.Message, " (")
			if selector := seen.askers[addresses[entry]]; selector != "" {
				items[i].Where = &api.Where{Selector: selector}
			}
		}
		message := what + ": " + check.Amount
		for _, item := range items {
			if !item.Ignored {
				line, _, _ := strings.Cut(item.Message, "\n")
				message += fmt.Sprintf(", the first being “%.200s”", line)
				break
			}
		}
		sheet.Rule(rule).Count(check.Tally{Examined: max(1, len(items)), Items: items, Message: message, Evidence: seen.evidence(nil)})
	}
	count("errors", "errors", "Uncaught errors", journal.Errors)
	count("console-errors", "console_errors", "Errors on the console", journal.ConsoleErrors)
	count("failed-requests", "failed_requests", "Failed requests", requests)
}

// distinct lists each entry once, or an error in every frame would count as the machine's speed.
func distinct(entries []string, unlisted map[string]int, isIgnored func(string) bool) (items []api.Item) {
	times := map[string]int{}
	for _, entry := range entries {
		times[entry]++
		if times[entry] == 1 {
			items = append(items, api.Item{Message: entry, Ignored: isIgnored(entry)})
		}
	}
	for i, item := range items {
		if n := times[item.Message] + unlisted[item.Message]; n > 1 {
			items[i].Message += fmt.Sprintf(" (%d times)", n)
		}
	}
	return items
}

// flatness gives the commonest colour, and the percent of pixels that are like it.
func flatness(p *image.NRGBA) (color.NRGBA, float64) {
	dominant, _ := measure.Dominant(p)
	return dominant, 100 - measure.Unlike(p, dominant, sameLevels)
}

func css(c color.NRGBA) string { return fmt.Sprintf("rgb(%d %d %d)", c.R, c.G, c.B) }

// evidence draws the page, with the culprit outlined if there is one.
func (f facts) evidence(culprit *element) check.Drawing {
	if f.picture == nil {
		return nil
	}
	return func() *image.NRGBA {
		small, factor := picture.Fit(f.picture, shownSide, shownSide)
		shown := picture.OnChecker(small)
		if culprit != nil {
			picture.Outline(shown, picture.Scaled(f.canvas.Snap(culprit.Box), factor).Intersect(shown.Rect), picture.Fault)
		}
		return shown
	}
}
