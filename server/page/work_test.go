package page_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// wantStartAt checks that go() was called at startMS, that nothing was given up on, and what is named as uncontrolled.
func (o *opened) wantStartAt(startMS float64, uncontrolled ...string) {
	o.t.Helper()
	if got := o.boxAt(startMS + 500); got.Min.X != 50 {
		o.t.Errorf("the square is at %v, want x = 50", got)
	}
	if facts := o.facts(); !slices.Equal(facts.Uncontrolled, uncontrolled) || len(facts.Errors) > 0 || o.notes() != "" {
		o.t.Errorf("uncontrolled %q, errors %q, notes %q", facts.Uncontrolled, facts.Errors, o.notes())
	}
}

func TestTimeWaitsForAnswersFromOtherProcesses(t *testing.T) {
	for name, work := range map[string]string{
		"cookies": `await cookieStore.set("a", "b"); await cookieStore.get("a")`,
		"devices": `await navigator.mediaDevices.enumerateDevices(); await navigator.mediaDevices.getUserMedia({video: true}).catch(() => {})`,
		"codecs":  `await VideoEncoder.isConfigSupported({codec: "vp8", width: 64, height: 64})`,
		"a file": `const file = await (await navigator.storage.getDirectory()).getFileHandle("a", {create: true}), ` +
			`out = await file.createWritable(); await out.write("x"); await out.close()`,
		"locks in line": `await Promise.all([1, 2, 3, 4].map(() => navigator.locks.request("a", () => {})))`,
		"a lock kept":   `await new Promise(granted => navigator.locks.request("a" + i, () => new Promise(() => granted())))`,
		"a blob's stream": `const reader = new Blob([new Uint8Array(3e6)]).stream().getReader({mode: "byob"}); let bytes = 0;
			for (let chunk; !(chunk = await reader.read(new Uint8Array(7e5))).done;) bytes += chunk.value.length;
			if (bytes != 3e6) throw Error(bytes)`,
		"no promise": `if (Response.json(1).status != 200) return`,
	} {
		t.Run(name, func(t *testing.T) {
			script(`(async () => { for (let i = 0; i < 8; i++) {` + work + `} go() })()`).open(t).wantStartAt(0)
		})
	}
}

func TestWorkThatOverlapsIsNotTakenForStuck(t *testing.T) {
	script(`Promise.all([1, 2].map(async () => { for (let i = 0; i < 40; i++) await caches.keys() })).then(go)`).open(t).wantStartAt(0)
}

func TestTimePassesWhileThePageHoldsALock(t *testing.T) {
	script(`navigator.locks.request("a", () => new Promise(release => setTimeout(release, 500))); navigator.locks.request("a", go)`).open(t).wantStartAt(500)
}

// withLateScript serves w.js after long enough for a clock that did not wait to run ahead.
func withLateScript(pageCode, workerCode string) site {
	s := script(pageCode)
	s.handlers = map[string]http.HandlerFunc{"slow": slowly, "w.js": func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(150 * time.Millisecond)
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprint(w, workerCode)
	}}
	return s
}

func TestTimeWaitsForAScriptThatAWorkerImports(t *testing.T) {
	s := withLateScript(`new Worker("outer.js").onmessage = go`, ``)
	s.files = map[string]string{"outer.js": `import("./w.js").then(() => postMessage(0))`}
	s.open(t).wantStartAt(0)
}

func TestTimeWaitsForAServiceWorkerToStart(t *testing.T) {
	const mock = `oninstall = e => e.waitUntil(fetch("slow")); onactivate = e => e.waitUntil(clients.claim());
		onfetch = e => e.request.url.endsWith("api") && e.respondWith(new Response("mocked"))`
	const register = `const workers = navigator.serviceWorker, registered = workers.register("w.js");`
	for name, s := range map[string]site{
		"ready":         withLateScript(register+`workers.ready.then(go)`, mock),
		"as a mock":     withLateScript(register+`workers.oncontrollerchange = async () => await (await fetch("api")).text() == "mocked" && go()`, mock),
		"fails install": withLateScript(register+`registered.then(r => r.installing.onstatechange = go)`, `oninstall = e => e.waitUntil(Promise.reject())`),
		"missing":       script(register + `registered.catch(go)`),
	} {
		t.Run(name, func(t *testing.T) { s.open(t).wantStartAt(0, "a service worker") })
	}
}

// A shared worker keeps real time, so the page's motion does not hang on its answer here.
func TestASharedWorkersScriptIsSeenToArrive(t *testing.T) {
	const start = `go(); const worker = new SharedWorker("w.js");`
	for name, s := range map[string]site{
		"sound":   withLateScript(start, `onconnect = () => {}`),
		"closes":  withLateScript(start, `close()`),
		"missing": script(start),
		"blob":    script(strings.Replace(start, `"w.js"`, `URL.createObjectURL(new Blob([""], {type: "text/javascript"}))`, 1)),
	} {
		t.Run(name, func(t *testing.T) { s.open(t).wantStartAt(0, "a SharedWorker") })
	}
}
