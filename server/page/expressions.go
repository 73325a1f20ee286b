package page

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// outcome is how a user's script ended. See scripts/values.js.
type outcome struct {
	Pending bool   `json:"pending"`
	Error   string `json:"error"`
	JSON    string `json:"json"`
	Truthy  bool   `json:"truthy"`
	TooLong bool   `json:"tooLong"`
}

// evaluate runs a user's script in the main document. A function is called, and a promise is given as long as
// the page can work without its time passing: awaiting it in Chrome would hang on a timer.
func (p *Page) evaluate(ctx context.Context, script string) (outcome, error) {
	return p.evaluateAs(ctx, script, script)
}

// evaluateAs runs the script in a preferred form, unless that is no JavaScript.
func (p *Page) evaluateAs(ctx context.Context, preferred, script string) (outcome, error) {
	top := p.watch.top()
	p.calls++
	params := runtime.EvaluateParams{Expression: preferred, ContextID: top.context, UserGesture: new(true), AllowUnsafeEvalBlockedByCSP: new(true)}
	ran, err := browser.Call(ctx, p.session, runtime.Evaluate, params)
	if err == nil && ran.ExceptionDetails != nil && ran.Result.ClassName == "SyntaxError" && ran.ExceptionDetails.StackTrace == nil {
		if preferred != script {
			return p.evaluate(ctx, script)
		}
		// An object literal, or an await, is an expression only inside a function.
		params.Expression = fmt.Sprintf("(async () => (%s\n))", script)
		if again, err := browser.Call(ctx, p.session, runtime.Evaluate, params); err == nil && again.ExceptionDetails == nil {
			ran = again
		}
	}
	switch {
	case err != nil:
		return outcome{}, err
	case ran.ExceptionDetails != nil:
		return outcome{Error: describeException(ran.ExceptionDetails)}, nil
	case ran.Result.ObjectID == "":
		return primitiveOutcome(ran.Result), nil
	}
	watched, err := p.callForHandle(ctx, top, "watchValue", handle(ran.Result.ObjectID), p.options.Host.Limits().ValueBytes)
	if err != nil {
		return outcome{}, err
	}
	result, err := call[outcome](ctx, p, top, "same", watched)
	for tries := 0; err == nil && result.Pending && tries < p.promiseTries(); tries++ {
		if err = p.clock.show(ctx); err == nil {
			result, err = call[outcome](ctx, p, top, "same", watched)
		}
	}
	return result, err
}

// promiseTries is how many frames a promise may take: one on the virtual clock, some seconds' worth on the real one.
func (p *Page) promiseTries() int {
	if p.settings.Virtual {
		return 1
	}
	return 600
}

func primitiveOutcome(value *runtime.RemoteObject) outcome {
	switch text := string(value.Value); {
	case value.UnserializableValue == "-0":
		return outcome{JSON: "0"}
	case text == "":
		return outcome{JSON: "null", Truthy: value.UnserializableValue != "" && value.UnserializableValue != "NaN" && value.UnserializableValue != "0n"}
	default:
		return outcome{JSON: text, Truthy: text != "false" && text != "0" && text != `""` && text != "null"}
	}
}

// Value evaluates a user's expression.
func (p *Page) Value(ctx context.Context, expression string) (json.RawMessage, error) {
	return guard(ctx, p, func(ctx context.Context) (json.RawMessage, error) {
		if err := p.showLayer(ctx, wholeLayer); err != nil {
			return nil, err
		}
		if err := p.clock.ensureShown(ctx); err != nil {
			return nil, err
		}
		// Chromium sends a string whole, however long. Inside an object it stays in the page, where watchValue measures it.
		limit := p.options.Host.Limits().ValueBytes
		boxed := fmt.Sprintf("(v => typeof v == 'string' && v.length > %d ? Object(v) : v)((%s\n))", limit, strings.TrimRight(expression, "; \n"))
		result, err := p.evaluateAs(ctx, boxed, expression)
		switch {
		case err != nil:
			return nil, err
		case result.TooLong:
			return nil, api.Problemf(api.Invalid, "the value of %s is larger than %d bytes; ask for less of it, or raise --max-value-bytes", clip(expression), limit)
		case result.Error != "":
			return nil, api.Problemf(api.StepFailed, "%s threw %s", clip(expression), clip(result.Error))
		case result.Pending:
			return nil, api.Problemf(api.StepFailed,
				"%s is a promise that does not settle while page time stands still; start it in an eval step, and wait_until it is done", clip(expression))
		}
		return json.RawMessage(result.JSON), nil
	})
}

func (p *Page) eval(ctx context.Context, script string) error {
	result, err := p.evaluate(ctx, script)
	if result.Error != "" {
		return api.Problemf(api.StepFailed, "it threw %s", clip(result.Error))
	}
	return ignoreRefusal(err) // it may have left the document
}

func (p *Page) waitUntil(ctx context.Context, expression string) error {
	var lastError string
	err := p.passUntil(ctx, clip(expression)+" was never true", func() (bool, error) {
		result, err := p.evaluate(ctx, expression)
		lastError = result.Error // what it reads may not exist yet
		return result.Truthy, ignoreRefusal(err)
	})
	if failedStep(err) && lastError != "" {
		return api.Problemf(api.StepFailed, "%s; it last threw %s", err, clip(lastError))
	}
	return err
}
