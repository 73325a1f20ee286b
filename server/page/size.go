package page

import "context"

// IgnoresSize says that the page, resized, is what a load at the new size would have become. See scripts/size.js.
// Steps are aimed by the layout, and a server may be told the size, so it is false for a page with either.
func (p *Page) IgnoresSize(ctx context.Context) (bool, error) {
	return guard(ctx, p, func(ctx context.Context) (bool, error) {
		alone := len(p.watch.documents()) == 1 && p.watch.snapshot().anyDocuments == 1
		plain := !p.view.FullPage && p.view.Selector == "" && !p.display.touch && p.settings.Virtual
		if !alone || !plain || len(p.options.Scene.Steps) > 0 || !p.isUpload(p.options.URL) {
			return false, nil
		}
		if err := p.adoptClosedShadowRoots(ctx); err != nil {
			return false, err
		}
		return call[bool](ctx, p, p.watch.top(), "ignoresSize")
	})
}
