package page_test

import (
	"fmt"
	"image/color"
	"testing"
)

// In each transition a red square goes from x = 0 to x = 300 in 3 s.
const transitionStyles = `<style>@view-transition { navigation: auto } #s { view-transition-name: s }
::view-transition-group(*) { animation-duration: 3s; animation-timing-function: linear }</style><div id="s"></div>`

func TestViewTransitionsKeepPageTime(t *testing.T) {
	const move = `s.style.left = "300px"`
	for name, c := range map[string]struct {
		onClick string
		startMS int
	}{
		"in one document": {onClick: `document.startViewTransition(() => ` + move + `)`},
		"with options":    {onClick: `document.startViewTransition({update: () => ` + move + `, types: ["a"]})`},
		"after a fetch":   {onClick: `document.startViewTransition(async () => { await fetch("next.html"); ` + move + ` })`},
		"from a timer":    {onClick: `setTimeout(() => document.startViewTransition(() => ` + move + `), 200)`, startMS: 200},
		"with a slow update": {onClick: `document.startViewTransition(async () => { await new Promise(done => setTimeout(done, 200)); ` +
			move + ` })`, startMS: 200},
		"after one cut short": {onClick: `document.startViewTransition().ready.catch(() => {}); document.startViewTransition(() => ` + move + `)`},
		"across documents":    {onClick: `location = "next.html"`},
		"across, later":       {onClick: `setTimeout(() => location.replace("next.html"), 200)`, startMS: 200},
	} {
		t.Run(name, func(t *testing.T) {
			s := site{html: transitionStyles + `<script>onclick = () => { ` + c.onClick + ` }</script>`}
			s.files = map[string]string{"next.html": prelude + transitionStyles + `<script>` + move + `</script>`}
			s.scene.Steps = steps(t, `[{"click": {"x": 200, "y": 100}}]`)
			o := s.open(t)
			for _, ms := range []int{100, 1000, 3500} {
				o.must(o.Seek(o.ctx, float64(ms)))
				picture, x := o.picture(), min(300, max(0, ms-c.startMS)/10)
				got := fmt.Sprint(picture.NRGBAAt(x+1, 10), picture.NRGBAAt(x+18, 10), picture.NRGBAAt(x+21, 10))
				if red := (color.NRGBA{255, 0, 0, 255}); got != fmt.Sprint(red, red, white) {
					t.Errorf("at %d ms the square is not at x = %d: %s", ms, x, got)
				}
			}
			if facts := o.facts(); len(facts.Errors) > 0 || o.notes() != "" {
				t.Errorf("errors %q, notes %q", facts.Errors, o.notes())
			}
		})
	}
}
