package page

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

var _ scene.Holder = (*Page)(nil)

// held is a scene.Element.
type held struct {
	element
	page *Page
}

// Elements gives the elements that a function of a check's script returns in the documents shown on the canvas.
func (p *Page) Elements(ctx context.Context, script scene.Script, function string) ([]scene.Element, error) {
	return guard(ctx, p, func(ctx context.Context) (elements []scene.Element, err error) {
		err = p.eachCanvasDocument(ctx, func(in document, within handle) error {
			if at, err := p.place(ctx, in); err != nil || !at.Shown {
				return err
			}
			array, err := p.callScript(ctx, in, script, function, false, []any{within})
			if err != nil {
				return err
			}
			listed, err := p.elementsIn(ctx, in, array)
			for _, one := range listed {
				elements = append(elements, held{one, p})
			}
			return err
		})
		return elements, err
	})
}

// focusedElement looks through shadow roots, closed ones too. The innermost is listed last.
const focusedElement = `() => __vernier.allRoots().map(root => root.activeElement).findLast(element => element && element !== document.body) ?? null`

// Focused is the element that has the keyboard.
func (p *Page) Focused(ctx context.Context) (scene.Element, error) {
	return p.descend(ctx, func(ctx context.Context, in document) (handle, error) {
		object, err := p.startFunction(in, focusedElement, false, nil).object(ctx)
		if err != nil {
			return "", err
		}
		return handle(object.ObjectID), nil
	})
}

// ElementAt is what a pointer lands on at a point of the canvas.
func (p *Page) ElementAt(ctx context.Context, x, y float64) (scene.Element, error) {
	return p.descend(ctx, func(ctx context.Context, in document) (handle, error) {
		at, err := p.place(ctx, in)
		if err != nil {
			return "", err
		}
		return p.callForHandle(ctx, in, "elementAt", (p.canvas.box.X+x-at.X)/at.ScaleX, (p.canvas.box.Y+y-at.Y)/at.ScaleY)
	})
}

// descend picks an element of the main document, and while that is a frame, one of the document inside.
func (p *Page) descend(ctx context.Context, pick func(context.Context, document) (handle, error)) (scene.Element, error) {
	return guard(ctx, p, func(ctx context.Context) (found scene.Element, err error) {
		for in, isFrame := p.watch.top(), true; isFrame && err == nil; {
			at := element{in: in}
			if at.handle, err = pick(ctx, in); at.handle == "" {
				break
			}
			found = held{at, p}
			in, isFrame, err = p.contentOf(ctx, at)
		}
		return found, ignoreRefusal(err)
	})
}

// Unhover takes the pointer off the page.
func (p *Page) Unhover(ctx context.Context) error {
	return p.guarded(ctx, func(ctx context.Context) error {
		return p.doStep(ctx, func(ctx context.Context) error { return p.mouse(ctx, moved(offPage)) }, true)
	})
}

// about is guard for work on an element, whose document may have gone.
func about[R any](ctx context.Context, h held, work func(context.Context) (R, error)) (R, error) {
	h.page.options.Host.Allow(tickAllowance)
	result, err := guard(ctx, h.page, work)
	if refused(err) {
		err = scene.ErrLeft
	}
	return result, err
}

func (h held) Call(ctx context.Context, script scene.Script, function string, args ...any) (scene.Answer[json.RawMessage], error) {
	p := h.page
	return about(ctx, h, func(ctx context.Context) (answer scene.Answer[json.RawMessage], err error) {
		defer p.camera.forget() // the script may restyle the page
		object, err := p.callScript(ctx, h.in, script, function, true, append([]any{h.handle}, args...))
		if err != nil {
			return answer, err
		}
		at, err := p.place(ctx, h.in)
		return scene.Answer[json.RawMessage]{Frame: p.frameAt(at), Value: json.RawMessage(object.Value)}, err
	})
}

func (h held) Frame(ctx context.Context) (scene.Frame, error) {
	return about(ctx, h, func(ctx context.Context) (scene.Frame, error) {
		at, err := h.page.place(ctx, h.in)
		return h.page.frameAt(at), err
	})
}

func (h held) ID(ctx context.Context) (int64, error) {
	return about(ctx, h, func(ctx context.Context) (int64, error) {
		described, err := browser.Call(ctx, h.page.session, describeTree, dom.DescribeNodeParams{ObjectID: runtime.RemoteObjectID(h.handle), Depth: new(int64(0))})
		return int64(described.Node.ID), err
	})
}

// accessibleNode is Accessibility.getPartialAXTree without its lists of names, to which each Chrome adds.
var accessibleNode = cdp.Command[accessibility.GetPartialAXTreeParams, struct {
	Nodes []struct {
		Ignored bool   `json:"ignored"`
		Role    axText `json:"role"`
		Name    axText `json:"name"`
	} `json:"nodes"`
}]{Method: accessibility.CommandGetPartialAXTree}

type axText struct {
	Value string `json:"value"`
}

func (h held) Accessible(ctx context.Context) (scene.Accessible, error) {
	return about(ctx, h, func(ctx context.Context) (scene.Accessible, error) {
		// Enabled, Chrome keeps the tree. Otherwise it builds all of it for each question.
		if !h.page.keepsAccessibleTree {
			browser.Send(h.page.session, accessibility.Enable, cdp.Empty{})
			h.page.keepsAccessibleTree = true
		}
		tree, err := browser.Call(ctx, h.page.session, accessibleNode, accessibility.GetPartialAXTreeParams{
			ObjectID: runtime.RemoteObjectID(h.handle), FetchRelatives: new(false),
		})
		if err != nil || len(tree.Nodes) == 0 {
			return scene.Accessible{Ignored: true}, err
		}
		node := tree.Nodes[0]
		return scene.Accessible{Role: node.Role.Value, Name: node.Name.Value, Ignored: node.Ignored}, nil
	})
}
