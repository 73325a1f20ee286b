// Package check says what a check is. A check gathers facts from a scene and writes what it saw on a Sheet.
// This package does the rest: limits, skipping, the worst value of each rule, verdicts and evidence. It is not meant for users.
package check

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// Definition is all that a check with requests of type R has to say.
type Definition[R any] struct {
	Name  string
	About string
	// RuleVersion rises whenever the same scene could get another verdict.
	RuleVersion int
	// Rules are the rules and limits of a request that has no options.
	Rules []Rule
	// Proofs holds the folder proofs, with a broken copy and a sound twin for every rule: see docs/selftest.md.
	Proofs fs.FS
	// View fills what the view of each scene that Run opens leaves open. A media file keeps its own size.
	View api.View
	// WholePageView, if set, takes the place of View for a whole page, as scene.IsWholePage tells one.
	WholePageView *api.View
	// Misled is what a page that keeps real time can do to its verdicts.
	Misled Misled
	// Validate, if set, refuses what is wrong with the check's own options.
	Validate func(request *R, limits api.ServiceLimits) error
	// RulesFor, if set, gives the rules of one valid request in place of Rules.
	RulesFor func(request *R) []Rule
	// Timed, if set, says whether a valid request measures real time, and so needs the pool to itself.
	Timed func(request *R) bool
	// JudgesExceptions says that a rule lists what the page threw, which otherwise goes in the notes.
	JudgesExceptions bool
	// TakesFile says that the source is a media file as it is, so that a lone upload is the source whatever it holds.
	TakesFile bool
	// OwnSources, if set, says whether a valid request's options may each bring a source, so that the request itself needs none.
	OwnSources func(request *R) bool
	// Run looks and writes on the sheet. It may be called again, so it must not change the request.
	// What is on the sheet when it returns an error still counts if it is a failure.
	Run func(ctx context.Context, job scene.Job, request *R, sheet *Sheet) error
}

// Check is a Definition whose request type is hidden, so that all checks fit in one list.
type Check struct {
	Name       string
	Proofs     fs.FS
	info       api.CheckInfo
	rules      []Rule
	takesFile  bool
	newRequest func() api.CheckRequest
	prepare    func(api.CheckRequest, api.ServiceLimits) (*Run, error)
}

// New makes a check.
func New[R any, P interface {
	*R
	api.CheckRequest
}](d Definition[R]) Check {
	info := api.CheckInfo{Name: d.Name, RuleVersion: d.RuleVersion, About: d.About, Rules: []api.RuleInfo{}}
	for _, rule := range d.Rules {
		info.Rules = append(info.Rules, api.RuleInfo{Rule: rule.Name, About: rule.About, Unit: rule.Unit, Limit: rule.Limit})
	}
	return Check{
		Name:       d.Name,
		Proofs:     d.Proofs,
		info:       info,
		rules:      d.Rules,
		takesFile:  d.TakesFile,
		newRequest: func() api.CheckRequest { return P(new(R)) },
		prepare: func(request api.CheckRequest, limits api.ServiceLimits) (*Run, error) {
			typed, ok := request.(P)
			if !ok {
				return nil, fmt.Errorf("check %s takes a %T, not a %T", d.Name, typed, request)
			}
			return d.prepare(typed, *request.SceneOf(), *request.JudgingOf(), limits)
		},
	}
}

// Info describes the check and its default limits.
func (c Check) Info() api.CheckInfo { return c.info }

// SheetOf gives a sheet on which only some of the rules are judged, at their default limits and with no evidence.
func (c Check) SheetOf(judged ...string) *Sheet {
	sheet := &Sheet{evidence: "none"}
	for _, rule := range c.rules {
		sheet.gauges = append(sheet.gauges, &Gauge{rule: rule, skipped: !slices.Contains(judged, rule.Name)})
	}
	return sheet
}

// TakesFile says that a request which names no source means its lone upload, whatever that holds.
func (c Check) TakesFile() bool { return c.takesFile }

// NewRequest gives an empty request of the check's own type.
func (c Check) NewRequest() api.CheckRequest { return c.newRequest() }

// Prepare validates a request that NewRequest made. A fault in it is an *api.Problem.
func (c Check) Prepare(request api.CheckRequest, limits api.ServiceLimits) (*Run, error) {
	return c.prepare(request, limits)
}

func (d Definition[R]) prepare(request *R, subject api.Scene, judging api.Judging, limits api.ServiceLimits) (*Run, error) {
	view := d.View
	if d.WholePageView != nil && scene.IsWholePage(subject) {
		view = *d.WholePageView
	}
	subject.View = scene.Inherit(subject.View, view)
	if err := scene.Validate("", subject, limits); err != nil {
		return nil, err
	}
	if d.Validate != nil {
		if err := d.Validate(request, limits); err != nil {
			return nil, err
		}
	}
	rules := d.Rules
	if d.RulesFor != nil {
		rules = d.RulesFor(request)
	}
	sheet, err := NewSheet(rules, judging)
	if err != nil {
		return nil, err
	}
	return &Run{
		name: d.Name, ruleVersion: d.RuleVersion, sheet: sheet, timed: d.Timed != nil && d.Timed(request),
		ownSources: d.OwnSources != nil && d.OwnSources(request),
		do: func(ctx context.Context, job scene.Job) error {
			err := d.Run(ctx, withView(job, view), request, sheet)
			if !d.JudgesExceptions {
				for _, note := range scene.ExceptionNotes(job.Exceptions()) {
					job.Note(note)
				}
			}
			if err != nil {
				return err
			}
			return d.Misled.discount(ctx, job, sheet)
		},
	}, nil
}

// Run is one valid request for a check.
type Run struct {
	name        string
	ruleVersion int
	sheet       *Sheet
	timed       bool
	ownSources  bool
	do          func(context.Context, scene.Job) error
}

// Timed says that the run measures real time, so that nothing else may run beside it.
func (r *Run) Timed() bool { return r.timed }

// NeedsSource says that the request's own source must be there before the run is worth a place in the queue.
func (r *Run) NeedsSource() bool { return !r.ownSources }

// Do runs the check, forgetting any earlier try.
func (r *Run) Do(ctx context.Context, job scene.Job) error {
	r.sheet.wipe()
	return r.do(ctx, job)
}

// Result is the answer, given why the work ended: nil, or the error that cut it short.
// An error that is no reason for having no verdict is passed on.
func (r *Run) Result(failure error) (api.Result, error) {
	result, err := r.sheet.Result(failure)
	result.Check, result.RuleVersion = r.name, r.ruleVersion
	return result, err
}
