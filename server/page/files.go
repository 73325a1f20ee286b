package page

import (
	"context"
	"encoding/base64"
	"io"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpio "github.com/chromedp/cdproto/io"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/vernier/vernier/server/browser"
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
