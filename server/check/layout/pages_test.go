package layout_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func run(t *testing.T, html string, request api.LayoutRequest) *api.Result {
	t.Helper()
	request.Source.HTML = `<!doctype html><style>body { margin: 8px; font: 16px sans-serif } p { margin: 4px 0 }
		.box { width: 70px; white-space: nowrap; overflow: hidden } .over { display: grid } .over > * { grid-area: 1/1 }</style>` + html
	if request.View.Width == 0 {
		request.View.Width, request.View.Height = 300, 500
	}
	result, err := client.New(servertest.URL(t)).Layout(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expectOffenders(t *testing.T, result *api.Result, rule string, want ...string) {
	t.Helper()
	reading := checktest.Reading(t, result, rule)
	var got []string
	for _, item := range reading.Items {
		got = append(got, item.Where.Selector)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s lists %q, want %q", rule, got, want)
		for _, item := range reading.Items {
			t.Log(item.Message)
		}
	}
}

func TestClippedText(t *testing.T) {
	result := run(t, `<p id=wide class=box>Quarterly revenue</p>
		<p id=tall style="width: 90px; height: 18px; overflow: hidden">Whole lines are lost</p>
		<p id=tails style="height: 12px; overflow: clip">gypsy jig</p>
		<div class=box><b id=nested>Quarterly revenue</b></div>
		<p id=flex class=box style="display: flex; text-overflow: ellipsis">No ellipsis is drawn</p>
		<svg width=60 height=20><text id=label y=15>Axis of the chart</text></svg>
		<p id=left style="margin-left: -30px">Past the page's start</p>

		<p class=box style="overflow: auto">Scrolls to the rest</p>
		<div style="height: 26px; overflow: hidden"><div style="height: 100%; overflow: auto">Scrolls<br>inside a<br>clipping box</div></div>
		<p style="width: 90px; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 1; overflow: hidden">Clamped to one line</p>
		<p class=box style="mask: linear-gradient(90deg, #000, #0000)">Fades at its end</p>
		<div class=box style="height: 20px"><span style="position: absolute">Escapes a box that is not positioned</span></div>
		<p style="line-height: .9; overflow: hidden">TIGHT CAPITALS</p>
		<p class=box style="white-space: pre">Spaces              </p>
		<div class=box style="display: flex"><p style="min-width: 70px">Slide 1</p><p>Slide 2</p></div>
		<p style="position: absolute; width: 1px; height: 1px; overflow: hidden">For screen readers</p>
		<div class=over><p class=box>Cut, and covered</p><p style="background: #fff; z-index: 1"></p></div>
		<p style="position: absolute; top: 488px">On the fold</p><p style="position: absolute; top: 900px">Below it</p>`, api.LayoutRequest{})
	expectOffenders(t, result, "clipped-text", "#wide", "#tall", "#tails", "#nested", "#flex", "#label", "#left")
	expectOffenders(t, result, "overlapping-text")
	checktest.Expect(t, result, api.Fail, checktest.Fails("clipped-text", 7, 0.1))
}

func TestCoveredText(t *testing.T) {
	const red = `<style>.at { position: relative } .red, #pseudo::after { position: absolute; inset: 0 auto 0 0; width: 30px; background: red }
		#pseudo::after { content: "" } .card { background: #eee; position: absolute; inset: 0 } .deck { height: 24px; width: 100px; position: relative }</style>`
	result := run(t, red+`<div class=at><p id=part>Partly covered</p><i class=red></i></div>
		<div class=at><p id=whole>All</p><i id=lid class=red style="pointer-events: none"></i></div>
		<p id=pseudo class=at>Under its own badge</p>
		<p id=pulled>Pulled over</p><div style="position: relative; margin-top: -14px; height: 20px; background: #eee"></div>
		<div class=at><p id=pictured>Under a picture</p><canvas class=red style="height: 18px"></canvas></div>
		<svg height=20><text id=label y=15>Label</text><rect width=30 height=20 /></svg>

		<div class=at><i class=red></i><p class=at>Over its underlay</p></div>
		<div class=at><p>Under a veil</p><i class=red style="opacity: .5"></i></div>
		<div class=at><p>Under a menu</p><ul class=red role=menu style="margin: 0"></ul></div>
		<div class=at><p>Under a named one</p><i class="red dropdown-list"></i></div>
		<div class=at><p>Under a loading screen</p><i class=red style="width: 100%"></i></div>
		<div class=deck style="margin-bottom: 30px"><p class=card style="right: 40px">Back</p><p class=card style="right: 38px">Front</p></div>
		<div class=at><p>Passed by for ever</p><i class=red style="animation: pass .3s infinite"></i></div><style>@keyframes pass { to { left: 200px } }</style>
		<div class=at><p>Uncovered soon</p><i id=soon class=red></i></div><script>setTimeout(() => soon.remove(), 900)</script>
		<div class=at><button onclick="list.hidden = false">Open</button><p>Under what opens</p><i id=list hidden class=red style="top: 24px"></i></div>
		<div class=at style="margin-top: 600px"><p id=far>Far down</p><i class=red></i></div>`, api.LayoutRequest{})
	expectOffenders(t, result, "covered-text", "#part", "#whole", "#pseudo", "#pulled", "#pictured", "#label", "#far")
	if message := checktest.Reading(t, result, "covered-text").Items[1].Message; !strings.Contains(message, "“All” is covered by #lid") {
		t.Error(message)
	}
}

func TestAFixedHeaderCoversOnlyWhatCannotScrollFromUnderIt(t *testing.T) {
	result := run(t, `<div style="position: fixed; inset: 0 0 auto; height: 30px; background: #eee"></div>
		<div style="position: fixed; inset: auto 0 0; height: 30px; background: #eee"></div><p id=first>First</p>`+strings.Repeat(`<p>Line</p>`, 20),
		api.LayoutRequest{Scene: api.Scene{View: api.View{Width: 200, Height: 200}}})
	expectOffenders(t, result, "covered-text", "#first")
}

func TestAGradientMayFillTheMargin(t *testing.T) {
	const ground = `<div style="position: fixed; inset: 0; background: radial-gradient(#f80, #04f)"></div>`
	request := api.LayoutRequest{Scene: api.Scene{View: api.View{Width: 200, Height: 200}}, MarginPercent: 10}
	for left, want := range map[string]checktest.Want{"30": checktest.Passes("safe-area", 15, 0.01), "10": checktest.Fails("safe-area", 5, 0.01)} {
		result := run(t, ground+`<div style="position: fixed; inset: 60px 60px 60px `+left+`px; background: #fff"></div>`, request)
		checktest.ExpectReadings(t, result, want)
	}
}

func TestEachSideHasItsOwnMargin(t *testing.T) {
	const box = `<div style="position: fixed; inset: 20px 40px 60px 80px; background: red"></div>` // 10, 20, 30 and 40% from the edges
	for margins, want := range map[api.Margins]checktest.Want{
		{Top: 9, Right: 19, Bottom: 29, Left: 39}: checktest.Passes("safe-area", 1, 0.01),
		{Top: 12}: checktest.Fails("safe-area", -2, 0.01), {Right: 23}: checktest.Fails("safe-area", -3, 0.01),
		{Bottom: 34}: checktest.Fails("safe-area", -4, 0.01), {Left: 45}: checktest.Fails("safe-area", -5, 0.01),
	} {
		checktest.ExpectReadings(t, run(t, box, api.LayoutRequest{Scene: api.Scene{View: api.View{Width: 200, Height: 200}}, Margins: margins}), want)
	}
}

func TestOverlappingText(t *testing.T) {
	result := run(t, `<style>#badge { position: relative } #badge::after { content: "Newest"; position: absolute; left: 0 }</style>
		<div class=over><p>Quarterly revenue</p><p id=second style="margin-left: 90px">Region</p></div>
		<p id=badge>Messages</p><p id=lines style="width: 90px; line-height: 5px; margin: 20px 0">Lines set too close</p>

		<p style="font-size: 30px; line-height: .9"><b>Tight gypsy</b><br><i>Headline</i></p><p><b>Touch</b><i>ing</i></p>
		<div class=over><p>Under a panel</p><p style="background: #fff; z-index: 1">Panel's words</p></div>
		<div class=over><p>Front words</p><p style="rotate: y 180deg; backface-visibility: hidden">Back words</p></div>
		<div class=over><p>Extruded</p><p style="translate: 2px 2px">Extruded</p></div>
		<div class=over><p style="opacity: .1; font-size: 40px">DRAFT</p><p>Over a watermark</p></div>`, api.LayoutRequest{})
	expectOffenders(t, result, "overlapping-text", "#second", "#badge::after", "#lines")
	checktest.Expect(t, result, api.Fail)
}

func TestTextSizeIsAsDrawn(t *testing.T) {
	result := run(t, `<p id=zoomed style="zoom: .5">Zoomed</p><p id=flat style="transform: scaleY(.25)">Flattened</p>
		<svg width=100 height=20 viewBox="0 0 400 80"><text id=svg y=60 font-size=24>In a view box</text></svg>
		<div style="perspective: 100px"><p id=far style="translate: 0 0 -300px">Far away</p></div>
		<iframe style="scale: .3" srcdoc="<p id=in>Framed"></iframe>
		<p style="font-size: 6px; scale: 2; transform-origin: 0">Scaled up</p><p style="width: 60px; rotate: 90deg">Turned</p>
		<p style="font-size: 6px; position: absolute; clip-path: inset(50%)">Hidden</p>`, api.LayoutRequest{})
	want := map[string]float64{"#zoomed": 8, "#flat": 4, "#svg": 6, "#far": 4, "iframe >>> #in": 4.8}
	items := checktest.Reading(t, result, "text-size").Items
	for _, item := range items {
		if off := *item.Measured - want[item.Where.Selector]; off < -0.2 || off > 0.2 {
			t.Errorf("%s: %s", item.Where.Selector, item.Message)
		}
	}
	if len(items) != len(want) {
		t.Errorf("%d texts are too small, want %d: %+v", len(items), len(want), items)
	}
}

func TestMovingText(t *testing.T) {
	result := run(t, `<style>@keyframes pass { to { translate: -50% } } @keyframes sway { 50% { translate: 40px } } @keyframes grow { from { scale: 0 } }
		@keyframes fade { to { opacity: 0 } } .box p { width: max-content }</style>
		<div class=box><p style="animation: pass .6s linear infinite">A ticker that never fits its box</p></div>
		<div class=box><p id=sways style="animation: sway .6s infinite">Sways</p></div>
		<p style="animation: grow .1s">Pops in</p>
		<div class=over><p style="animation: fade .3s infinite alternate">One slide</p><p style="animation: fade .3s infinite alternate-reverse">Another</p></div>`,
		api.LayoutRequest{Scene: api.Scene{View: api.View{Width: 160, Height: 140}}})
	expectOffenders(t, result, "clipped-text", "#sways")
	checktest.Expect(t, result, api.Fail, checktest.Passes("overlapping-text", 0, 0.1), checktest.Passes("text-size", 16, 0.01))
}

func TestInkRulesLookAtEveryFrame(t *testing.T) {
	result := run(t, `<style>@keyframes k { 25% { translate: 34px } 50% { translate: 0; opacity: 1 } 75% { opacity: 0 } }</style>
		<div style="position: fixed; inset: 40px; background: red; animation: k .4s linear infinite"></div>`,
		api.LayoutRequest{Scene: api.Scene{View: api.View{Width: 200, Height: 100}}, MarginPercent: 5})
	checktest.Expect(t, result, api.Fail,
		checktest.Fails("safe-area", 3, 0.01), checktest.Is("blank-frames", api.Fail), checktest.Is("clipped-text", api.NotApplicable))
}
