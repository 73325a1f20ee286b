package explore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/ledger"
)

// What each reason to look at a subject adds to its score.
const (
	scoreRuling     = 4 // only a reviewer can settle it
	scoreFinding    = 3
	scoreUnreviewed = 2
	scoreExpired    = 1.5
	scoreUnseen     = 1 // no check or composition has been able to judge it
	scoreFailing    = 0.5
	// nearLimit is the share of a limit within which a pass is close.
	nearLimit = 0.1
)

// Target is a subject for a reviewer to look at.
type Target struct {
	Rank    int      `json:"rank"`
	ID      string   `json:"id"`
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
	Sheet   string   `json:"sheet,omitempty"`
	// Review is the critic's, as recorded. Error says why there is no sheet, or no review.
	Review *ledger.Review `json:"review,omitempty"`
	Error  string         `json:"error,omitempty"`
}

// Targets ranks the subjects by what a review could add to what is known. Those that it would add nothing to are left out.
func (e *Explorer) Targets() (targets []Target) {
	coverage := e.Coverage()
	for i, row := range e.status.Rows {
		if target := rate(row, coverage.Items[i], coverage.Findings); target.Score > 0 {
			targets = append(targets, target)
		}
	}
	slices.SortStableFunc(targets, func(a, b Target) int { return cmp.Compare(b.Score, a.Score) })
	for i := range targets {
		targets[i].Rank = i + 1
	}
	return targets
}

func rate(row *ledger.Row, item Item, findings []Finding) Target {
	t := Target{ID: row.ID}
	add := func(score float64, format string, args ...any) {
		t.Score, t.Reasons = math.Round((t.Score+score)*100)/100, append(t.Reasons, fmt.Sprintf(format, args...))
	}
	for _, cell := range row.Cells {
		if cell.State == ledger.NoVerdict && len(cell.NeedsRuling()) > 0 {
			add(scoreRuling, "%s needs a ruling", cell.Check.Name)
		}
	}
	if leaks := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !slices.Contains(f.Leaks, row.ID) }); len(leaks) > 0 {
		add(scoreFinding, "it leaks in %s", ledger.Count(len(leaks), "finding"))
	}
	current := func(kind string) bool {
		return slices.ContainsFunc(row.Reviews, func(r ledger.Standing) bool { return r.Current && (kind == "" || r.Kind == kind) })
	}
	lacking := slices.DeleteFunc(slices.Clone(row.Subject.Reviews), current)
	switch {
	case len(row.Reviews) == 0:
		add(scoreUnreviewed, "never reviewed")
	case !current(""):
		add(scoreExpired, "its review has expired: %s", row.Reviews[0].Why)
	case len(lacking) > 0:
		add(scoreExpired, "it lacks a %s review", strings.Join(lacking, " and a "))
	default:
		return t // the rest was there for the last reviewer to see
	}
	for _, cell := range row.Cells {
		if cell.State == ledger.Fail {
			add(scoreFailing, "%s fails", cell.Check.Name)
		} else if cell.State == ledger.NoVerdict && len(cell.NeedsRuling()) == 0 {
			add(scoreUnseen, "%s has no verdict", cell.Check.Name)
		} else if rule, near := nearest(cell); near > 0 {
			add(near, "%s/%s passes narrowly", cell.Check.Name, rule)
		}
	}
	if item.OutOfReach != "" {
		add(scoreUnseen, "out of explore's reach")
	} else {
		add(scoreUnseen/float64(1+item.Selected), "in %s", ledger.Count(item.Selected, "composition"))
	}
	return t
}

// nearest finds the passing reading that is closest to a limit: 1 on it, and 0 from a tenth of the limit away.
func nearest(cell *ledger.Cell) (rule string, near float64) {
	if !cell.Current() {
		return "", 0
	}
	for _, reading := range cell.Result.Readings {
		for _, limit := range []*float64{reading.Min, reading.Max} {
			if reading.Verdict != api.Pass || reading.Measured == nil || limit == nil || *limit == 0 {
				continue
			}
			if n := 1 - math.Abs(*reading.Measured / *limit - 1)/nearLimit; n > near {
				rule, near = reading.Rule, n
			}
		}
	}
	return rule, near
}

