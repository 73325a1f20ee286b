// Package look answers in one load whether anything is wrong with a whole page. It has one rule of its own, on values that
// have leaked into the text. All else is judged by the checks, on sheets of theirs.
package look

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/access"
	"github.com/vernier/vernier/server/check/contrast"
	"github.com/vernier/vernier/server/check/layout"
	"github.com/vernier/vernier/server/check/smoke"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/check/texts"
	"github.com/vernier/vernier/server/scene"
)

// mostStops keeps a look short. It is about 27,000 px of a page on a desktop.
const mostStops = 40

// Run is one valid request for a look.
type Run struct {
	request api.LookRequest
	seen    *seen
}

// seen is all that one try has gathered.
type seen struct {
	smoke, contrast, layout, access, own *check.Sheet

	firstScreen *image.NRGBA // nil until the page has arrived
	album       album
	moments     []moment
	controls    []scene.Control // those to use
	notExamined []string
}

// Prepare validates a request. A fault in it is an *api.Problem.
func Prepare(request api.LookRequest, limits api.ServiceLimits) (*Run, error) {
	request.View = scene.Inherit(request.View, api.View{Device: api.DeviceDesktop})
	return &Run{request: request, seen: newSeen()}, scene.Validate("", request.Scene, limits)
}

func newSeen() *seen {
	own, _ := check.NewSheet([]check.Rule{leakRule}, api.Judging{Evidence: "none"}) // it has no options to be at fault
	return &seen{
		smoke:    smoke.Check.SheetOf(rulesOf(smoke.Check.Name)...),
		contrast: contrast.Check.SheetOf(rulesOf(contrast.Check.Name)...),
		layout:   layout.Check.SheetOf(rulesOf(layout.Check.Name)...),
		access:   access.Check.SheetOf(rulesOf(access.Check.Name)...),
		own:      own,
	}
}

// Do looks, forgetting any earlier try.
func (r *Run) Do(ctx context.Context, job scene.Job) error {
	r.seen = newSeen()
	// The steps are done afterwards, so that an exception that made one fail is still reported.
	unstepped := r.request.Scene
	unstepped.Steps = nil
	opened, err := job.OpenAnyStatus(ctx, unstepped)
	if err != nil {
		return err
	}
	defer opened.Close()
	page, isPage := opened.(scene.Holder)
	if !isPage {
		return api.Problemf(api.Invalid, "look is for pages, and the source is an image or a video; use the media check")
	}
	failure := page.Do(ctx, r.request.Steps...)
	if failure == nil {
		failure = r.examine(ctx, job, page)
	}
	if err := cmp.Or(smoke.Examine(ctx, page, r.seen.firstScreen, r.seen.smoke), r.placeFindings(ctx, page, failure)); err != nil || failure != nil {
		return cmp.Or(failure, err)
	}
	return r.tryControls(ctx, job, page)
}

// examine goes through the page once, and leaves it scrolled as it was.
func (r *Run) examine(ctx context.Context, job scene.Job, page scene.Holder) error {
	s := r.seen
	watch := texts.NewWatch(r.request.View, together(contrast.Reader(s.contrast), layout.Reader(s.layout)))
	watch.NoEvidence()
	watch.LimitStops(mostStops)
	if len(r.request.Steps) > 0 {
		watch.AfterSteps()
	}
	var err error
	if s.moments, err = watchArrival(ctx, page, watch); err == nil {
		watch.AtEachStop(func(shown *image.NRGBA) error { return s.album.add(ctx, page, decoded(shown)) })
		s.firstScreen = watch.Picture()
		if err = s.album.add(ctx, page, decoded(s.firstScreen)); err == nil {
			err = watch.Scroll(ctx, page, states.State{Name: states.Rest})
		}
	}
	findings, unjudged := watch.End()
	contrast.Judge(texts.OfRules(findings, rulesOf(contrast.Check.Name)), unjudged, s.contrast)
	layout.Judge(texts.OfRules(findings, rulesOf(layout.Check.Name)), s.layout)
	if err != nil {
		return err
	}
	if err := cmp.Or(findLeaks(ctx, page, s.own), access.Names(ctx, job, page, s.access), s.album.turnTo(ctx, page, 0)); err != nil {
		return err
	}
	s.notExamined = append(s.notExamined, "hover and focus")
	if err := r.chooseControls(ctx, page); err != nil {
		return err
	}
	if answers, err := page.MayAnswerScheme(ctx); err != nil || answers {
		s.notExamined = append(s.notExamined, "the other colour scheme")
		return err
	}
	return nil
}

