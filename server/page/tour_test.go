package page_test

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

// marks gives a row or a column of 20 px boxes, of which the nth is rgb(n, 0, 200).
func marks(count int, direction string) string {
	var boxes strings.Builder
	for n := range count {
		fmt.Fprintf(&boxes, `<div style='flex: none; width: 20px; height: 20px; background: rgb(%d 0 200)'></div>`, n)
	}
	return `<div style='display: flex; width: max-content; flex-direction: ` + direction + `'>` + boxes.String() + `</div>`
}

// toured gives how many different marks showed at the stops of a tour.
func toured(o *opened) (shown, cut int) {
	seen := map[color.NRGBA]bool{}
	cut, err := o.Tour(o.ctx, func() (bool, error) {
		picture := o.picture()
		for y := 0; y < picture.Rect.Dy(); y += 4 {
			for x := 0; x < picture.Rect.Dx(); x += 4 {
				if c := picture.NRGBAAt(x, y); c.G == 0 && c.B == 200 {
					seen[c] = true
				}
			}
		}
		return true, nil
	})
	o.must(err)
	return len(seen), cut
}

func TestATourShowsAllThatAReaderCanScrollTo(t *testing.T) {
	const bar, box = `<div style="position: fixed; inset: 0 0 auto; height: 40px; background: black"></div>`, `<div id="box" style="height: 90px; width: 150px; `
	const snaps = `<style>#box { scroll-snap-type: y mandatory } #box * { scroll-snap-align: end }</style>`
	column, row := marks(40, "column"), marks(40, "row")
	for name, c := range map[string]struct {
		html string
		view api.View
		want int
	}{
		"under a fixed bar":       {html: bar + gap(40) + column, want: 40},
		"sideways, right to left": {html: `<html dir="rtl">` + row, want: 40},
		"a scroller far down":     {html: bar + gap(900) + box + `overflow: auto">` + column + `</div>` + gap(900), want: 40},
		"one that runs upward":    {html: box + `overflow: auto; display: flex; flex-direction: column-reverse">` + column + `</div>`, want: 40},
		"one within another":      {html: box + `overflow: auto">` + gap(300) + `<div dir="rtl" style="overflow: auto">` + row + `</div></div>`, want: 40},
		"one that snaps":          {html: snaps + box + `overflow: auto">` + column, want: 40},
		"a frame":                 {html: gap(500) + `<iframe srcdoc="` + column + `"></iframe>`, want: 40},
		"not yet laid out":        {html: gap(2000) + `<div style="content-visibility: auto">` + column + `</div>`, want: 40},
		"in a whole page":         {html: gap(400) + box + `overflow: auto">` + column + `</div>`, view: api.View{FullPage: true}, want: 40},
		"the canvas's element":    {html: gap(400) + box + `overflow: auto">` + column + `</div>`, view: api.View{Selector: "#box"}, want: 40},
		"nothing that is clipped": {html: box + `overflow: hidden">` + column + `</div>` + gap(400), want: 5},
	} {
		t.Run(name, func(t *testing.T) {
			o := site{html: inFlow + c.html, scene: api.Scene{View: c.view}}.open(t)
			if shown, cut := toured(o); shown != c.want || cut != 0 {
				t.Errorf("%d marks showed, want %d; %d scrollers were cut", shown, c.want, cut)
			}
		})
	}
}

func TestATourLeavesAnEndlessFeedAndScrollsBack(t *testing.T) {
	o := site{html: inFlow + `<div id="feed" style="height: 400px"></div>
		<script>onscroll = () => { if (scrollY + 300 > feed.offsetHeight) feed.style.height = feed.offsetHeight + 200 + "px" }</script>`}.open(t)
	cut, err := o.Tour(o.ctx, func() (bool, error) { return true, nil })
	if o.must(err); cut != 1 {
		t.Errorf("%d scrollers were cut, want 1", cut)
	}
	o.wantValue(`scrollY`, "0")
	o.wantValue(`feed.offsetHeight < 7000`, "true")
}
