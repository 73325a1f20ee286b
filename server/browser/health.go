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
	Uprooted  Why = "folder"
)

// Whys lists them all.
var Whys = []Why{Died, Frozen, Unclean, CutShort, Worn, Swollen, Reprofile, Uprooted}

// Folder holds the browsers' profiles and fonts, and may be removed from under them.
type Folder interface {
	// Mend makes it again if need be, and says how often that has been needed.
	Mend() (repairs int, err error)
}

// footing is a folder as a browser found it at its launch.
type footing struct {
	folder  Folder // may be nil
	repairs int
}

func footingIn(folder Folder) (found footing, err error) {
	found.folder = folder
	if folder != nil {
		found.repairs, err = folder.Mend()
	}
	return found, err
}

func (f footing) lost() bool {
	now, err := footingIn(f.folder)
	return err != nil || now.repairs != f.repairs
}

// Discard ends a browser that holds something of a page which will not stop. It returns once the browser has gone.
func (b *Browser) Discard() {
	b.end(Unclean)
	<-b.Gone()
}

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

// examine ends a browser that has died, does not answer, has lost its files, or still holds something of an earlier job, and says which.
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
	case b.footing.lost():
		b.end(Uprooted)
	case slices.ContainsFunc(open.BrowserContextIDs, func(id cdp.BrowserContextID) bool { return b.spare == nil || id != b.spare.Tab.Context }):
		b.end(Unclean)
	}
	return b.ended()
}
