package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/server/scene"
)

// notLoaded is what checkScript in scripts/toolkit.js throws.
const notLoaded = "the check's script is not loaded"

// callScript calls a function of a check's script, whose source is sent only to a document that lacks it.
func (p *Page) callScript(ctx context.Context, in document, script scene.Script, function string, byValue bool, args []any) (*runtime.RemoteObject, error) {
	p.calls++
	with := func(loader string) (*runtime.RemoteObject, error) {
		declaration := fmt.Sprintf("(...args) => __vernier.checkScript(%s, %s)[%s](...args)\n//# sourceURL=%s\n",
			asJSON(script.Name), loader, asJSON(function), ownScriptURL)
		return p.startFunction(in, declaration, byValue, args).object(ctx)
	}
	object, err := with("null")
	if exception, ok := errors.AsType[*thrown](err); ok && strings.Contains(exception.message, notLoaded) {
		return with("() => (" + strings.TrimRight(script.Source, "; \n") + "\n)")
	}
	return object, err
}

// Inspect calls a function of a check's script in each document that is shown on the canvas.
func (p *Page) Inspect(ctx context.Context, script scene.Script, function string, args ...any) ([]scene.Answer[json.RawMessage], error) {
	return guard(ctx, p, func(ctx context.Context) (answers []scene.Answer[json.RawMessage], err error) {
		defer p.camera.forget() // the script may restyle the page
		err = p.eachCanvasDocument(ctx, func(in document, within handle) error {
			at, err := p.place(ctx, in)
			if err != nil || !at.Shown {
				return err
			}
			object, err := p.callScript(ctx, in, script, function, true, append([]any{within}, args...))
			if err == nil {
				answers = append(answers, scene.Answer[json.RawMessage]{Frame: p.frameAt(at), Value: json.RawMessage(object.Value)})
			}
			return err
		})
		return answers, err
	})
}

func (p *Page) frameAt(at placement) scene.Frame {
	return scene.Frame{Prefix: at.Selector, X: at.X - p.canvas.box.X, Y: at.Y - p.canvas.box.Y, ScaleX: at.ScaleX, ScaleY: at.ScaleY}
}
