package page

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// into, in a selector, goes from a frame or a shadow host to what is inside it.
const into = " >>> "

// element is an element of one of the page's documents.
type element struct {
	in     document
	handle handle
}

// find gives the element that a selector names. One that the main document lacks is looked for in its frames.
func (p *Page) find(ctx context.Context, selector string) (element, error) {
	if err := p.adoptClosedShadowRoots(ctx); err != nil {
		return element{}, err
	}
	for _, in := range p.watch.documents() {
		found, err := p.findFrom(ctx, in, selector)
		if _, ok := errors.AsType[*thrown](err); ok {
			return element{}, api.Problemf(api.Invalid, "%q is not a CSS selector", selector)
		}
		if !refused(err) && (err != nil || found.handle != "") {
			return found, err
		}
	}
	return element{}, notFound(selector)
}

func notFound(selector string) error {
	return api.Problemf(api.StepFailed, "nothing matches %s; if it appears later, put a wait_for step first", selector)
}

func (p *Page) findFrom(ctx context.Context, in document, selector string) (element, error) {
	at := element{in: in}
	for part := range strings.SplitSeq(selector, strings.TrimSpace(into)) {
		if at.handle != "" {
			inner, isFrame, err := p.contentOf(ctx, at)
			if err != nil {
				return element{}, err
			}
			if isFrame {
				at = element{in: inner}
			}
		}
		var err error
		if at.handle, err = p.callForHandle(ctx, at.in, "findElement", part, at.handle); err != nil || at.handle == "" {
			return element{}, err
		}
	}
	return at, nil
}

// contentOf gives the document inside a frame element.
func (p *Page) contentOf(ctx context.Context, owner element) (inner document, isFrame bool, err error) {
	described, err := browser.Call(ctx, p.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: runtime.RemoteObjectID(owner.handle)})
	if err != nil || described.Node.FrameID == owner.in.frame {
		return inner, false, err
	}
	inner, isFrame = p.watch.documentOf(described.Node.FrameID)
	return inner, isFrame, nil
}

// ownerOf gives the frame element that holds a document.
func (p *Page) ownerOf(ctx context.Context, inner document) (element, error) {
	parent := p.watch.parentOf(inner)
	owner, err := browser.Call(ctx, p.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: inner.frame})
	if err != nil {
		return element{}, err
	}
	return p.resolve(ctx, parent, owner.BackendNodeID)
}

func (p *Page) resolve(ctx context.Context, in document, node cdp.BackendNodeID) (element, error) {
	resolved, err := browser.Call(ctx, p.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: in.context})
	if err != nil {
		return element{}, err
	}
	return element{in, handle(resolved.Object.ObjectID)}, nil
}

// placement is where a document lies in the main viewport.
type placement struct {
	// Selector leads to the document: "" or one that ends in into.
	Selector string  `json:"selector"`
	Shown    bool    `json:"shown"`
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	ScaleX   float64 `json:"scaleX"`
	ScaleY   float64 `json:"scaleY"`
}

func (at placement) box(b api.Box) api.Box {
	return api.Box{X: at.X + b.X*at.ScaleX, Y: at.Y + b.Y*at.ScaleY, Width: b.Width * at.ScaleX, Height: b.Height * at.ScaleY}
}

func (p *Page) place(ctx context.Context, in document) (placement, error) {
	if in.frame == p.watch.mainFrame {
		return placement{Shown: true, ScaleX: 1, ScaleY: 1}, nil
	}
	owner, err := p.ownerOf(ctx, in)
	if err != nil {
		return placement{}, err
	}
	inner, err := call[placement](ctx, p, owner.in, "placeFrame", owner.handle)
	if err != nil {
		return placement{}, err
	}
	outer, err := p.place(ctx, owner.in)
	corner := outer.box(api.Box{X: inner.X, Y: inner.Y, Width: inner.ScaleX, Height: inner.ScaleY})
	return placement{
		Selector: outer.Selector + inner.Selector + into, Shown: outer.Shown && inner.Shown,
		X: corner.X, Y: corner.Y, ScaleX: corner.Width, ScaleY: corner.Height,
	}, err
}

// viewportBox is an element's box in the main viewport.
func (p *Page) viewportBox(ctx context.Context, e element) (api.Box, error) {
	box, err := call[api.Box](ctx, p, e.in, "boxOf", e.handle)
	if err != nil {
		return box, err
	}
	at, err := p.place(ctx, e.in)
	return at.box(box), err
}

// Locate gives the box of the element that a selector finds, in CSS px of the canvas.
func (p *Page) Locate(ctx context.Context, selector string) (api.Box, error) {
	return guard(ctx, p, func(ctx context.Context) (api.Box, error) {
		if err := p.clock.ensureShown(ctx); err != nil {
			return api.Box{}, err
		}
		found, err := p.find(ctx, selector)
		if err != nil {
			return api.Box{}, err
		}
		box, err := p.viewportBox(ctx, found)
		return p.canvas.local(box), err
	})
}

// domNode is as much of a DOM node as leads to shadow roots.
type domNode struct {
	ID             cdp.BackendNodeID `json:"backendNodeId"`
	FrameID        cdp.FrameID       `json:"frameId"`
	ShadowRootType string            `json:"shadowRootType"`
	Children       []domNode         `json:"children"`
	ShadowRoots    []domNode         `json:"shadowRoots"`
	Content        *domNode          `json:"contentDocument"`
}

var describeTree = cdp.Command[dom.DescribeNodeParams, struct {
	Node domNode `json:"node"`
}]{Method: dom.CommandDescribeNode}

// adoptClosedShadowRoots shows our scripts the closed roots that the HTML parser made, which no script can reach.
// Only loading makes those, so it looks again only after something has loaded.
func (p *Page) adoptClosedShadowRoots(ctx context.Context) error {
	loads := p.watch.snapshot().loads
	if loads == p.seenShadowsAt {
		return nil
	}
	p.seenShadowsAt = loads
	top := p.watch.top()
	root, err := p.callForHandle(ctx, top, "document")
	if err != nil {
		return ignoreRefusal(err)
	}
	tree, err := browser.Call(ctx, p.session, describeTree,
		dom.DescribeNodeParams{ObjectID: runtime.RemoteObjectID(root), Depth: new(int64(maxTreeDepth)), Pierce: new(true)})
	if err != nil {
		return ignoreRefusal(err)
	}
	return ignoreRefusal(p.adoptBelow(ctx, top, tree.Node))
}

// maxTreeDepth keeps a description within the nesting that Chrome can send.
const maxTreeDepth = 100

func (p *Page) adoptBelow(ctx context.Context, in document, node domNode) error {
	if node.ShadowRootType == "closed" {
		root, err := p.resolve(ctx, in, node.ID)
		if err != nil {
			return err
		}
		if err := p.run(ctx, in, "adoptShadowRoot", root.handle); err != nil {
			return err
		}
	}
	if inner, ok := p.watch.documentOf(node.FrameID); ok && node.Content != nil {
		return p.adoptBelow(ctx, inner, *node.Content)
	}
	for _, child := range append(node.ShadowRoots, node.Children...) {
		if err := p.adoptBelow(ctx, in, child); err != nil {
			return err
		}
	}
	return nil
}

func ignoreRefusal(err error) error {
	if refused(err) {
		return nil
	}
	return err
}
