package oracle

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"

	"github.com/vernier/vernier/client/api"
)

// Every length is even, so that edges fall on whole pixels at scale 1.5.
const styles = `<style>
* { box-sizing: border-box } body { margin: 0; font: 14px/20px "Liberation Sans" } p { margin: 0 }
#column { width: 280px; margin-inline: 20px; padding: 10px; background: rgb(0 90 200 / .2) }
#card { height: 120px; padding: 10px; border: 2px solid #246; background: #fe8 }
.row { height: 60px; padding: 10px; border-bottom: 2px solid #579 } .advert { width: 60px; background: #f0f }
#switch { position: absolute; top: 100px; left: 160px; width: 80px; height: 40px; background: #aaa }
#switch:hover { background: #0c0 } .on #switch { border: 6px solid #c00 }
</style>`

func rows(count int) (text string) {
	for i := range count {
		text += fmt.Sprintf(`<p class="row" style="color: hsl(%d 80%% 30%%)">Row %d: the quick brown fox</p>`, i*47, i+1)
	}
	return text
}

// column is taller than the viewport, and holds a card that is not.
func column() string {
	// Text that Chrome puts on a layer of its own loses its outermost pixels at scale 1.5, unless the layer holds more.
	const bar = `<span style="display: inline-block; vertical-align: top; width: 100%; height: 20px; background: #579"></span>`
	return `<div id="column">` + bar + rows(5) + `<div id="card">A card<p class="advert">advert</p></div>` + rows(4) + bar + `</div>`
}

func servePage(w http.ResponseWriter, r *http.Request) {
	c, content := r.URL.Query(), column()
	start := fmt.Sprintf(`<!doctype html><html dir="%s"><meta charset="utf-8">%s`, c.Get("direction"), styles)
	if c.Get("shadow") == "yes" {
		content = `<div><template shadowrootmode="open">` + styles + content + `</template></div>`
	}
	if c.Get("scroller") == "yes" {
		content = `<div style="overflow: auto; width: 260px; height: 180px">` + content + `</div>`
	}
	if c.Get("frame") != "none" {
		content = fmt.Sprintf(`<iframe style="display: block; border: 0; width: 340px; height: 220px" %s srcdoc="%s"></iframe>`,
			map[string]string{"foreign": `sandbox="allow-scripts"`}[c.Get("frame")], html.EscapeString(start+content))
	}
	pinned := map[string]string{
		"sticky": `<header style="position: sticky; top: 0; height: 40px; background: #d33">Sticky</header>`,
		"fixed":  `<footer style="position: fixed; inset: auto 0 0; height: 40px; background: #3d3">Fixed</footer>`,
	}[c.Get("pinned")]
	_, _ = fmt.Fprint(w, start, pinned, `<div id="switch"></div><div style="width: `, cmp.Or(c.Get("rows"), "560px"), `">`, rows(7), `</div>`, content, rows(7),
		`<script>onclick = onkeydown = () => document.body.classList.add("on")</script>`)
}

func (c combination) showsElement() bool { return c["canvas"] == "card" || c["canvas"] == "column" }

func (c combination) scene(origin string) api.Scene {
	query := url.Values{}
	for feature, value := range c {
		query.Set(feature, value)
	}
	s := api.Scene{Source: api.Source{URL: origin + "/?" + query.Encode()}}
	s.View = api.View{Width: 400, Height: 300, Background: c["background"], Compositor: c["compositor"], Clock: c["clock"], FullPage: c["canvas"] == "page"}
	s.View.Scale, _ = strconv.ParseFloat(c["scale"], 64)
	if c.showsElement() {
		s.View.Selector = "#" + c["canvas"]
	}
	if c["hide"] == "yes" {
		s.View.Hide = []string{".advert"}
	}
	onSwitch := &api.Target{Selector: "#switch"}
	away := api.Step{Hover: onSwitch}
	if c["scroll"] != "top" { // or the switch's hover would end at a time of the browser's choosing
		away.Hover = &api.Target{Selector: ".row"}
	}
	s.Steps = map[string][]api.Step{
		"click": {{Click: onSwitch}, away}, "hover": {{Hover: onSwitch}, away}, "key": {{Press: "a"}}, "resize": {{Resize: &api.Size{Width: 440, Height: 260}}},
	}[c["step"]]
	if to, scrolls := map[string]string{"middle": "380", "end": "9999"}[c["scroll"]]; scrolls {
		s.Steps = append(s.Steps, api.Step{Eval: "scrollTo(0, " + to + ")"})
	}
	return s
}
