package contrast_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func run(t testing.TB, html string, request api.ContrastRequest) *api.Result {
	t.Helper()
	request.Source.HTML = `<!doctype html><style>body { margin: 8px; font: 14px sans-serif } p { margin: 4px 0 }</style>` + html
	result, err := client.New(servertest.URL(t)).Contrast(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var onWhite = []api.Theme{{Name: "white"}}

// exempt stands for a text that is listed and not judged.
const exempt = -1

// expectRatios sets limits that no text can meet, so that each is listed, and wants exactly these.
func expectRatios(t *testing.T, html string, request api.ContrastRequest, want map[string]float64) {
	t.Helper()
	request.Themes, request.Limits = onWhite, map[string]api.Limit{"text": {Min: new(22.0)}, "large-text": {Min: new(22.0)}}
	result := run(t, html, request)
	checktest.Expect(t, result, api.Fail)
	for _, reading := range result.Readings {
		for _, item := range reading.Items {
			ratio, wanted := want[item.Where.Selector]
			if !wanted || item.Ignored != (ratio == exempt) || (!item.Ignored && math.Abs(*item.Measured-ratio) > 0.012*ratio) {
				t.Errorf("%s in %s: %s Want %v.", item.Where.Selector, item.Where.State, item.Message, ratio)
			}
			delete(want, item.Where.Selector)
		}
	}
	for selector := range want {
		t.Errorf("%s was not judged", selector)
	}
}

// WCAG's ratios of some greys with white.
const grey777, grey999, greyAAA, grey333 = 4.48, 2.85, 2.32, 12.63

func atRest(width, height int, scale float64) api.ContrastRequest {
	return api.ContrastRequest{
		Scene:     api.Scene{View: api.View{Width: width, Height: height, Scale: scale}},
		Exploring: api.Exploring{MaxControls: new(0)},
	}
}

func TestEveryKindOfTextIsRead(t *testing.T) {
	const html = `<style>#before::before { content: "Made by CSS"; color: #777 } ::placeholder { color: #aaa } li::marker { color: #999 }
		#tip { position: relative; width: 20px; height: 16px } #tip::after { content: attr(data-tip); position: absolute; left: 200px; color: #999 }
		input, select, textarea, button { font: inherit; background: #fff; color: #777 }</style>
		<p id=thin style="font: 200 9px serif; color: #777">illi. tiny</p>
		<p id=red style="color: #f00; background: #0a0">Red on green</p>
		<p id=modern style="color: oklab(0 0 0 / .4)">Another colour space</p>
		<p id=before></p><p id=tip data-tip=Away></p><ol><li id=li style="color: #333">Listed</ol>
		<input id=hint placeholder=Search><input id=typed value=Typed><select id=pick><option>Chosen</select><textarea id=area>Long text</textarea>
		<svg width=200 height=40 viewBox="0 0 20 4"><text id=svg y=3 font-size=1.5 fill=#999>Chart <tspan id=span fill=#000 fill-opacity=.4>axis</tspan></text></svg>
		<div id=host style="color: #aaa">Slotted</div>
		<iframe srcdoc="<p id=in style='color: #777'>Framed"></iframe><iframe srcdoc="<p id=in style='color: #999'>Framed"></iframe>
		<script>host.attachShadow({ mode: 'closed' }).innerHTML = '<b style="color: #777">Shadow</b> <slot></slot>'</script>`
	for _, scale := range []float64{1, 2} {
		expectRatios(t, html, atRest(640, 480, scale), map[string]float64{
			"#thin": grey777, "#red": 1.29, "#modern": grey999, "#before::before": grey777, "#tip::after": grey999, "#li": grey333, "#li::marker": grey999,
			"#hint::placeholder": greyAAA, "#typed": grey777, "#pick": grey777, "#area": grey777, "#svg": grey999, "#span": grey999,
			"#host >>> b": grey777, "#host >>> slot": greyAAA, "iframe:nth-child(13) >>> #in": grey777, "iframe:nth-child(14) >>> #in": grey999,
		})
	}
}

func TestWhatIsBehindAndOverATextCounts(t *testing.T) {
	expectRatios(t, `<style>#first::first-line { color: #aaa } .stack { position: relative; font: bold 30px sans-serif } .stack > * { position: absolute }</style>
		<p id=split style="font: 20px monospace; color: #777; background: linear-gradient(90deg, #000 4ch, #aaa 4ch 5ch, #000 5ch)">one bad char</p>
		<p id=image style="color: #fff; background: url('data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22>`+
		`<path d=%22M0 0h900v90H0%22 fill=%22%23999%22/></svg>')">On an image</p>
		<p id=faded style="opacity: .4">Faded</p>
		<div style="opacity: .4"><p id=group style="color: #fff; background: #000">Faded with its box</p></div>
		<p id=veiled style="position: relative">Under a veil<i style="position: absolute; inset: 0; background: #fff9"></i></p>
		<p id=shadow style="color: #fff; font-weight: bold; text-shadow: 1px 1px #333">Set off by a shadow</p>
		<p id=stencil style="font: bold 20px sans-serif; color: transparent; background: linear-gradient(90deg, #000 50px, #aaa 50px) text">Gradient words</p>
		<p id=stroked style="font: bold 30px sans-serif; color: #fff; -webkit-text-stroke: 2px #777">Outlined</p>
		<p id=filtered style="font: bold 20px sans-serif; color: #fff; filter: brightness(.6)">Filtered</p>
		<p id=inverted style="color: #888; background: #000; filter: invert(1)">Inverted</p>
		<p id=first style="font: bold 20px sans-serif">First line</p>
		<p id=same style="color: #fff">Lost</p><p id=near style="color: #fefefe">Nearly lost</p>
		<p id=turned style="color: #777; width: 90px; transform: perspective(300px) rotateY(40deg) rotate(8deg)">On a face</p>
		<div class=stack><span aria-hidden=true style="color: #eee; translate: 3px 3px">Deep</span><span id=front style="color: #333">Deep</span></div>`,
		atRest(300, 440, 2), map[string]float64{
			"#split": 1.93, "#image": grey999, "#faded": grey999, "#group": grey999, "#veiled": grey999, "#shadow": grey333, "#stencil": greyAAA,
			"#stroked": grey777, "#filtered": grey999, "#inverted": grey777, "#first": greyAAA, "#same": 1, "#near": 1.01, "#turned": grey777, "#front": grey333,
		})
}

func TestTextThatIsNotForReadingIsLeftAlone(t *testing.T) {
	expectRatios(t, `<style>body { color: #aaa } .over { position: relative } .over > * { position: absolute; inset: 0; margin: 0; background: #fff }</style>
		<p style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)">For screen readers</p>
		<p style="position: absolute; clip-path: inset(50%)">Also for them</p><p style="position: absolute; left: -999em">Off the page</p>
		<p style="opacity: 0">Faded out</p><p style="visibility: hidden">Hidden</p><p style="color: transparent">Clear</p><p>-- * -- 🙂</p>
		<details><summary id=summary>Shut</summary>Inside</details><button aria-label=Close style="color: #ccc">X</button>
		<div class=over>Covered by a panel<p id=panel style="color: #333">The panel's own words</p></div>
		<button id=off disabled>Off</button><label id=label>Name <input disabled></label><div aria-disabled=true role=group><p id=grouped>Grouped</p></div>
		<p id=named>Pet</p><div role=textbox aria-labelledby=named aria-disabled=true></div><p id=secret aria-hidden=true style="color: #fff">Secret</p>
		<p style="position: fixed; bottom: 0; margin: 0; color: #000; z-index: -1">Under a bar</p>`+
		`<div style="position: fixed; inset: auto 0 0; height: 24px; background: #fffc"></div>`,
		atRest(360, 360, 1), map[string]float64{
			"#summary": greyAAA, "#panel": grey333, "#off": exempt, "#label": exempt, "#grouped": exempt, "#named": exempt, "#secret": exempt,
		})
}

func TestACoveredTextBorrowsNoGlyphsFromAMenuOverIt(t *testing.T) {
	var html string
	want := map[string]float64{}
	for row := range 8 { // the menu's words end from a little above the covered ones to a little within them
		html += fmt.Sprintf(`<div style="position: relative; margin-top: 30px">Hall table<div style="position: absolute; inset: %dpx 0 0; background: #fff">
			<div id=m%d role=menu style="color: #333">Paste here</div></div></div>`, row-16, row)
		want[fmt.Sprintf("#m%d", row)] = grey333
	}
	expectRatios(t, html, atRest(120, 400, 1), want)
}

func TestTextBehindADialogIsLeftAlone(t *testing.T) {
	for _, dialog := range []string{
		`<dialog id=box style="color: #333">Sure?</dialog><style>::backdrop { background: #000c }</style><script>box.showModal()</script>`,
		`<div style="position: fixed; inset: 0; background: #000c"><p id=box style="margin: 60px; color: #333; background: #fff">Sure?</p></div>`,
	} {
		expectRatios(t, `<p>The page</p>`+dialog, atRest(200, 160, 1), map[string]float64{"#box": grey333})
	}
}

func TestMovingTextIsJudgedWhereItIsMeantToBeRead(t *testing.T) {
	expectRatios(t, `<style>p { color: #333 } @keyframes in { from { opacity: 0 } } @keyframes pale { 50% { color: #aaa } } `+
		`@keyframes slide { to { translate: 40px } }
		#enters { animation: in .2s both } #blinks { animation: in .2s infinite alternate } #pales { animation: pale .4s infinite }
		#slides { animation: slide .4s infinite; will-change: transform; background: #fff; color: #777 }</style>
		<p id=enters>Fades in</p><p id=blinks>Comes and goes</p><p id=pales>Pales</p><p id=slides>Slides</p>`,
		atRest(160, 100, 2), map[string]float64{"#enters": grey333, "#blinks": grey333, "#pales": greyAAA, "#slides": grey777})
}

func TestStatesAreJudgedOnceTheirTransitionsEnd(t *testing.T) {
	expectRatios(t, `<style>button { border: 0; color: #333; background: #fff; transition: all .1s linear } `+
		`#swaps:hover { color: #fff; background: #333 } #pales:hover { color: #999 }</style>
		<button id=swaps>Swaps</button> <button id=pales onclick="said.hidden = false">Pales</button><p id=said hidden style="color: #aaa">Saved</p>`,
		api.ContrastRequest{Scene: api.Scene{View: api.View{Width: 160, Height: 70, Scale: 1}}},
		map[string]float64{"#swaps": grey333, "#pales": grey999, "#said": greyAAA})
}

func TestThemesYieldToThePage(t *testing.T) {
	result := run(t, `<style>@layer base { html { color: #767676; background: #fff } }</style><p>Its own colours</p>
		<iframe srcdoc="<body bgcolor=white>Black, as in any frame"></iframe>`, api.ContrastRequest{})
	checktest.Expect(t, result, api.Pass, checktest.Passes("text", 4.54, 0.005))

	checktest.Expect(t, run(t, `<style>:root { color-scheme: light }</style><p>Black on the browser's white`, api.ContrastRequest{}), api.Pass)

	result = run(t, `<style>@media (prefers-color-scheme: dark) { p { color: #777 } }</style><p>Dim in the dark</p><h1>Fine</h1>`,
		api.ContrastRequest{Level: api.LevelAAA})
	checktest.Expect(t, result, api.Fail, checktest.Fails("text", 4.46, 0.01).In("restdark"), checktest.Passes("large-text", 16.1, 0.1).In("restlight"))
}

func TestAHostsThemeLiesOnlyUnderATransparentPage(t *testing.T) {
	request := api.ContrastRequest{Scene: small, Exploring: api.Exploring{MaxControls: new(0)}}
	for _, own := range []string{
		`<body style="background: #fff"><p>Black</p><button>Native</button>`,
		`<html style="background: linear-gradient(#fff, #eee)"><p>Black</p>`,
		`<body style="margin: 0"><div style="height: 100vh; background: #fff">Black</div>`,
	} {
		checktest.Expect(t, run(t, own, request), api.Pass, checktest.Is("text", api.Pass).In("rest"))
	}
	for _, asks := range []string{
		`<style>@media (prefers-color-scheme: light) { p { color: #aaa } }</style>`,
		`<script>if (matchMedia("(prefers-color-scheme: light)").matches) document.fgColor = "#aaaaaa"</script>`,
	} {
		checktest.Expect(t, run(t, `<body bgcolor=white><p>Pale by day</p>`+asks, request), api.Fail, checktest.Fails("text", greyAAA, 0.005).In("restlight"))
	}
	result := run(t, `<p style="color: #000">Black</p>`, request)
	checktest.Expect(t, result, api.Fail, checktest.Fails("text", 1.05, 0.005).In("restdark"))
	if message := checktest.Reading(t, result, "text").Message; !strings.Contains(message, "#000000 on #07080f in the host's colours") {
		t.Error(message)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for cause, request := range map[string]api.ContrastRequest{
		"level":           {Level: "A"},
		"themes[0].name":  {Themes: []api.Theme{{Background: "red"}}},
		"themes[0].color": {Themes: []api.Theme{{Name: "a", Color: "red } p { color: blue"}}},
		"not opaque":      {Themes: []api.Theme{{Name: "a", Background: "#0008"}}},
	} {
		request.Source.HTML = "<p>Words"
		_, err := client.New(servertest.URL(t)).Contrast(t.Context(), request)
		if problem, ok := errors.AsType[*api.Problem](err); !ok || !strings.Contains(problem.Detail, cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

// BenchmarkTexts holds the canvas still and varies how many texts are on it. 500 must take at most five times as long as 5.
func BenchmarkTexts(b *testing.B) {
	run(b, "<p>A browser that has started.", api.ContrastRequest{})
	for _, count := range []int{5, 500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			html := `<body style="display: grid; grid: repeat(25, 1fr) / repeat(20, 1fr); font-size: 12px">`
			for i := range count {
				html += fmt.Sprintf("<span>Text %d</span>", i)
			}
			request := api.ContrastRequest{Scene: api.Scene{View: api.View{Width: 1200, Height: 400, Scale: 1}}}
			for b.Loop() {
				if reading := checktest.Reading(b, run(b, html, request), "text"); reading.Examined != count {
					b.Fatalf("%d texts were examined", reading.Examined)
				}
			}
		})
	}
}
