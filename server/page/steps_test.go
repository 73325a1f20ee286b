package page_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vernier/vernier/client/api"
)

func steps(t *testing.T, text string) (list []api.Step) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &list); err != nil {
		t.Fatal(err)
	}
	return list
}

const logging = `<script>var log = []; const hear = (...types) => types.forEach(type => addEventListener(type, ` +
	`e => log.push(e.isTrusted ? type : "fake"), true))</script>`

var stepCases = map[string]struct{ html, steps, value, want string }{
	"click": {`<button id="b" style="margin: 50px">b</button><script>hear("pointerdown", "mouseup", "click")</script>`,
		`[{"click": "#b"}]`, `[log, b.matches(":hover:focus"), performance.now()]`, `[["pointerdown","mouseup","click"],true,0]`},
	"click a point":        {`<script>onclick = e => log.push(e.clientX, e.clientY)</script>`, `[{"click": {"x": 30, "y": 40}}]`, `log`, `[30,40]`},
	"click below the fold": {`<button style="margin-top: 900px" onclick="log.push(1)">b</button>`, `[{"click": "button"}]`, `log`, `[1]`},
	"click in a frame": {`<iframe style="left: 90px; top: 60px" srcdoc="<button onclick='parent.log.push(1)'>b</button>"></iframe>`,
		`[{"click": "iframe >>> button"}]`, `log`, `[1]`},
	"click in a closed root": {`<div><template shadowrootmode="closed"><button onclick="log.push(1)">b</button></template></div>`,
		`[{"click": "button"}]`, `log`, `[1]`},
	"follow a link": {`<a href="css.html">a</a>`, `[{"click": "a"}, {"wait_ms": 100}]`,
		`[location.pathname, s.getBoundingClientRect().x]`, `["/css.html",10]`},
	"open a window": {`<a href="css.html" target="_blank">a</a>`, `[{"click": "a"}, {"wait_ms": 100}]`,
		`[location.pathname, performance.now()]`, `["/",100]`},
	"dialog": {`<button onclick="log.push(confirm('sure?'))">b</button>`, `[{"click": "button"}]`, `log`, `[false]`},
	"hover":  {`<p id="p">p</p>`, `[{"hover": "#p"}]`, `p.matches(":hover")`, `true`},
	"type": {`<input id="i">`, `[{"type": {"selector": "#i", "text": "Zoë 1!😀"}}, {"press": "ArrowLeft"}, {"press": "Backspace"}]`,
		`i.value === "Zoë 1😀"`, `true`},
	"chord": {`<input id="i" value="old">`, `[{"focus": "#i"}, {"press": "Control+a"}, {"type": "new"}]`, `i.value`, `"new"`},
	"tab and enter": {`<button>a</button><button onclick="log.push(2)">b</button>`,
		`[{"press": "Tab"}, {"press": "Tab"}, {"press": "Enter"}]`, `log`, `[2]`},
	"select": {`<select id="c" onchange="log.push(c.value)"><option>a<option value="2">Two</select>`,
		`[{"select": {"selector": "#c", "value": "Two"}}]`, `log`, `["2"]`},
	"select no value": {`<select id="c"><option value="">Any<option selected>a</select>`,
		`[{"select": {"selector": "#c", "value": ""}}]`, `c.selectedIndex`, `0`},
	"upload": {`<input type="file" hidden onchange="this.files[0].text().then(text => log.push(this.files[0].name, text))">`,
		`[{"upload": {"selector": "input", "files": ["in/é.txt"]}}]`, `log.map(encodeURI)`, `["%C3%A9.txt","text%20of%20in/%C3%A9.txt"]`},
	"drag a slider": {`<input id="r" type="range" value="0" style="margin: 0; width: 200px; height: 20px">`,
		`[{"drag": {"from": {"x": 5, "y": 10}, "to": {"x": 300, "y": 10}}}]`, `r.value`, `"100"`},
	"drag and drop": {`<p id="a" draggable="true" ondragstart="event.dataTransfer.setData('text', 'x')">a</p>` +
		`<p id="b" style="margin-top: 90px" ondragover="return false" ondrop="log.push(event.dataTransfer.getData('text'))">b</p>`,
		`[{"drag": {"from": "#a", "to": "#b"}}]`, `log`, `["x"]`},
	"wheel": {`<p style="height: 3000px"></p><script>hear("wheel")</script>`, `[{"scroll": {"y": 500}}, {"scroll": {"y": -120}}]`,
		`[scrollY, log]`, `[380,["wheel","wheel"]]`},
	"wheel a box": {`<div id="d" style="height: 50px; overflow: auto"><p style="height: 900px"></p></div>`,
		`[{"scroll": {"selector": "#d", "y": 70}}]`, `d.scrollTop`, `70`},
	"scroll to": {`<p id="p" style="margin: 900px 0">p</p><script>new IntersectionObserver(([e]) => log.push(e.isIntersecting)).observe(p)</script>`,
		`[{"scroll": "#p"}]`, `log`, `[false,true]`},
	"resize": {`<script>onresize = () => log.push(innerWidth, innerHeight)</script>`, `[{"resize": {"width": 500, "height": 300}}]`, `log`, `[500,300]`},
	"goto":   {``, `[{"wait_ms": 250}, {"goto": "css.html"}, {"wait_ms": 500}]`, `[s.getBoundingClientRect().x, performance.now()]`, `[50,500]`},
	"goto far away": {``, `[{"wait_ms": 250}, {"eval": "location.hostname = 'localhost'"}, {"goto": "css.html"}, {"wait_ms": 500}]`,
		`[location.hostname, Math.round(s.getBoundingClientRect().x), Date.now() % 1000]`, `["localhost",50,750]`},
	"wait for":   {`<p hidden id="p">p</p><script>setTimeout(() => p.hidden = false, 300)</script>`, `[{"wait_for": "#p"}]`, `performance.now()`, `300`},
	"wait until": {`<script>setTimeout(() => self.game = {ready: true}, 200)</script>`, `[{"wait_until": "game.ready"}]`, `performance.now()`, `200`},
}

