package smoke

import (
	"cmp"
	"context"
	_ "embed"
	"image"
	"image/color"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

//go:embed look.js
var lookSource string

var look = scene.Script{Name: "smoke", Source: lookSource}

// facts are what was seen. A part that was not reached is nil.
type facts struct {
	atMS     float64
	canvas   scene.Canvas
	picture  *image.NRGBA
	journal  *api.PageFacts
	document *document
	// scrolledOnPurpose says that the document's place is the request's doing.
	scrolledOnPurpose bool
	slabs             []slab
	brokenMedia       *[]scene.BrokenMedium
	// askers has, by address, the first element whose image or video is broken.
	askers map[string]string
	// ownPaintedLimit says that the request set it, so that it holds for a page of few words too.
	ownPaintedLimit bool
}

// wants are the facts that cost something to gather.
type wants struct{ slabs, brokenMedia bool }

// document is the answer of describe in look.js.
type document struct {
	Overflow   float64
	Widest     *element
	AtFragment bool
	Canvases   []element
	// Words are the first lines of text in view, unless they only ask the reader to wait.
	Words []api.Box
}

type element struct {
	Selector string
	Box      api.Box
}

// slab is a canvas over half the viewport.
type slab struct {
	element
	own     string // its selector in its own document
	pixels  image.Rectangle
	color   color.NRGBA
	percent float64
}

func gather(ctx context.Context, job scene.Job, request *api.SmokeRequest, wanted wants) (seen facts, err error) {
	// The steps are done afterwards, so that an error that made one fail is still reported.
	subject := request.Scene
	subject.Steps, seen.atMS = nil, atMS(request)
	opened, err := job.OpenAnyStatus(ctx, subject)
	if err != nil {
		return seen, err
	}
	defer opened.Close()
	page, isPage := opened.(scene.Page)
	if !isPage {
		return seen, api.Problemf(api.Unsupported, "smoke is for pages, and the source is an image or a video; use the media check")
	}
	seen.scrolledOnPurpose, err = doSteps(ctx, page, request.Steps)
	if err == nil {
		err = page.Seek(ctx, seen.atMS)
	}
	if err = cmp.Or(err, seen.readJournal(ctx, page)); err != nil {
		return seen, err
	}
	if err = seen.readDocument(ctx, page, wanted); seen.document == nil {
		return seen, err
	}
	// A fragment scrolls to its element, and so does view.selector.
	seen.scrolledOnPurpose = seen.scrolledOnPurpose || seen.document.AtFragment || request.View.Selector != ""
	if seen.scrolledOnPurpose {
		job.Note("scroll was not judged, because a step, a #fragment or view.selector placed the document")
	}
	return seen, err
}

// Examine judges a page as it stands. shown is its picture, or nil if none has been taken.
func Examine(ctx context.Context, page scene.Page, shown *image.NRGBA, sheet *check.Sheet) error {
	seen := facts{picture: shown}
	err := seen.readJournal(ctx, page)
	if err == nil {
		err = seen.readDocument(ctx, page, wantsOf(sheet))
	}
	judge(seen, nil, sheet)
	return err
}

func wantsOf(sheet *check.Sheet) wants {
	return wants{slabs: sheet.Rule("slab").Wanted(), brokenMedia: sheet.Rule("broken-media").Wanted()}
}

// readJournal also takes the picture, unless there is one. Either is kept if the other fails.
func (seen *facts) readJournal(ctx context.Context, page scene.Page) (unseen error) {
	if seen.picture == nil {
		seen.picture, unseen = page.Picture(ctx)
	}
	journal, unread := page.Facts(ctx)
	if seen.canvas = page.Canvas(); unread == nil {
		seen.journal = &journal
	}
	return cmp.Or(unseen, unread)
}

func (seen *facts) readDocument(ctx context.Context, page scene.Page, wanted wants) error {
	documents, err := scene.Inspect[document](ctx, page, look, "describe")
	if err != nil || len(documents) == 0 {
		return cmp.Or[error](err, api.Problemf(api.Unsupported, "the page shows no document"))
	}
	seen.document = &documents[0].Value
	for i, line := range seen.document.Words {
		seen.document.Words[i] = documents[0].Frame.Box(line)
	}
	if wanted.slabs {
		seen.slabs = slabsIn(documents, seen.canvas, seen.picture)
		err = lookPastOverlays(ctx, page, seen.picture, seen.slabs)
	}
	if err == nil && wanted.brokenMedia {
		err = findBrokenMedia(ctx, page, seen)
	}
	return err
}

// findBrokenMedia waits for the images that are on their way, such as lazy ones that the picture set off, so the
// failed requests are read again.
func findBrokenMedia(ctx context.Context, page scene.Page, seen *facts) error {
	broken, err := page.BrokenMedia(ctx)
	if err != nil {
		return err
	}
	later, err := page.Facts(ctx)
	if err != nil {
		return err
	}
	hasURL := func(requests []api.FailedRequest, url string) bool {
		return slices.ContainsFunc(requests, func(failed api.FailedRequest) bool { return failed.URL == url })
	}
	for _, failed := range later.FailedRequests {
		isMedium := slices.ContainsFunc(broken, func(medium scene.BrokenMedium) bool { return medium.URL == failed.URL })
		if isMedium && !hasURL(seen.journal.FailedRequests, failed.URL) {
			seen.journal.FailedRequests = append(seen.journal.FailedRequests, failed)
		}
	}
	seen.askers = map[string]string{}
	for _, medium := range slices.Backward(broken) {
		seen.askers[medium.URL] = medium.Selector
	}
	broken = slices.DeleteFunc(broken, func(medium scene.BrokenMedium) bool { return hasURL(seen.journal.FailedRequests, medium.URL) })
	seen.brokenMedia = &broken
	return nil
}

func slabsIn(documents []scene.Answer[document], canvas scene.Canvas, picture *image.NRGBA) (slabs []slab) {
	whole := image.Rectangle{Max: picture.Rect.Size()}
	for _, in := range documents {
		for _, found := range in.Value.Canvases {
			s := slab{element: element{in.Frame.Prefix + found.Selector, in.Frame.Box(found.Box)}, own: found.Selector}
			s.pixels = canvas.Snap(s.Box).Intersect(whole)
			if 2*area(s.pixels) > area(whole) {
				s.color, s.percent = flatness(measure.Crop(picture, s.pixels))
				slabs = append(slabs, s)
			}
		}
	}
	return slabs
}

// lookPastOverlays measures each slab again without what lies in front of it, since a score or a menu would
// make a dead canvas look alive. A pixel is the canvas's own if it follows the canvas to black and to white.
func lookPastOverlays(ctx context.Context, page scene.Page, picture *image.NRGBA, slabs []slab) error {
	var selectors []string
	for _, s := range slabs {
		if s.percent > 25 {
			selectors = append(selectors, s.own)
		}
	}
	if selectors == nil {
		return nil
	}
	var covered [2]*image.NRGBA
	for i, shade := range []string{"black", "white"} {
		_, err := page.Inspect(ctx, look, "cover", selectors, shade)
		if err == nil {
			covered[i], err = page.Picture(ctx)
		}
		if err != nil || covered[i].Rect.Size() != picture.Rect.Size() {
			return err
		}
	}
	for i, s := range slabs {
		own := uncovered(measure.Crop(picture, s.pixels), measure.Crop(covered[0], s.pixels), measure.Crop(covered[1], s.pixels))
		if 2*area(own.Rect) < area(s.pixels) {
			continue // most of what a person sees there is something else
		}
		if flat, percent := flatness(own); percent > s.percent {
			slabs[i].color, slabs[i].percent = flat, percent
		}
	}
	return nil
}

// uncovered gives, as one row, the pixels of shown that are black in onBlack and white in onWhite.
func uncovered(shown, onBlack, onWhite *image.NRGBA) *image.NRGBA {
	var pix []uint8
	for i := 0; i < len(shown.Pix); i += 4 {
		if [3]uint8(onBlack.Pix[i:]) == [3]uint8{} && [3]uint8(onWhite.Pix[i:]) == [3]uint8{255, 255, 255} {
			pix = append(pix, shown.Pix[i:i+4]...)
		}
	}
	return &image.NRGBA{Pix: pix, Stride: len(pix), Rect: image.Rect(0, 0, len(pix)/4, 1)}
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
