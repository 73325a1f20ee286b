package page

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// download is a file that a page has begun to save.
type download struct {
	guid, name string
	state      cdpbrowser.DownloadProgressState
	bytes      float64
}

// downloads are those of one page. Together they may be as many and as large as a request's uploads.
type downloads struct {
	last     download
	underWay map[string]download // by guid
	begun    int
	bytes    float64
	stopped  bool // by a limit
}

func (p *Page) catchDownloads() sent {
	p.downloadDir = p.options.Host.Scratch("")
	p.watch.downloads.underWay = map[string]download{}
	p.browser.Listen(p.watch.hearDownloads(p.tab.Context))
	return browser.Send(p.browser.Session, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: p.tab.Context, DownloadPath: p.downloadDir, EventsEnabled: new(true),
	})
}

// hearDownloads listens to the browser itself, which reports them for the page.
func (w *watch) hearDownloads(in cdp.BrowserContextID) browser.Listener {
	host := w.page.options.Host
	limits := host.Limits()
	return func(method cdproto.MethodType, params jsonv2.Value) {
		defer w.lockToChange()()
		d := &w.downloads
		switch method {
		case cdproto.EventBrowserDownloadWillBegin:
			d.begin(event[cdpbrowser.EventDownloadWillBegin](params))
		case cdproto.EventBrowserDownloadProgress:
			d.advance(event[cdpbrowser.EventDownloadProgress](params))
		}
		if d.stopped || (d.begun <= limits.Files && d.bytes <= float64(limits.BodyBytes)) {
			return
		}
		d.stopped = true
		host.Note("the page was stopped from saving more files: " + downloadLimit(limits))
		go w.stopDownloads(in)
	}
}

func (d *downloads) begin(begun cdpbrowser.EventDownloadWillBegin) {
	d.begun++
	d.last = download{guid: begun.GUID, name: begun.SuggestedFilename}
	d.underWay[begun.GUID] = d.last
}

func (d *downloads) advance(progress cdpbrowser.EventDownloadProgress) {
	one, known := d.underWay[progress.GUID]
	if !known {
		return
	}
	d.bytes += progress.ReceivedBytes - one.bytes
	one.state, one.bytes = progress.State, progress.ReceivedBytes
	d.underWay[one.guid] = one
	if one.state != cdpbrowser.DownloadProgressStateInProgress {
		delete(d.underWay, one.guid)
	}
	if one.guid == d.last.guid {
		d.last = one
	}
}

// stopDownloads refuses further ones, and then cancels those that have begun.
func (w *watch) stopDownloads(in cdp.BrowserContextID) {
	session := w.page.browser.Session
	refusal := cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: in, EventsEnabled: new(true)}
	if browser.Send(session, cdpbrowser.SetDownloadBehavior, refusal).Err(w.page.life) != nil {
		return
	}
	for guid := range w.copyDownloads().underWay {
		browser.Send(session, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: guid, BrowserContextID: in})
	}
}

func downloadLimit(limits api.ServiceLimits) string {
	return fmt.Sprintf("a page may save %d files and %d bytes in all, as --max-files and --max-body-bytes say", limits.Files, limits.BodyBytes)
}

func (w *watch) copyDownloads() downloads {
	defer w.lock()()
	copied := w.downloads
	copied.underWay = maps.Clone(copied.underWay)
	return copied
}

// closeTab ends the whole browser if the page was still saving. Chromium goes on writing such files after their
// context is disposed of, and makes their folder again if it has gone.
func (p *Page) closeTab() {
	if p.watch == nil {
		p.tab.Close()
		return
	}
	before := p.watch.copyDownloads()
	if len(before.underWay) == 0 {
		p.tab.Close()
	}
	if len(before.underWay) > 0 || p.watch.copyDownloads().begun > before.begun {
		p.browser.Discard()
	}
}

// Download waits for the last file that the page saved, passing page time until it saves one.
func (p *Page) Download(ctx context.Context) (scene.Download, error) {
	return guard(ctx, p, func(ctx context.Context) (scene.Download, error) {
		w := p.watch
		// The browser announces a download a moment after the page asks for it, by the real clock.
		for until := time.Now().Add(250 * time.Millisecond); time.Now().Before(until) && w.copyDownloads().begun == 0; {
			if err := w.sleep(ctx, time.Until(until)); err != nil {
				return scene.Download{}, err
			}
		}
		if err := p.passUntil(ctx, "the page saved no file", func() (bool, error) { return w.copyDownloads().begun > 0, nil }); err != nil {
			return scene.Download{}, err
		}
		for {
			switch all := w.copyDownloads(); {
			case all.stopped:
				return scene.Download{}, api.Problemf(api.StepFailed, "the download of %s passed the limit: %s", all.last.name, downloadLimit(p.options.Host.Limits()))
			case all.last.state == cdpbrowser.DownloadProgressStateCompleted:
				return p.keep(all.last)
			case all.last.state == cdpbrowser.DownloadProgressStateCanceled:
				return scene.Download{}, api.Problemf(api.StepFailed, "the download of %s failed", all.last.name)
			}
			if err := w.sleep(ctx, time.Second); err != nil {
				return scene.Download{}, err
			}
		}
	})
}

// keep takes a download out of the browser's folder, which is emptied when the page closes.
func (p *Page) keep(saved download) (scene.Download, error) {
	kept := p.options.Host.Scratch("")
	return scene.Download{Name: saved.name, Path: kept}, os.Link(filepath.Join(p.downloadDir, saved.guid), kept)
}
