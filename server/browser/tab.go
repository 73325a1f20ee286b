package browser

import (
	"context"
	"net"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

const (
	makeWithin = 30 * time.Second
	// closeWithin bounds the wait for a context's disposal, which is what cures loops, dialogs and crashes.
	closeWithin = 2 * time.Second
	// windowSide is that of every tab's window, in px. Emulation gives the page its own size.
	windowSide = 64
	// noDocument starts a tab's renderer and loads nothing. After about:blank, the first load would make a new frame and compositor.
	noDocument = "javascript:void 0"
)

// Tab is an empty page in a browser context of its own.
type Tab struct {
	Session
	Context cdp.BrowserContextID
	Frame   cdp.FrameID

	// Equipped is for whoever gives the tab its scripts, to note that it has them.
	Equipped bool

	root    Session
	browser *Browser
}

// NewTab makes a tab whose every connection goes through the proxy at a host:port, or directly if that is empty.
func (b *Browser) NewTab(ctx context.Context, proxy string) (*Tab, error) {
	b.awaitDisposal()
	// Not abandoned with ctx: a context that is made must be known, to be disposed of.
	making, cancel := context.WithTimeout(context.WithoutCancel(ctx), makeWithin)
	defer cancel()
	made, err := Call(making, b.Session, target.CreateBrowserContext, target.CreateBrowserContextParams{ProxyServer: proxy, ProxyBypassList: "<-loopback>"})
	if err != nil {
		return nil, err
	}
	tab := &Tab{Context: made.BrowserContextID, root: b.Session, browser: b}
	if err := tab.open(ctx); err != nil {
		tab.Close()
		return nil, err
	}
	return tab, nil
}

func (t *Tab) open(ctx context.Context) error {
	created, err := Call(ctx, t.root, target.CreateTarget, target.CreateTargetParams{
		URL: noDocument, BrowserContextID: t.Context, Width: windowSide, Height: windowSide, EnableBeginFrameControl: new(true),
	})
	if err != nil {
		return err
	}
	attached, err := Call(ctx, t.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	t.Session, t.Frame = t.root.Attached(attached.SessionID), cdp.FrameID(created.TargetID)
	return err
}

// Beside makes a second tab in the same context, with which it shares its cookies and storage, and its end.
func (t *Tab) Beside(ctx context.Context) (*Tab, error) {
	second := &Tab{Context: t.Context, root: t.root, browser: t.browser}
	return second, second.open(ctx)
}

// Close disposes of the tab and everything that it stored or opened. It returns once the tab can begin no download.
// The rest is waited for by whoever next needs the browser, so that a job's answer need not.
func (t *Tab) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeWithin)
	defer cancel()
	refusal := cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.Context, EventsEnabled: new(true)}
	answered := Send(t.root, cdpbrowser.SetDownloadBehavior, refusal).Err(ctx) == nil
	disposal := Send(t.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.Context})
	if answered {
		t.browser.disposal.Store(&disposal)
	} else {
		_ = disposal.Err(ctx)
	}
}

func (b *Browser) awaitDisposal() {
	if disposal := b.disposal.Swap(nil); disposal != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closeWithin)
		defer cancel()
		_ = disposal.Err(ctx) // examine finds a context that is left
	}
}

// Spare is a tab made between jobs, so that the next need not wait for a renderer to start.
// A context's proxy is fixed when it is made, so the tab comes with the listener on which its proxy must serve.
type Spare struct {
	Tab   *Tab
	Proxy net.Listener
}

// makeSpare may fail: the next job then makes its own tab, and meets the cause itself.
func (b *Browser) makeSpare(ctx context.Context, warm func(*Tab)) {
	if b.spare != nil {
		return
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	tab, err := b.NewTab(ctx, listener.Addr().String())
	if err != nil {
		_ = listener.Close()
		return
	}
	if warm != nil {
		// A write to a frozen browser can block, and heeds no context.
		defer context.AfterFunc(ctx, func() { b.end(Frozen) })()
		warm(tab)
	}
	b.spare = &Spare{Tab: tab, Proxy: listener}
}

// TakeSpare hands over the spare tab, or nil if there is none or its renderer has died while it waited.
func (b *Browser) TakeSpare(ctx context.Context) *Spare {
	spare := b.spare
	if spare == nil {
		return nil
	}
	b.spare = nil
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if Send(spare.Tab.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Err(ctx) != nil {
		spare.Tab.Close()
		_ = spare.Proxy.Close()
		return nil
	}
	return spare
}
