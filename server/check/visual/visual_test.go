package visual_test

import (
	"bytes"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const shop = `<!doctype html><meta charset=utf-8><style>body { margin: 0; font: 16px/20px sans-serif; color: #111 } p, ul { margin: 0 }
#hero { padding: 10px; background: #00a000 } .tag { border: 1px solid; margin: 0 .5em } #chip { display: block; width: 20px; height: 20px; background: #406080 }
.tag::after { content: "!" } #unseen { z-index: 1 }</style>
<header id=hero>Hats</header><p>A hat costs <b id=price>$19</b>.</p><ul><li>Felt<li>Straw<li>Wool</ul>
<p><i class=tag>One</i><i class=tag>Two</i><i class=tag>Three</i></p><span id=chip></span><canvas id=chart width=60 height=30></canvas>
<input id=field autofocus><p id=unseen style="margin-top: 200px">Footer</p><script>chart.getContext("2d").fillRect(0, 0, 20, 10)</script>`

// subject is a page with the baselines that have been approved for it.
type subject struct {
	t         *testing.T
	html      string
	request   api.VisualRequest
	baselines map[string][]byte
}

func approved(t *testing.T, html string, request api.VisualRequest) subject {
	t.Helper()
	request.View.Width, request.View.Height = 240, 120
	s := subject{t: t, html: html, request: request, baselines: map[string][]byte{}}
	first := s.edited()
	if checktest.Expect(t, first, api.NoVerdict); first.Reason.Code != api.NoBaseline || !strings.Contains(first.Reason.Message, "vernier approve") {
		t.Fatalf("with no baseline: %+v", first.Reason)
	}
	var names []string
	for _, shot := range first.Screenshots {
		s.baselines[shot.Baseline], names = shot.Data, append(names, shot.Baseline)
	}
	if !slices.Equal(names, request.Baselines()) {
		t.Fatalf("got screenshots for %q, want %q", names, request.Baselines())
	}
	return s
}

// edited checks the page after replacing each old text with a new one.
func (s subject) edited(oldAndNew ...string) *api.Result {
	s.t.Helper()
	s.request.Source.HTML = strings.NewReplacer(oldAndNew...).Replace(s.html)
	var uploads []client.Upload
	for name, file := range s.baselines {
		uploads = append(uploads, client.Bytes(name, file))
	}
	result, err := client.New(servertest.URL(s.t)).Visual(s.t.Context(), s.request, uploads...)
	if err != nil {
		s.t.Fatal(err)
	}
	return result
}

func causesOf(result *api.Result) (causes []string) {
	for _, shot := range result.Screenshots {
		causes = append(causes, shot.Causes...)
	}
	return causes
}

func TestAChangeIsNamedByItsCause(t *testing.T) {
	s := approved(t, shop, api.VisualRequest{})
	if same := s.edited("z-index: 1", "z-index: 2"); same.Verdict != api.Pass || same.Screenshots[0].Data != nil {
		t.Errorf("with the same pixels: %s, and %d bytes", same.Verdict, len(same.Screenshots[0].Data))
	}
	for _, c := range []struct {
		edit   []string
		want   string
		pixels float64
	}{
		{edit: []string{"$19", "$79", "z-index: 1", "z-index: 2"}, want: `#price: text "$19" → "$79"`},
		{edit: []string{"#406080", "#406081"}, want: "#chip: background-color #406080 → #406081", pixels: 20 * 20},
		{edit: []string{"width: 20px", "width: 21px"}, want: "#chip: width 20px → 21px", pixels: 20},
		{
			edit: []string{"padding: 10px", "padding: 14px 10px"}, pixels: 8 * 240,
			want: "#hero: padding-top 10px → 14px, padding-bottom 10px → 14px, and everything below moved 8 px",
		},
		{edit: []string{"<li>Straw", "<li>Silk<li>Straw"}, want: `li:nth-child(2): is new ("Silk"), and everything below moved 20 px`, pixels: 20 * 240},
		{edit: []string{"<li>Straw", ""}, want: `li:nth-child(2): is gone ("Straw")`, pixels: 20 * 240},
		{edit: []string{"color: #111", "color: #511"}, want: "body: color #111111 → #551111"},
		{edit: []string{"border: 1px solid", "border: 1px solid red"}, want: "i.tag:nth-child(1) and 2 more: border-color #111111 → #ff0000"},
		{edit: []string{"border: 1px solid", "font-size: 8px; border: 1px solid"}, want: "i.tag:nth-child(1) and 2 more: font-size 16px → 8px"},
		{edit: []string{"0, 0, 20, 10", "0, 0, 20, 15"}, want: "#chart: its pixels changed, and not its text or style", pixels: 20 * 5},
	} {
		result := s.edited(c.edit...)
		checktest.Expect(t, result, api.Fail, checktest.Fails("pixels", c.pixels, min(c.pixels, 0.1)))
		if got := causesOf(result); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%q: the causes are %q, want %q", c.edit, got, c.want)
		}
	}
}

func TestWhatMayDiffer(t *testing.T) {
	const slanted = `<div style="width: 50px; height: 9px; background: #000; rotate: 10deg; translate: 9px"></div>`
	s := approved(t, shop+slanted, api.VisualRequest{Masks: []string{"#price"}})
	checktest.Expect(t, s.edited("$19", "$79"), api.Pass)
	checktest.Expect(t, s.edited("translate: 9px", "translate: 9px .1px"), api.Fail)

	s.request.Threshold = 5
	checktest.Expect(t, s.edited("#406080", "#406085"), api.Pass)
	checktest.Expect(t, s.edited("#406080", "#406086"), api.Fail, checktest.Fails("pixels", 400, 0.1))

	s.request.Threshold, s.request.IgnoreAntialiasing = 0, true
	checktest.Expect(t, s.edited("translate: 9px", "translate: 9px .1px"), api.Pass)
	checktest.Expect(t, s.edited("width: 20px", "width: 21px"), api.Fail, checktest.Fails("pixels", 20, 0.1))

	s.request.Limits = map[string]api.Limit{"pixels": {Max: new(20.0)}}
	checktest.Expect(t, s.edited("width: 20px", "width: 21px"), api.Pass, checktest.Passes("pixels", 20, 0.1))
}

