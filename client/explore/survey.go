package explore

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/explore/grid"
	"github.com/vernier/vernier/client/internal/needs"
	"github.com/vernier/vernier/client/ledger"
)

// spill is how much larger than its slot a page may be and still fit: 100vh and the body's margin come to that.
const spill = 1.15

// survey looks at each of these subjects on its own, unless that has been done since it last changed.
func (e *Explorer) survey(ctx context.Context, ids []string, progress func(done, total int)) error {
	due := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return e.parts[id] != nil && e.parts[id].Renderer == e.renderer })
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(e.browsers)
	var mu sync.Mutex
	done := 0
	for _, id := range due {
		work.Go(func() error {
			p, err := e.surveyOne(ctx, e.status.Project.Subject(id))
			why, unjudged := reasonOf(err)
			if err != nil && !unjudged {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			p.Digest = e.digestOf(e.status.Project.Subject(id), p.Files)
			if unjudged {
				p.Why, p.Renderer = "it cannot be drawn: "+why, "" // the next run tries again
			}
			e.parts[id], done = p, done+1
			if progress != nil {
				progress(done, len(due))
			}
			return e.savePart(id, p)
		})
	}
	return work.Wait()
}

func (e *Explorer) surveyOne(ctx context.Context, subject *ledger.Subject) (*part, error) {
	p := &part{Renderer: e.renderer, Fit: 1, Random: true}
	root, err := needs.OpenRootIn(e.status.Project.Dir, e.status.Project.Root)
	if err != nil {
		return p, err
	}
	names := slices.DeleteFunc([]string{subject.Path(), e.settings.composeFile()}, func(name string) bool { return name == "" })
	for _, file := range needs.NewFinder(root).Find(names) {
		p.Files = append(p.Files, file.Name)
	}
	if e.settings.Compose != "" {
		return p, nil
	}
	p.Why = notForGrid(subject)
	if p.Why != "" {
		return p, nil
	}
	own, size, err := e.findFit(ctx, subject, p)
	if err != nil || p.Why != "" {
		return p, err
	}
	page, err := readPage(e.status.Project, subject, p)
	if err != nil {
		return p, cannotJudgef("%v", err)
	}
	alone := gridScene(e.status.Project, grid.Grid{Pages: [grid.Slots]*grid.Page{page}, Slot: size, Seed: 1, PressAtMS: e.settings.pressAtMS()})
	alone.View.FullPage = false
	request := api.MeasureRequest{Scene: alone.Scene, TimesMS: e.settings.moments(), Values: map[string]string{"random": grid.UsedRandom}}
	inSlot, err := e.service.Measure(ctx, request, alone.uploads...)
	if err != nil {
		return p, err
	}
	p.learnFiles(inSlot.Loaded)
	p.Random = string(inSlot.Frames[len(inSlot.Frames)-1].Values["random"]) != "false"
	p.Why, p.Note = compareWithOwnPage(own, inSlot)
	return p, nil
}

func notForGrid(subject *ledger.Subject) string {
	switch extension := strings.ToLower(path.Ext(subject.Path())); {
	case subject.URL != "":
		return "it is a URL, which only a compose page can put beside others"
	case subject.Site != "":
		return "it is a page of a site, with a root of its own; a compose page can show it"
	case extension != ".html" && extension != ".htm":
		return "it is not an HTML page"
	case subject.File != subject.Path():
		return "it has a query, and the grid has one address for all; a compose page can show it"
	}
	return ""
}

