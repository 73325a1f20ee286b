package show

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
)

// notRun stands for the verdict of a check that gave no result.
const notRun api.Verdict = "not_run"

var verdictLabels = map[api.Verdict]string{
	api.Pass: "pass", api.Fail: "FAIL", api.NoVerdict: "NO VERDICT", api.NotApplicable: "n/a", api.Skipped: "skipped", notRun: "NOT RUN",
}

// Checks prints cells as they come, and counts each exactly once.
type Checks struct {
	*Console
	Verbose bool

	total, passed, failed, unproven, inapplicable, unrun int
	trouble                                              exit.Code // from errors, as opposed to verdicts
}

// Cell names one check of one source.
type Cell struct{ Source, Check string }

// Add prints a result, with the paths at which its evidence was saved.
func (r *Checks) Add(one Cell, result *api.Result, saved []string) {
	r.total++
	switch result.Verdict {
	case api.Pass:
		r.passed++
	case api.Fail:
		r.failed++
	case api.NotApplicable:
		r.inapplicable++
	default:
		r.unproven++
	}
	if r.JSON {
		r.Stdout.JSON(struct {
			Source string `json:"source"`
			*api.Result
			Saved []string `json:"saved,omitempty"`
		}{one.Source, result, saved})
	} else {
		r.print(one, result, saved)
	}
}

// EvidenceFailed says that pictures could not be saved, which the exit code then shows.
func (r *Checks) EvidenceFailed(err error) {
	r.Complain("evidence: " + err.Error())
	r.trouble = max(r.trouble, exit.CodeOf(err))
}

// AddUnrun prints why a check gave no result.
func (r *Checks) AddUnrun(one Cell, err error) {
	r.total++
	r.unrun++
	if !errors.Is(err, exit.ErrInterrupted) {
		r.trouble = max(r.trouble, exit.CodeOf(err))
	}
	if r.JSON {
		line := newUnrunLine(one.Source, err)
		line.Check, line.Verdict = one.Check, notRun
		r.Stdout.JSON(line)
	} else if _, saidOnce := errors.AsType[exit.HaltedError](err); !saidOnce {
		r.line(notRun, one, "", exit.Explain(err))
	}
}

func (r *Checks) print(one Cell, result *api.Result, saved []string) {
	// A reason that several rules share is given once, not for each of them.
	sharing := 0
	for _, reading := range result.Readings {
		if sameReason(reading.Reason, result.Reason) {
			sharing++
		}
	}
	viewport := describe.Viewport(result.Viewport)
	shared := result.Reason != nil && sharing != 1
	if shared {
		r.line(api.NoVerdict, one, "", describe.Join(", ", viewport, describe.Reason(result.Reason)))
	} else if result.Verdict != api.Fail && sharing == 0 {
		r.line(result.Verdict, one, "", describe.Join(", ", viewport, describe.Unexamined(result.Readings)))
	}
	for _, reading := range result.Readings {
		ownReason := reading.Reason != nil && (!shared || !sameReason(reading.Reason, result.Reason))
		if r.Verbose || reading.Verdict == api.Fail || ownReason {
			finding, rest := describe.Finding(reading)
			r.line(reading.Verdict, one, "/"+reading.Rule, describe.Join("  ", finding, bracketed(viewport)))
			r.printItems(rest)
		}
	}
	missing := describe.Missing(result.Loaded)
	if api.TraitsOf(one.Check).GuessesPaths {
		missing = nil
	}
	for _, remark := range describe.Remarks(result.Notes, missing) {
		r.detail(remark)
	}
	for _, path := range saved {
		r.detail("evidence: " + path)
	}
}

func sameReason(a, b *api.Reason) bool { return a != nil && b != nil && *a == *b }

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return "[" + text + "]"
}

func (r *Checks) printItems(items []api.Item) {
	const mostShown = 20
	for i, item := range items {
		if i == mostShown && !r.Verbose {
			r.detail(fmt.Sprintf("and %d more, which --verbose shows", len(items)-i))
			return
		}
		r.detail(describe.Item(item))
	}
}

func (r *Checks) line(verdict api.Verdict, one Cell, rule, text string) {
	r.Stdout.Linef("%s", strings.TrimSpace(fmt.Sprintf("%-4s  %s  %s%s  %s", verdictLabels[verdict], one.Source, one.Check, rule, text)))
}

func (r *Checks) detail(text string) { r.Stdout.Linef("      %s", text) }

// Finish prints the tally, and gives the exit code.
func (r *Checks) Finish() error {
	r.Prose().Linef("%s: %d passed, %d failed, %d without verdict, %d not applicable, %d not run",
		ledger.Count(r.total, "check"), r.passed, r.failed, r.unproven, r.inapplicable, r.unrun)
	switch {
	case r.failed > 0:
		return exit.Failed
	case r.trouble != exit.Holds:
		return r.trouble
	case r.unproven+r.unrun > 0:
		return exit.Unproven
	}
	return nil
}
