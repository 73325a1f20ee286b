package page

import (
	"context"
	"encoding/base64"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpio "github.com/chromedp/cdproto/io"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// namedCopy gives an upload a path that ends in its own name, which is the name that a file input shows.
func (p *Page) namedCopy(name string) (string, error) {
	stored, err := p.options.Host.Upload(name)
	if err != nil {
		return "", err
	}
	dir := p.options.Host.Scratch("")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	named := filepath.Join(dir, path.Base(name))
	return named, os.Link(stored, named)
}

// download is a file that a page has begun to save.
type download struct {
	guid, name string
	state      cdpbrowser.DownloadProgressState
}

// downloads are in the order in which they began.
type downloads []download

// hearDownloads listens to the browser itself, which reports them for the page.
func (w *watch) hearDownloads(in cdp.BrowserContextID) browser.Listener {
	limit := float64(w.page.options.Host.Limits().BodyBytes)
	return func(method cdproto.MethodType, params jsonv2.Value) {
		defer w.lockToChange()()
		switch method {
		case cdproto.EventBrowserDownloadWillBegin:
			begun := event[cdpbrowser.EventDownloadWillBegin](params)
			w.downloads = append(w.downloads, download{guid: begun.GUID, name: begun.SuggestedFilename})
		case cdproto.EventBrowserDownloadProgress:
			progress := event[cdpbrowser.EventDownloadProgress](params)
			if at := slices.IndexFunc(w.downloads, func(d download) bool { return d.guid == progress.GUID }); at >= 0 {
				w.downloads[at].state = progress.State
			}
			if progress.State == cdpbrowser.DownloadProgressStateInProgress && progress.ReceivedBytes > limit {
				go browser.Send(w.page.browser.Session, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: progress.GUID, BrowserContextID: in})
			}
		}
	}
}

func (w *watch) copyDownloads() downloads {
	defer w.lock()()
	return slices.Clone(w.downloads)
}

// Download waits for the last file that the page saved, passing page time until it saves one.
func (p *Page) Download(ctx context.Context) (scene.Download, error) {
	return guard(ctx, p, func(ctx context.Context) (scene.Download, error) {
		w := p.watch
		// The browser announces a download a moment after the page asks for it, by the real clock.
		for until := time.Now().Add(250 * time.Millisecond); time.Now().Before(until) && len(w.copyDownloads()) == 0; {
			if err := w.sleep(ctx, time.Until(until)); err != nil {
				return scene.Download{}, err
			}
		}
		if err := p.passUntil(ctx, "the page saved no file", func() (bool, error) { return len(w.copyDownloads()) > 0, nil }); err != nil {
			return scene.Download{}, err
		}
		last := len(w.copyDownloads()) - 1
		for {
			switch saved := w.copyDownloads()[last]; saved.state {
			case cdpbrowser.DownloadProgressStateCompleted:
				return p.keep(saved)
			case cdpbrowser.DownloadProgressStateCanceled:
				limit := p.options.Host.Limits().BodyBytes
				return scene.Download{}, api.Problemf(api.StepFailed, "the download of %s failed, or passed the limit of %d bytes", saved.name, limit)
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

var readStream = cdp.Command[cdpio.ReadParams, struct {
	Data string `json:"data"`
	EOF  bool   `json:"eof"`
}]{Method: cdpio.CommandRead}

// PDF prints the page as it is now, on pages the size of its viewport unless its styles name a size.
func (p *Page) PDF(ctx context.Context, to io.Writer) error {
	const pxPerInch = 96
	return p.guarded(ctx, func(ctx context.Context) error {
		if _, err := p.shoot(ctx, wholeLayer); err != nil {
			return err
		}
		none := new(0.0)
		paper := p.viewport()
		if p.view.FullPage {
			paper = p.canvas.box
		}
		printing := browser.Send(p.session, cdppage.PrintToPDF, cdppage.PrintToPDFParams{
			PaperWidth: paper.Width / pxPerInch, PaperHeight: paper.Height / pxPerInch, PreferCSSPageSize: new(true), PrintBackground: new(true),
			MarginTop: none, MarginBottom: none, MarginLeft: none, MarginRight: none, TransferMode: cdppage.PrintToPDFTransferModeReturnAsStream,
		})
		for !printing.Ready() { // print styles may load fonts and images, for which the page must run
			if err := p.clock.show(ctx); err != nil {
				return err
			}
			if err := p.watch.sleep(ctx, 20*time.Millisecond); err != nil {
				return err
			}
		}
		printed, err := printing.Wait(ctx)
		if err != nil {
			return err
		}
		defer browser.Send(p.session, cdpio.Close, cdpio.CloseParams{Handle: printed.Stream})
		for {
			chunk, err := browser.Call(ctx, p.session, readStream, cdpio.ReadParams{Handle: printed.Stream})
			if err != nil {
				return err
			}
			data, err := base64.StdEncoding.DecodeString(chunk.Data)
			if err != nil {
				return err
			}
			if _, err := to.Write(data); err != nil || chunk.EOF {
				return err
			}
		}
	})
}
