package report_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/report"
)

const priceCause = `#price: text "<b>$19" → "$79"`

// changedPages has one change in a and c, another in b, and a new page d.
func changedPages(t *testing.T) *ledgertest.Project {
	p := ledgertest.NewVisual(t, map[string]string{"a.html": "old", "b.html": "old", "c.html": "old"})
	p.Run()
	p.ApproveAll()
	for name, text := range map[string]string{"a.html": priceCause, "b.html": "#hero: grew", "c.html": priceCause, "d.html": "new"} {
		p.Write(name, text)
	}
	p.Run()
	return p
}

func TestTheSummaryListsEachChangeOnce(t *testing.T) {
	p := changedPages(t)
	p.Must(p.Snapshot(""))
	// A clone knows as little as the job that merges shards.
	p.Says(string(report.Markdown(p.Clone().Run())), "### What changed\n\n- `visual` of `a`, `c`\n  - `"+priceCause+"`\n- `visual` of `b`\n  - `#hero: grew`\n\n")
}

func TestAFileShowsBeforeAfterAndDifference(t *testing.T) {
	const (
		// The first pixel of each visible picture is the first letter of its page.
		visible = `[...comparison.querySelectorAll('img')].filter(image => image.checkVisibility({ visibilityProperty: true })).map(image => {
			const canvas = new OffscreenCanvas(1, 1).getContext('2d');
			canvas.drawImage(image, 0, 0);
			return String.fromCharCode(canvas.getImageData(0, 0, 1, 1).data[0]) + image.width;
		}) + ';'`
		clipped = `getComputedStyle(comparison.querySelector('.layer.after')).clipPath`
		cards   = `[...document.querySelectorAll('.change :is(h2, .command code)')].map(part => part.textContent)`
	)
	v := visit{width: phoneWidth}
	v.click("[data-key='tab screenshots']")
	v.sees(cards, "The same change in 2 cells,vernier approve --check visual a c,", "1 cell,vernier approve b,", "without a baseline,vernier approve d")
	v.sees(onPage, priceCause)
	v.seesAtOnce("document.querySelectorAll('.approve').length + ' ' + document.documentElement.scrollWidth", "0 360")
	v.click(".shots button")
	v.sees(visible, "o360,#360;")
	for key, shown := range map[string]string{"2": "o360;", "3": "#360;", "4": "d360;"} {
		v.press(key)
		v.seesAtOnce("' ' + "+visible, " "+shown)
	}
	v.press("1")
	v.click("[data-key='full size']")
	v.seesAtOnce(visible, fmt.Sprintf("o%d,#%[1]d;", ledgertest.ScreenshotWidth))
	v.press("Tab", "ArrowRight", "ArrowRight")
	v.seesAtOnce(clipped, "52%")
	v.click("[data-key='previous screenshot']")
	v.sees("comparison.querySelector('h2').textContent + "+visible, "dn900;")
	v.press("Escape")
	v.sees(whatIsOpen+" + "+focused, "[]Look at a")
	v.pay(t, api.Scene{}, boardFile(changedPages(t)))
}

func TestTheLiveBoardApproves(t *testing.T) {
	v := &liveVisit{Project: changedPages(t)}
	v.follow("tab=screenshots")
	v.click(".change .approve button")
	v.sees(onPage, "The screenshots of 2 cells are approved.")
	v.follow("subject=b&check=visual")
	v.sees(inDrawer, "vernier approve b")
	v.click("#drawer .shots button")
	v.click("#comparison .approve button")
	v.sees(whatIsOpen, "[drawer]")
	v.sees(inDrawer, "vernier.baselines/b.visual.png changed")
	v.pay(t)
	v.Run()
	v.Stands("a approved pass; b approved pass; c approved pass; d unproven no_verdict")
}

// approver asks a live board to approve, as its own page does.
type approver struct {
	*ledgertest.Project
	board       http.Handler
	token, body string
}