func TestStepsActAsAUserWould(t *testing.T) {
	for name, c := range stepCases {
		t.Run(name, func(t *testing.T) {
			site{html: logging + c.html, scene: api.Scene{Steps: steps(t, c.steps)}}.open(t).wantValue(c.value, c.want)
		})
	}
}

// A scale changes the units of input, and a viewport that does not clip is scrolled by us.
func TestStepsActTheSameInEveryView(t *testing.T) {
	const tall = `<p style="height: 3000px; margin: 0"></p>`
	cases := map[string]struct{ html, steps, value, want string }{
		"keys scroll":  {tall, `[{"press": "PageDown"}, {"press": "ArrowDown"}, {"press": "Space"}]`, `scrollY`, `390`},
		"keys type":    {`<input id="i">` + tall, `[{"focus": "#i"}, {"press": "Space"}, {"press": "End"}]`, `scrollY`, `0`},
		"wheel's size": {tall + `<script>onwheel = e => log.push(e.deltaY, e.clientX)</script>`, `[{"scroll": {"y": 120}}]`, `[scrollY, log]`, `[120,[120,200]]`},
		"wheel taken":  {tall + `<script>addEventListener("wheel", e => e.preventDefault(), {passive: false})</script>`, `[{"scroll": {"y": 120}}]`, `scrollY`, `0`},
		"wheel locked": {tall + `<body style="overflow: hidden">`, `[{"scroll": {"y": 120}}]`, `scrollY`, `0`},
		"wheel a far box": {`<div id="d" style="margin: 140px 0 0 300px; height: 50px; overflow: auto"><p style="height: 900px"></p></div>` + tall,
			`[{"scroll": {"selector": "#d", "y": 70}}]`, `[scrollY, d.scrollTop]`, `[0,70]`},
	}
	for _, name := range []string{"click a point", "click in a frame", "hover", "drag a slider", "drag and drop"} {
		cases[name] = stepCases[name]
	}
	for name, c := range cases {
		for _, view := range []api.View{{}, {Scale: 2}, {Scale: 1.5, FullPage: true}} {
			t.Run(fmt.Sprint(name, " at ", view.Scale), func(t *testing.T) {
				site{html: logging + c.html, scene: api.Scene{View: view, Steps: steps(t, c.steps)}}.open(t).wantValue(c.value, c.want)
			})
		}
	}
}

func TestWhatAStepAsksForRunsBeforeItsPicture(t *testing.T) {
	s := script(`let ticks = 0; requestAnimationFrame(function loop() { ticks++; requestAnimationFrame(loop) }); ` +
		`onclick = () => requestAnimationFrame(() => put(500))`)
	s.scene.Steps = steps(t, `[{"click": {"x": 200, "y": 100}}]`)
	o := s.open(t)
	if got := o.boxAt(0); got.Min.X != 50 {
		t.Errorf("the square is at %v, want x = 50", got)
	}
	o.wantValue("ticks", "1")
}

func TestStepsOnTheRealClock(t *testing.T) {
	s := site{html: `<a href="next.html" style="display: block; margin-top: 900px">a</a>`, files: map[string]string{"next.html": `<input id="i">`}}
	s.scene = api.Scene{View: api.View{Clock: api.ClockReal},
		Steps: steps(t, `[{"hover": "a"}, {"click": "a"}, {"wait_for": "#i"}, {"type": {"selector": "#i", "text": "ok"}}]`)}
	s.open(t).wantValue("i.value", `"ok"`)
}