// HasCritic reports whether the project names one.
func (e *Explorer) HasCritic() bool {
	return e.settings.Critic != nil && strings.TrimSpace(string(e.settings.Critic.Command)) != ""
}

// Present draws each target's contact sheet in a folder and, if asked, has the critic review it. What goes wrong with
// one target is its Error.
func (e *Explorer) Present(ctx context.Context, connect Connect, targets []Target, folder string, criticise bool, done func(Target)) error {
	if err := errors.Join(os.MkdirAll(folder, 0o777), e.connect(ctx, connect)); err != nil {
		return err
	}
	activity, err := e.ledger.Begin("targets")
	if err != nil {
		return err
	}
	defer activity.End()
	for _, t := range targets {
		path, err := filepath.Abs(filepath.Join(folder, sheetName(t.ID)))
		if err == nil {
			err = e.drawSheet(ctx, e.status.Project.Subject(t.ID), path)
		}
		if why, unjudged := reasonOf(err); unjudged {
			t.Error = "there is no sheet: " + why
		} else if err != nil {
			return err
		} else {
			t.Sheet = path
			if criticise {
				e.criticise(ctx, &t)
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		done(t)
	}
	return nil
}

func (e *Explorer) criticise(ctx context.Context, t *Target) {
	review, err := e.settings.Critic.ask(ctx, e.status.Project.Dir, t.ID, t.Sheet)
	if err == nil {
		review.At = e.ledger.Now().UTC()
		err = e.ledger.ReviewAsOf(e.status, t.ID, review)
	}
	t.Review = &review
	if err != nil {
		t.Review, t.Error = nil, "nothing was recorded from the critic: "+err.Error()
	}
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// sheetName has a digest, since a/b and a-b are two subjects.
func sheetName(id string) string {
	return fmt.Sprintf("%.60s-%.6s.png", strings.Trim(unsafeInName.ReplaceAllString(id, "-"), "-"), digest(id))
}

// drawSheet films a subject as its first check sees it.
func (e *Explorer) drawSheet(ctx context.Context, subject *ledger.Subject, path string) error {
	var first ledger.Check
	if len(subject.Checks) > 0 {
		first = subject.Checks[0]
	}
	request, err := subject.Request(first)
	if err != nil {
		return err
	}
	sheet := api.FramesRequest{Format: "sheet"}
	if err := json.Unmarshal(request.Body, &sheet.Scene); err != nil {
		return cannotJudgef("the options of %s: %v", first.Name, err)
	}
	if sheet.View.Width+sheet.View.Height == 0 && slices.ContainsFunc(subject.Checks, func(c ledger.Check) bool { return c.Kind == "contract" }) {
		sheet.View.Width, sheet.View.Height = 480, 400 // contract's card, as large as four fit on a sheet
	}
	uploads := e.status.Project.For(subject).Needed()
	// A page that moves by script declares no loop, and would get one frame.
	seen, err := e.service.Measure(ctx, api.MeasureRequest{Scene: sheet.Scene, TimesMS: e.settings.TimesMS}, uploads)
	differsFromFirst := func(f api.MeasuredFrame) bool { return f.SHA256 != seen.Frames[0].SHA256 }
	if err == nil && seen.Page != nil && seen.Page.LoopMS == 0 && slices.ContainsFunc(seen.Frames, differsFromFirst) {
		sheet.DurationMS = 3000
	}
	var stream *client.Stream
	if err == nil {
		stream, err = e.service.Frames(ctx, sheet, uploads)
	}
	if why, unjudged := reasonOf(err); unjudged {
		return cannotJudge(request.Conceal(why))
	} else if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	return output.Write(path, stream, nil)
}