// together has several readers share each survey of the texts, and its picture.
func together(readers ...texts.Reader) texts.Reader {
	return func(ctx context.Context, survey *texts.Survey, wanted []*texts.Text) (map[*texts.Text][]texts.Finding, []*texts.Text, error) {
		all := map[*texts.Text][]texts.Finding{}
		var allUnread []*texts.Text
		for _, read := range readers {
			found, unread, err := read(ctx, survey, wanted)
			if err != nil {
				return nil, nil, err
			}
			for text, findings := range found {
				found[text] = append(all[text], findings...)
			}
			maps.Copy(all, found)
			allUnread = append(allUnread, unread...)
		}
		return all, allUnread, nil
	}
}

// placeFindings finds on the album's screens what has been found so far, while the page is still as it was pictured.
func (r *Run) placeFindings(ctx context.Context, page scene.Page, failure error) error {
	s := r.seen
	if len(s.album.screens) == 0 {
		if err := s.album.add(ctx, page, nil); err != nil {
			return err
		}
	}
	if _, isReason := check.ReasonOf(failure); r.request.NoPicture || failure != nil && !isReason {
		return nil
	}
	results, err := s.results(failure)
	if err != nil {
		return err
	}
	findings := findingsOf(results)
	// A control may yet turn out to be at fault.
	return s.album.locate(ctx, page, selectorsToMark(findings, 1), slices.Concat(selectorsToMark(findings, mostMarked), selectorsOf(s.controls)))
}

func (s *seen) results(failure error) (map[string]api.Result, error) {
	results := map[string]api.Result{}
	for name, sheet := range map[string]*check.Sheet{
		smoke.Check.Name: s.smoke, contrast.Check.Name: s.contrast, layout.Check.Name: s.layout, access.Check.Name: s.access, ownName: s.own,
	} {
		result, err := sheet.Result(failure)
		if err != nil {
			return nil, err
		}
		results[name] = result
	}
	return results, nil
}

// Result is the answer, given why the work ended: nil, or the error that cut it short. The caller adds what the job
// knows, and then calls Summarize. An error that is no reason for having no verdict is passed on.
func (r *Run) Result(failure error) (api.Look, error) {
	s := r.seen
	results, err := s.results(failure)
	if err != nil {
		return api.Look{}, err
	}
	findings := findingsOf(results)
	answer := api.Look{Verdict: api.Pass, Findings: []api.Finding{}, NotExamined: append(gapsOf(results), s.notExamined...)}
	for _, f := range findings {
		answer.Findings = append(answer.Findings, f.Finding)
	}
	if answer.Reason = reasonOf(results); len(findings) > 0 {
		answer.Verdict = api.Fail
	} else if answer.Reason != nil {
		answer.Verdict = api.NoVerdict
	}
	if !r.request.NoPicture && len(s.album.screens) > 0 {
		drawn, err := draw(s.album, findings, s.moments)
		if err != nil {
			return answer, err
		}
		var file bytes.Buffer
		if err := media.EncodeStill(&file, drawn, media.PNG, 0); err != nil {
			return answer, err
		}
		answer.Picture = &api.Evidence{Name: "look.png", MediaType: "image/png", Data: file.Bytes()}
	}
	return answer, nil
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