func newApprover(t *testing.T) *approver {
	a := &approver{Project: changedPages(t)}
	a.board = report.NewBoard(a.Ledger).Handler()
	var pulse struct{ Token string }
	a.Must(json.Unmarshal(a.send(httptest.NewRequest(http.MethodGet, "http://127.0.0.1:8788/pulse", nil)).Body.Bytes(), &pulse))
	var cells []string
	for _, id := range []string{"a", "b"} {
		detail, err := a.Detail(a.Look().Row(id).Cells[0])
		a.Must(err)
		cells = append(cells, fmt.Sprintf(`{"subject": %q, "check": "visual", "pictures": [%q]}`, id, detail.Screenshots[0].After))
	}
	a.token, a.body = pulse.Token, "["+strings.Join(cells, ",")+"]"
	return a
}

func (a *approver) send(request *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	a.board.ServeHTTP(response, request)
	return response
}

// approve gives the status and the answer, and whether a's baseline is still the old one.
func (a *approver) approve(alter func(*http.Request)) string {
	request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:8788/approve", strings.NewReader(a.body))
	request.Header.Set("Origin", "http://127.0.0.1:8788")
	request.Header.Set("X-Vernier-Token", a.token)
	alter(request)
	response := a.send(request)
	return fmt.Sprintf("%d, kept %t: %s", response.Code, a.Read("vernier.baselines/a.visual.png") == ledgertest.Screenshot("old"), response.Body)
}

func TestNoOtherSiteCanApprove(t *testing.T) {
	a := newApprover(t)
	for name, alter := range map[string]func(*http.Request){
		"another origin":        func(r *http.Request) { r.Header.Set("Origin", "http://other.test") },
		"another port":          func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:5173") },
		"a sandbox":             func(r *http.Request) { r.Header.Set("Origin", "null") },
		"no origin":             func(r *http.Request) { r.Header.Del("Origin") },
		"no token":              func(r *http.Request) { r.Header.Del("X-Vernier-Token") },
		"another board's token": func(r *http.Request) { r.Header.Set("X-Vernier-Token", newApprover(t).token) },
		"a name that leads here": func(r *http.Request) {
			r.Host = "other.test:8788"
			r.Header.Set("Origin", "http://other.test:8788")
		},
	} {
		if got := a.approve(alter); !strings.HasPrefix(got, "403, kept true") {
			t.Errorf("%s: %s", name, got)
		}
	}
	a.Says(a.approve(func(r *http.Request) { r.Method = http.MethodGet }), "405, kept true")
	a.Says(a.approve(func(*http.Request) {}), "200, kept false")
}

func TestTheBoardApprovesOnlyWhatItShowed(t *testing.T) {
	a := newApprover(t)
	a.Write("b.html", "edited")
	a.Says(a.approve(func(*http.Request) {}), "409, kept true", "b.html changed")
	a.Run()
	a.Says(a.approve(func(*http.Request) {}), "409, kept true", "other screenshots of b")
}

// The frames are of the same origin, which is the only kind that the page around them can look into.
func TestNoPageCanFrameTheBoard(t *testing.T) {
	board := report.NewBoard(changedPages(t).Ledger).Handler()
	routes := http.NewServeMux()
	routes.HandleFunc("/host", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><iframe src="/guarded/"></iframe><iframe src="/unguarded/"></iframe>`)
	})
	routes.HandleFunc("/{kind}/", func(w http.ResponseWriter, r *http.Request) {
		kind, answer := r.PathValue("kind"), httptest.NewRecorder()
		http.StripPrefix("/"+kind, board).ServeHTTP(answer, r)
		for name, values := range answer.Header() {
			if kind == "guarded" || name == "Content-Type" {
				w.Header()[name] = values
			}
		}
		_, _ = answer.Body.WriteTo(w)
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	var v visit
	v.sees(`[...document.querySelectorAll('iframe')].map(({ contentDocument: page }) => (page ? page.title : 'refused'))`, "refused,Gate fails")
	v.pay(t, api.Scene{Source: api.Source{URL: server.URL + "/host"}, View: api.View{Clock: api.ClockReal}})
}
