package page

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/client/bundle"
	"github.com/vernier/vernier/server/browser"
)

//go:embed scripts/*.js
var scriptFiles embed.FS

// The scripts that run ahead of a worker's own, and ahead of a document's, in order.
var (
	workerScript = bundle.Join(scriptFiles, "scripts",
		"hooks.js", "random.js", "clock.js", "callbacks.js", "gsap.js", "work.js", "network.js", "workers.js")
	documentScript = workerScript + bundle.Join(scriptFiles, "scripts",
		"tree.js", "listeners.js", "styles.js", "hover.js", "sound.js", "video.js", "webaudio.js", "audiosources.js", "undecoded.js",
		"transitions.js", "motion.js", "rush.js", "moments.js", "controls.js",
		"values.js", "tofu.js", "broken.js", "scheme.js", "scrollers.js", "covers.js", "seen.js", "reader.js", "tour.js", "unclipped.js", "ignored.js",
		"trial.js", "rest.js", "size.js", "toolkit.js")
)

// tellBinding is the function through which the scripts speak to us.
const tellBinding = "__vernierTell"

// scriptSettings is `settings` in scripts/globals.d.ts.
type scriptSettings struct {
	Virtual   bool     `json:"virtual"`
	EpochMS   int64    `json:"epochMs"`
	StartMS   int64    `json:"startMs"`
	RefreshHz float64  `json:"refreshHz"`
	Scale     float64  `json:"scale"`
	Seed      int32    `json:"seed"`
	CSS       string   `json:"css"`
	Hide      []string `json:"hide"`
	Unclipped bool     `json:"unclipped"`

	WatchesSize bool `json:"watchesSize"`

	RecordsSound bool    `json:"recordsSound"`
	AudioSeconds float64 `json:"audioSeconds"`
}

// ownScriptURL names our scripts in stack traces, so that they can be left out of a page's errors.
const ownScriptURL = "vernier://page.js"

func (s scriptSettings) wrap(script string) string {
	return fmt.Sprintf("(settings => {'use strict';\n%s})(%s)\n//# sourceURL=%s", script, asJSON(s), ownScriptURL)
}

// asJSON is how any text or value enters a script: as data.
func asJSON(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // only our own types come here
	}
	return encoded
}

// handle is an object in a page.
type handle runtime.RemoteObjectID

// thrown is an exception from a script.
type thrown struct{ message string }

func (t *thrown) Error() string { return t.message }

// scriptCall is a call to a function in a document, under way.
type scriptCall struct {
	reply browser.Reply[runtime.CallFunctionOnResult]
}

// start calls the toolkit's function of that name. A handle among args arrives as its object.
func (p *Page) start(in document, name string, byValue bool, args ...any) scriptCall {
	if !slices.Contains(looksOnly, name) {
		p.calls++
	}
	return p.startFunction(in, "(...args) => __vernier."+name+"(...args)", byValue, args)
}

// functionCall is Runtime.callFunctionOn's parameters, with arguments that are sent even when "", [] or {}.
type functionCall struct {
	Declaration string                     `json:"functionDeclaration"`
	Context     runtime.ExecutionContextID `json:"executionContextId,omitzero"`
	Arguments   []argument                 `json:"arguments"`
	ByValue     bool                       `json:"returnByValue"`
}

// argument is undefined when it has neither field.
type argument struct {
	Value  jsonv2.Value `json:"value,omitzero"`
	Object handle       `json:"objectId,omitzero"`
}

var callFunction = cdp.Command[functionCall, runtime.CallFunctionOnResult]{Method: runtime.CommandCallFunctionOn}

func (p *Page) startFunction(in document, declaration string, byValue bool, args []any) scriptCall {
	params := functionCall{Declaration: declaration, Context: in.context, ByValue: byValue, Arguments: make([]argument, len(args))}
	for i, arg := range args {
		if object, ok := arg.(handle); ok {
			params.Arguments[i].Object = object
		} else {
			params.Arguments[i].Value = asJSON(arg)
		}
	}
	return scriptCall{browser.Send(p.session, callFunction, params)}
}

func (c scriptCall) object(ctx context.Context) (*runtime.RemoteObject, error) {
	answer, err := c.reply.Wait(ctx)
	if err != nil {
		return nil, err
	}
	if answer.ExceptionDetails != nil {
		return nil, &thrown{describeException(answer.ExceptionDetails)}
	}
	return answer.Result, nil
}

func decode[R any](ctx context.Context, c scriptCall) (result R, err error) {
	object, err := c.object(ctx)
	if err != nil || len(object.Value) == 0 {
		return result, err
	}
	return result, json.Unmarshal(object.Value, &result)
}

// call gives the value of a toolkit function in one document.
func call[R any](ctx context.Context, p *Page, in document, name string, args ...any) (R, error) {
	return decode[R](ctx, p.start(in, name, true, args...))
}

// run calls a toolkit function in one document for its effect.
func (p *Page) run(ctx context.Context, in document, name string, args ...any) error {
	_, err := p.start(in, name, true, args...).object(ctx)
	return err
}

// callForHandle gives the object that a toolkit function returns, or "" for null.
func (p *Page) callForHandle(ctx context.Context, in document, name string, args ...any) (handle, error) {
	object, err := p.start(in, name, false, args...).object(ctx)
	if err != nil {
		return "", err
	}
	return handle(object.ObjectID), nil
}

// elements gives the elements of the array that a call in a document returns.
func (p *Page) elements(ctx context.Context, in document, c scriptCall) ([]element, error) {
	array, err := c.object(ctx)
	if err != nil {
		return nil, err
	}
	return p.elementsIn(ctx, in, array)
}

func (p *Page) elementsIn(ctx context.Context, in document, array *runtime.RemoteObject) (elements []element, err error) {
	listed, err := browser.Call(ctx, p.session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: array.ObjectID, OwnProperties: new(true)})
	for _, entry := range listed.Result {
		if entry.Value != nil && entry.Value.ObjectID != "" {
			elements = append(elements, element{in, handle(entry.Value.ObjectID)})
		}
	}
	return elements, err
}

// callEverywhere gives the values of a toolkit function in every document, in one round trip.
// A document that goes away meanwhile is left out.
func callEverywhere[R any](ctx context.Context, p *Page, name string, args ...any) ([]R, error) {
	var calls []scriptCall
	for _, in := range p.watch.documents() {
		calls = append(calls, p.start(in, name, true, args...))
	}
	var results []R
	for _, c := range calls {
		result, err := decode[R](ctx, c)
		if refused(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// refused reports whether Chrome turned a command down, as it does once the command's document or node is gone.
func refused(err error) bool {
	_, ok := errors.AsType[*cdproto.Error](err)
	return ok
}
