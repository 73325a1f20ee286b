package expect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

// gatherer settles each expectation by itself, so that one that cannot be measured costs the others nothing.
type gatherer struct {
	job     scene.Job
	subject api.Scene
	sheet   *check.Sheet
	limits  map[string]api.Limit
	// comparisons wait for the scene to close, since a job has one page open at a time.
	comparisons []comparison
	// realTime names what may make two loads differ.
	realTime []string
}

type comparison struct {
	api.Expectation
	shown *image.NRGBA
}

func (g *gatherer) gather(ctx context.Context, asked []api.Expectation) error {
	wanted := slices.DeleteFunc(slices.Clone(asked), func(e api.Expectation) bool { return !g.sheet.Rule(e.Name).Wanted() })
	// A scene never goes back. Within a moment expressions come last, since they can change the page.
	slices.SortStableFunc(wanted, func(a, b api.Expectation) int {
		return cmp.Or(cmp.Compare(a.AtMS, b.AtMS), cmp.Compare(min(len(a.Value), 1), min(len(b.Value), 1)))
	})
	for _, e := range wanted {
		// A file that is missing is told of before any work is spent.
		if e.Baseline != "" {
			if _, err := g.job.Upload(e.Baseline); err != nil {
				return err
			}
		}
	}
	var moments, loops []api.Expectation
	for _, e := range wanted {
		if g.sheet.Rule(e.Name).Advise(e.Message); e.Over == "" {
			moments = append(moments, e)
		} else {
			loops = append(loops, e)
		}
	}
	if len(moments) > 0 {
		if err := g.visit(ctx, moments); err != nil {
			return err
		}
	}
	if err := g.watchLoops(ctx, loops); err != nil {
		return err
	}
	for _, c := range g.comparisons {
		if err := g.compare(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) visit(ctx context.Context, wanted []api.Expectation) error {
	opened, err := g.job.Open(ctx, g.subject)
	if err != nil {
		return err
	}
	defer opened.Close()
	page, isPage := opened.(scene.Page)
	if err := checkSource(opened, wanted); err != nil {
		return err
	}
	var shown snapshot
	for i, e := range wanted {
		if i == 0 || e.AtMS != wanted[i-1].AtMS {
			full, err := pictureAt(ctx, opened, e.AtMS)
			if err != nil {
				return err
			}
			shown = newSnapshot(full)
		}
		if err := g.measure(ctx, opened, shown, e); err != nil {
			return err
		}
		g.job.Progress(i+1, len(wanted))
	}
	if !isPage {
		return nil
	}
	// Waiting for a file passes page time, so it comes after every moment.
	if err := g.download(ctx, page, slices.DeleteFunc(wanted, func(e api.Expectation) bool { return !e.Download })); err != nil {
		return err
	}
	facts, err := page.Facts(ctx)
	g.realTime = facts.Uncontrolled
	if len(g.realTime) > 0 {
		g.job.Note("another run may measure otherwise, because these keep real time: " + strings.Join(g.realTime, ", "))
	}
	if g.subject.View.Clock == api.ClockReal {
		g.realTime = []string{"the real clock"}
	}
	return err
}

func pictureAt(ctx context.Context, opened scene.Scene, atMS float64) (*image.NRGBA, error) {
	if err := opened.Seek(ctx, atMS); err != nil {
		return nil, err
	}
	return opened.Picture(ctx)
}

func checkSource(opened scene.Scene, wanted []api.Expectation) error {
	_, isPage := opened.(scene.Page)
	for _, e := range wanted {
		if !isPage && (e.Value != "" || e.Download || e.RefreshHz != 0 || cmp.Or(e.Region, &api.Region{}).Selector != "") {
			return invalid("the expectation %q needs a page, and the source is an image or a video; those take ink, a baseline, or a region as a box", e.Name)
		}
	}
	return nil
}

func (g *gatherer) measure(ctx context.Context, opened scene.Scene, shown snapshot, e api.Expectation) error {
	if compares(e) {
		g.comparisons = append(g.comparisons, comparison{e, shown.full})
	}
	if compares(e) || e.Download {
		return nil
	}
	seen, err := g.observe(ctx, opened, shown, e)
	if err != nil {
		return g.giveUp(e, err)
	}
	g.settle(e, seen)
	return nil
}

// observe measures a value, ink or a region at the present moment.
func (g *gatherer) observe(ctx context.Context, opened scene.Scene, shown snapshot, e api.Expectation) (seen check.Observation, err error) {
	if e.Value != "" {
		answer, err := opened.(scene.Page).Value(ctx, e.Value)
		if err == nil && isCondition(e, g.limits) && string(answer) != "null" && json.Unmarshal(answer, new(float64)) == nil {
			return seen, unbounded{invalid("the expectation %q gives a number and has no bounds, so it could never fail; give it a min or a max", e.Name)}
		}
		return ofValue(e, shown, answer), err
	}
	area, limit := image.Rectangle{Max: shown.full.Rect.Size()}, g.sheet.Rule(e.Name).Limit()
	if e.Region != nil {
		if area, err = scene.RegionIn(ctx, g.job, opened, shown.full, fmt.Sprintf("the region of %q", e.Name), *e.Region); err != nil {
			return seen, err
		}
	}
	if e.Ink != "" {
		return measureInk(ctx, opened, e, limit, shown, area)
	}
	return ofRegion(e, limit, shown, area), nil
}

// unbounded is a mistake in the request that only the page could show.
type unbounded struct{ error }

func (g *gatherer) settle(e api.Expectation, seen check.Observation) {
	g.sheet.Rule(e.Name).Observe(seen)
	g.sheet.Rule(e.Name).Done()
}

// giveUp leaves one expectation without a verdict if the trouble is its own, and passes on any other.
func (g *gatherer) giveUp(e api.Expectation, err error) error {
	if mistake, ok := errors.AsType[unbounded](err); ok {
		return mistake.error
	}
	problem, ok := errors.AsType[*api.Problem](err)
	if !ok || !slices.Contains([]api.Code{api.StepFailed, api.Invalid, api.UnreadableMedia}, problem.Code) {
		return err
	}
	reason := api.Reason{Code: api.Unsupported, Message: problem.Detail}
	if problem.Code == api.StepFailed {
		reason.Code = api.StepFailed
	}
	g.sheet.Rule(e.Name).Undecided(reason, nil)
	return nil
}

func (g *gatherer) download(ctx context.Context, page scene.Page, wanted []api.Expectation) error {
	if len(wanted) == 0 {
		return nil
	}
	var saved file
	var unprobed error
	download, unsaved := page.Download(ctx)
	if unsaved == nil {
		stat, err := os.Stat(download.Path)
		if err != nil {
			return err
		}
		saved.bytes = stat.Size()
		if slices.ContainsFunc(wanted, func(e api.Expectation) bool { return fileProperty(e) != "bytes" }) {
			saved.Probe, unprobed = g.job.Probe(ctx, download.Path)
		}
	}
	for _, e := range wanted {
		if unsaved == nil && (unprobed == nil || fileProperty(e) == "bytes") {
			g.settle(e, ofFile(e, download.Name, saved))
		} else if err := g.giveUp(e, cmp.Or(unsaved, unprobed)); err != nil {
			return err
		}
	}
	return nil
}