func TestAStepThatCannotBeDoneSaysWhy(t *testing.T) {
	o := site{html: `<button id="under">b</button><p id="veil" style="position: fixed; inset: 0; margin: 0"></p><p id="gone" hidden></p>`}.open(t)
	for step, words := range map[string]string{
		`{"click": "#nothing"}`:                               "nothing matches #nothing",
		`{"click": "#under"}`:                                 "land on #veil",
		`{"hover": "#gone"}`:                                  "#gone is not visible",
		`{"click": {"x": 900, "y": 1}}`:                       "outside the 400×200 viewport",
		`{"eval": "missing()"}`:                               "missing is not defined",
		`{"select": {"selector": "#veil", "value": "a"}}`:     "#veil",
		`{"upload": {"selector": "#veil", "files": ["a.b"]}}`: "not an input",
	} {
		wantProblem(t, o.Do(o.ctx, steps(t, "["+step+"]")...), api.StepFailed, words)
	}
	wantProblem(t, o.Do(o.ctx, api.Step{Click: api.Element("p[")}), api.Invalid, "not a CSS selector")
	wantProblem(t, o.Do(o.ctx, api.Step{Goto: "file:///"}), api.Invalid, "not an http")
	o.Close()

	_, err := site{scene: api.Scene{View: api.View{RefreshHz: 2}, Steps: []api.Step{{WaitFor: "#never"}}}}.try(t)
	wantProblem(t, err, api.StepFailed, "#never was never visible in 30000 ms")
}

func TestTimesCountFromTheLastStep(t *testing.T) {
	s := site{html: square + `<button onclick="go()" style="margin: 99px; opacity: 0">b</button>`}
	s.scene.Steps = steps(t, `[{"wait_ms": 333}, {"click": "button"}]`)
	if got := s.open(t).boxAt(1000); got != image.Rect(100, 0, 120, 20) {
		t.Errorf("a second after the click, the square is at %v", got)
	}
}

func TestSavedFiles(t *testing.T) {
	s := script(`onclick = () => setTimeout(() => Object.assign(document.createElement("a"), {href: URL.createObjectURL(new Blob(["abc"])), ` +
		`download: "é.txt"}).click(), 100)`)
	s.scene.Steps = []api.Step{{Click: api.Point(50, 50)}}
	o := s.open(t)
	saved, err := o.Download(o.ctx)
	o.must(err)
	if text, _ := os.ReadFile(saved.Path); saved.Name != "é.txt" || string(text) != "abc" {
		t.Errorf("saved %q as %s", text, saved.Name)
	}
	var pdf bytes.Buffer
	o.must(o.PDF(o.ctx, &pdf))
	if !strings.Contains(pdf.String(), "/MediaBox [0 0 300 150]") { // 400×200 px in points
		t.Errorf("the PDF begins %.300q", pdf.String())
	}
}

func TestASourceSignsIn(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		_, _ = w.Write([]byte(r.Header.Get("X-Key") + "|" + r.Header.Get("Cookie")))
	}
	s := site{handlers: map[string]http.HandlerFunc{"echo": echo}}
	s.scene.Source = api.Source{
		Headers: map[string]string{"X-Key": "secret"}, InitScript: `self.early = document.body === null`,
		StorageState: &api.StorageState{Cookies: []api.Cookie{{Name: "id", Value: "7", Domain: "127.0.0.1", Expires: -1, HTTPOnly: true}}},
	}
	o := s.open(t)
	o.wantValue(`early`, `true`)
	o.wantValue(`(await fetch("echo")).text()`, `"secret|id=7"`)
	o.wantValue(`(await fetch("//localhost:" + location.port + "/echo")).text()`, `"|"`)
}

// Chrome acknowledges input and drops it until a document's first frame is composited. This page finishes loading
// while that frame, which is slow to paint, is still on its way.
func TestInputWaitsForADocumentsFirstFrame(t *testing.T) {
	slowToPaint := `<button style="position: relative; z-index: 1">b</button>` +
		strings.Repeat(`<div style="position: absolute; inset: 20px; border-radius: 30% 9%; rotate: 1deg; box-shadow: 0 0 40px 9px #0002"></div>`, 300)
	late := func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, prelude, logging, `<script>hear("click", "keydown")</script>`)
		_ = http.NewResponseController(w).Flush()
		time.Sleep(300 * time.Millisecond)
		_, _ = fmt.Fprint(w, slowToPaint, `<script>for (const until = Date.now() + 50; Date.now() < until;);</script>`)
	}
	for name, c := range map[string]struct{ steps, want string }{
		"click":        {`[{"click": "button"}]`, `["click"]`},
		"key":          {`[{"press": "a"}]`, `["keydown"]`},
		"another site": {`[{"eval": "location.hostname = 'localhost'"}, {"wait_until": "location.hostname == 'localhost'"}, {"click": "button"}]`, `["click"]`},
	} {
		for _, view := range []api.View{{Clock: api.ClockReal}, {Clock: api.ClockVirtual}} {
			t.Run(fmt.Sprint(name, " ", view.Clock), func(t *testing.T) {
				slow := site{handlers: map[string]http.HandlerFunc{"": late}, scene: api.Scene{View: view, Steps: steps(t, c.steps)}}
				slow.open(t).wantValue("log", c.want)
			})
		}
	}
}