// findFit sets a part's fit, and measures its own page in the smallest slot that holds it.
func (e *Explorer) findFit(ctx context.Context, subject *ledger.Subject, p *part) (*api.Measurement, image.Point, error) {
	look := func(size image.Point) (*api.Measurement, float64, error) {
		scene := api.Scene{Source: api.Source{File: subject.File}, View: api.View{Width: size.X, Height: size.Y}}
		seen, err := e.service.Measure(ctx, api.MeasureRequest{Scene: scene, TimesMS: e.settings.TimesMS}, e.status.Project.Needed(p.Files...))
		if err != nil {
			return nil, 0, err
		} else if seen.Page == nil {
			return nil, 0, cannotJudgef("it is not a page")
		}
		p.learnFiles(seen.Loaded)
		return seen, max(float64(seen.Page.Document.Width)/float64(size.X), float64(seen.Page.Document.Height)/float64(size.Y)), nil
	}
	slot, most := e.settings.scaledSlotSize(1), e.settings.mostGrowth()
	own, excess, err := look(slot)
	if err != nil || excess <= spill {
		return own, slot, err
	}
	large, left, err := look(e.settings.scaledSlotSize(max(most, 2)))
	switch {
	case err != nil || left > spill && left*spill >= excess: // it grows with the window, so a larger slot shows no more
		return own, slot, err
	case left > spill || most == 1:
		p.Fit = 1 / (left * float64(max(most, 2)))
		p.Why = fmt.Sprintf("at %d×%d px it fits a slot only at a scale of %.2f; make explore.slot larger, or lower min_scale",
			large.Page.Document.Width, large.Page.Document.Height, p.Fit)
		return own, slot, nil
	}
	p.Fit = max(1/excess, 1/float64(most))
	slot = e.settings.scaledSlotSize(p.growth())
	own, _, err = look(slot)
	return own, slot, err
}

// growth is how many times as large a slot must be to hold the part.
func (p *part) growth() int { return int(math.Ceil(1/p.Fit - 1e-9)) }

func (p *part) learnFiles(loaded []api.Loaded) {
	for _, file := range loaded {
		if file.Path != "" && file.Path != gridFile && grid.Unmark(file.Path) == file.Path && !slices.Contains(p.Files, file.Path) {
			p.Files = append(p.Files, file.Path)
		}
	}
	slices.Sort(p.Files)
}

// compareWithOwnPage keeps a part that the grid has broken from being counted clean for drawing nothing twice.
func compareWithOwnPage(own, inSlot *api.Measurement) (why, note string) {
	draws := func(m *api.Measurement) bool {
		return slices.ContainsFunc(m.Frames, func(f api.MeasuredFrame) bool { return f.Dominant.Percent < 100 })
	}
	switch {
	case len(own.Page.Uncontrolled) > 0:
		note = "it keeps real time by " + strings.Join(own.Page.Uncontrolled, ", ")
	case len(own.Page.Errors) == 0 && len(inSlot.Page.Errors) > 0:
		note = "in a slot it throws " + grid.Unmark(inSlot.Page.Errors[0])
	case len(own.Page.FailedRequests) == 0 && len(inSlot.Page.FailedRequests) > 0:
		note = "in a slot it does not get " + grid.Unmark(inSlot.Page.FailedRequests[0].URL)
	}
	if draws(own) && !draws(inSlot) {
		return strings.TrimSuffix("it draws as a page, and nothing in a slot; "+note, "; "), ""
	}
	return "", note
}

// cannotJudge is an error that leaves one composition without a verdict, and the run going.
type cannotJudge string

func (c cannotJudge) Error() string { return string(c) }

func cannotJudgef(format string, args ...any) error { return cannotJudge(fmt.Sprintf(format, args...)) }

var pageTroubles = []api.Code{
	api.Timeout, api.PageCrashed, api.BrowserCrashed, api.LoadFailed, api.Blocked, api.StepFailed,
	api.Unsteady, api.Unsupported, api.TooLarge, api.Invalid, api.UnreadableMedia,
}

// reasonOf tells an error that speaks of the page from one that speaks of the service.
func reasonOf(err error) (why string, unjudged bool) {
	if problem, ok := errors.AsType[*api.Problem](err); ok && slices.Contains(pageTroubles, problem.Code) {
		return fmt.Sprintf("%s: %s", problem.Code, grid.Unmark(problem.Detail)), true
	}
	reason, ok := errors.AsType[cannotJudge](err)
	return string(reason), ok
}