func TestMotionAndStatesHaveBaselines(t *testing.T) {
	const html = `<!doctype html><style>div { width: 20px; height: 20px; background: #024 } #badge { animation: slide .3s linear both }
		@keyframes slide { to { translate: 100px } } #ball:hover { background: red }</style><div id=badge></div><div id=ball></div>
		<script>requestAnimationFrame(function step(ms) { ball.style.marginLeft = Math.min(ms / 4, 50) + "px"; if (ms < 300) requestAnimationFrame(step) })</script>`
	s := approved(t, html, api.VisualRequest{Motion: true, States: []api.State{{Name: "Over the ball", Steps: []api.Step{{Hover: api.Element("#ball")}}}}})
	checktest.Expect(t, s.edited(), api.Pass, checktest.Passes("motion", 0, 0.1))
	result := s.edited("red", "blue")
	checktest.Expect(t, result, api.Fail, checktest.Is("pixels", api.Fail).In("Over the ball"))

	s.request.States = nil
	for edit, want := range map[[2]string]string{
		{"linear", "ease-in"}: "#badge: easing linear → ease-in",
		{".3s", ".4s"}:        "#badge: duration 300 ms → 400 ms",
		{"ms / 4", "ms / 5"}:  "#ball: place at 47 ms 19.75,28 → 17.39,28",
	} {
		result := s.edited(edit[:]...)
		checktest.Expect(t, result, api.Fail, checktest.Passes("pixels", 0, 0.1), checktest.Is("motion", api.Fail))
		if got := causesOf(result); !slices.Equal(got, []string{want}) {
			t.Errorf("%q: the causes are %q, want %q", edit, got, want)
		}
	}
}

func TestAnEntranceIsSeenOnAPageThatAnswersScrollingSlowly(t *testing.T) {
	s := approved(t, `<!doctype html><style>html, body { height: 100% } @keyframes slide { to { translate: 100px } }
		div { width: 20px; height: 20px; background: #024; animation: slide .3s linear both }</style>
		<p style="height: 600px"></p><div id=low></div><script>onscroll = () => setTimeout(() => {}, 500)</script>`, api.VisualRequest{Motion: true})
	if got, want := causesOf(s.edited("linear", "ease")), []string{"#low: easing linear → ease"}; !slices.Equal(got, want) {
		t.Errorf("the causes are %q, want %q", got, want)
	}
}

func TestTheScreenshotWaitsForWhatComesLate(t *testing.T) {
	s := approved(t, `<!doctype html><body style="margin: 0"><script>setTimeout(() => document.body.style.height = "500px", 900)</script>`, api.VisualRequest{})
	if size, err := png.DecodeConfig(bytes.NewReader(s.baselines["baseline.png"])); err != nil || size.Height != 500 {
		t.Errorf("the screenshot is %d px tall, want 500: %v", size.Height, err)
	}
}

func TestAPassNamesTheScrollersThatItSawInPart(t *testing.T) {
	result := approved(t, `<div style="height: 40px; overflow: auto"><p style="height: 90px">Long</div>`, api.VisualRequest{}).edited()
	if reading := checktest.Reading(t, result, "pixels"); reading.Verdict != api.Pass || reading.LeftOut != "1 scroller beyond what shows" {
		t.Errorf("%s, with %q left out", reading.Verdict, reading.LeftOut)
	}
}

func TestABaselineThatCannotServeIsNamed(t *testing.T) {
	s := approved(t, shop, api.VisualRequest{Baseline: "shots/shop.png"})
	sound := s.baselines["shots/shop.png"]
	flipped := slices.Clone(sound)
	flipped[len(flipped)/3] ^= 1
	for want, file := range map[string][]byte{
		"shots/shop.png is a Git LFS pointer": []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"),
		"shots/shop.png is damaged or cut":    sound[:len(sound)-20],
		"shots/shop.png is damaged":           flipped,
		"shots/shop.png is not a PNG":         bytes.ReplaceAll(sound, []byte("\r\n"), []byte("\n")),
	} {
		s.baselines["shots/shop.png"] = file
		result := s.edited()
		if checktest.Expect(t, result, api.NoVerdict); !strings.Contains(result.Reason.Message, want) {
			t.Errorf("got %q, want %q", result.Reason.Message, want)
		}
	}

	// An optimiser keeps the pixels, and drops the record.
	var bare bytes.Buffer
	pixels, err := png.Decode(bytes.NewReader(sound))
	if err != nil || png.Encode(&bare, pixels) != nil {
		t.Fatal(err)
	}
	s.baselines["shots/shop.png"] = bare.Bytes()
	checktest.Expect(t, s.edited(), api.Pass)
	if message := checktest.Reading(t, s.edited("$19", "$79"), "pixels").Message; !strings.Contains(message, "has no record") {
		t.Error(message)
	}

	s.baselines["shots/shop.png"], s.request.View.Compositor = sound, api.CompositorSoftware
	const first = "The baseline was drawn by another renderer (compositor gl → software)"
	result := s.edited("$19", "$79")
	message := checktest.Reading(t, result, "pixels").Message
	if !strings.HasPrefix(message, first) || !strings.HasPrefix(causesOf(result)[0], "another renderer: ") {
		t.Error(message, causesOf(result))
	}
}
