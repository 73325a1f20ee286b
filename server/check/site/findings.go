package site

import (
	"fmt"
	"image"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
)

// Finding is an offender on a page.
func Finding(page *Page, selector, format string, args ...any) api.Item {
	return api.Item{Message: fmt.Sprintf(format, args...), Where: &api.Where{Stage: page.Path, Selector: selector}}
}

// Remark is a finding that is listed and not counted.
func Remark(page *Page, selector, format string, args ...any) api.Item {
	item := Finding(page, selector, format, args...)
	item.Ignored = true
	return item
}

// Card draws the first offenders as text, since a fault in a page's head has no place on the screen.
func Card(items []api.Item) check.Drawing {
	const most, width = 12, 720
	return func() *image.NRGBA {
		var lines []string
		for _, item := range items {
			switch {
			case item.Ignored:
			case item.Where == nil:
				lines = append(lines, fmt.Sprintf("%.300s", item.Message))
			default:
				lines = append(lines, fmt.Sprintf("%.100s  %.300s", unescaped(item.Where.Stage), item.Message))
			}
		}
		if len(lines) == 0 {
			return nil
		}
		if len(lines) > most {
			lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
		}
		bar := image.NewNRGBA(image.Rect(0, 0, width, 6))
		picture.Fill(bar, bar.Rect, picture.Fault)
		return picture.Caption(bar, strings.Join(lines, "\n"))
	}
}

// LeaveOpen tells rules what the crawl left out. If it did not see the whole site, those that do not fail lose their verdict.
func (s *Site) LeaveOpen(sheet *check.Sheet, rules ...string) {
	for _, rule := range rules {
		gauge := sheet.Rule(rule)
		gauge.Omit(check.Gap{Count: s.Unasked, What: "address(es) that robots.txt opens to Google and not to Vernier"})
		if s.Unfinished != nil {
			gauge.Omit(check.Gap{Count: s.LeftOut, What: "page(s) past max_pages"})
			gauge.Undecided(*s.Unfinished, nil)
		}
	}
}
