package smoke

import (
	"cmp"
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
	flat, percent := flatness(seen.picture)
	sheet.Rule("painted").Observe(check.Observation{
		Value: 100 - percent, Where: where, Evidence: seen.evidence(nil),
		Message: check.Amount + " of the pixels are unlike the commonest colour, " + css(flat),
	})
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
		entry := failed.URL + ": " + cmp.Or(failed.Error, fmt.Sprint("status ", failed.Status))
		requests, addresses[entry] = append(requests, entry), failed.URL
	}
	count := func(rule, what string, entries []string) {
		items := distinct(entries, func(entry string) bool { return ignored.match(entry, addresses[entry]) })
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
	count("errors", "Uncaught errors", journal.Errors)
	count("console-errors", "Errors on the console", journal.ConsoleErrors)
	count("failed-requests", "Failed requests", requests)
}

// distinct lists each entry once, or an error in every frame would count as the machine's speed.
func distinct(entries []string, isIgnored func(string) bool) (items []api.Item) {
	times := map[string]int{}
	for _, entry := range entries {
		times[entry]++
		if times[entry] == 1 {
			items = append(items, api.Item{Message: entry, Ignored: isIgnored(entry)})
		}
	}
	for i, item := range items {
		if n := times[item.Message]; n > 1 {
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
