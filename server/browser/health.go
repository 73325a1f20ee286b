package browser

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

const answerTimeout = 3 * time.Second

// Why is a reason for replacing a browser.
type Why string

// The reasons. They are the values of a metric's label.
const (
	Died      Why = "died"
	Frozen    Why = "frozen"
	Unclean   Why = "unclean"
	CutShort  Why = "cut_short"
	Worn      Why = "jobs"
	Swollen   Why = "memory"
	Reprofile Why = "profile"
)

// Whys lists them all.
var Whys = []Why{Died, Frozen, Unclean, CutShort, Worn, Swollen, Reprofile}

// end kills the browser. The first reason given is the one that stands.
func (b *Browser) end(why Why) {
	b.why.CompareAndSwap(nil, &why)
	b.kill()
}

// ended gives the reason that end was given, or "".
func (b *Browser) ended() Why {
	if why := b.why.Load(); why != nil {
		return *why
	}
	return ""
}

// examine ends a browser that has died, does not answer, or still holds something of an earlier job, and says which.
// No page may be open in it.
func (b *Browser) examine() Why {
	b.awaitDisposal()
	// A write to a frozen browser can block, and heeds no context.
	watchdog := time.AfterFunc(answerTimeout, func() { b.end(Frozen) })
	open, err := Call(context.Background(), b.Session, target.GetBrowserContexts, cdp.Empty{})
	switch {
	case !watchdog.Stop():
		b.end(Frozen)
	case err != nil || b.lostAVital():
		b.end(Died)
	case slices.ContainsFunc(open.BrowserContextIDs, func(id cdp.BrowserContextID) bool { return b.spare == nil || id != b.spare.Tab.Context }):
		b.end(Unclean)
	}
	return b.ended()
}
