package report_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

// visit is what a reader does on the board, and should see. Every visit is a job for the one service of these tests.
type visit struct {
	width int // of the window; 760 unless it is set
	steps []api.Step
}

const phoneWidth = 360

// Expressions for what a visit sees.
const (
	rowsShown  = `'[' + [...document.querySelectorAll('#rows .name')].map(name => name.textContent) + ']'`
	focused    = `document.activeElement.ariaLabel`
	inDrawer   = `document.querySelector('#drawer[open]')?.textContent`
	onPage     = `document.body.innerText`
	whatIsOpen = `'open: [' + [...document.querySelectorAll('dialog[open]')].map(dialog => dialog.id) + ']'`
	// greenIn is a function that says whether anything in an element is drawn in green.
	greenIn = `(root => [...root.querySelectorAll('*')].some(element => {
		for (let above = element; above; above = above.parentElement) if (getComputedStyle(above).filter === 'grayscale(1)') return false;
		const { color, backgroundColor } = getComputedStyle(element);
		return element.checkVisibility() && [color, backgroundColor].map(text => text.match(/[\d.]+/g)).some(([r, g, b]) => g - r > 10 && g - b > 5);
	}) ? 'some green' : 'no green')`
	green = greenIn + `(document.body)`
)

func cellAt(subject, check string) string { return fmt.Sprintf(`[data-key='[%q,%q]']`, subject, check) }

func quoted(text string) string {
	written, _ := json.Marshal(text)
	return string(written)
}

func (v *visit) do(step api.Step) { v.steps = append(v.steps, step) }

func (v *visit) eval(script string) { v.do(api.Step{Eval: script}) }

func (v *visit) click(selector string) { v.do(api.Step{Click: api.Element(selector)}) }

func (v *visit) press(keys ...string) {
	for _, key := range keys {
		v.do(api.Step{Press: key})
	}
}

func (v *visit) search(text string) {
	v.click("#search")
	v.press("Control+a")
	v.do(api.Step{Type: &api.Typing{Text: text}})
}

// follow goes to a link into the board.
func (v *visit) follow(hash string) { v.eval("location.hash = " + quoted(hash)) }

// sees waits for an expression to have each text in it.
func (v *visit) sees(expression string, texts ...string) {
	for _, text := range texts {
		v.do(api.Step{WaitUntil: fmt.Sprintf("String(%s).includes(%s)", expression, quoted(text))})
	}
}

// seesAtOnce is sees without the wait, for what must not be otherwise even for a moment.
func (v *visit) seesAtOnce(expression, text string) {
	v.eval(fmt.Sprintf("{ const seen = String(%s); if (!seen.includes(%s)) throw new Error('it shows ' + seen) }", expression, quoted(text)))
}

func (v *visit) pay(t *testing.T, scene api.Scene, uploads ...client.Upload) *api.Measurement {
	t.Helper()
	scene.Steps, scene.View.Width, scene.View.Height, scene.View.Compositor = v.steps, cmp.Or(v.width, 760), 800, api.CompositorSoftware
	seen, err := client.New(servertest.URL(t)).Measure(t.Context(), api.MeasureRequest{Scene: scene}, uploads...)
	if err != nil {
		t.Fatal(err)
	}
	for _, thrown := range seen.Page.Errors {
		t.Errorf("the page has the error %v", thrown)
	}
	if len(seen.Page.Dialogs) > 0 {
		t.Errorf("dialogs %v", seen.Page.Dialogs)
	}
	return seen
}
