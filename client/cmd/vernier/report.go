package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// notRun stands for the verdict of a check that gave no result.
const notRun api.Verdict = "not_run"

var verdictLabels = map[api.Verdict]string{
	api.Pass: "pass", api.Fail: "FAIL", api.NoVerdict: "NO VERDICT", api.NotApplicable: "n/a", api.Skipped: "skipped", notRun: "NOT RUN",
}

// checkReport prints cells as they come, and counts each exactly once.
type checkReport struct {
	*checkRun
	total, passed, failed, unproven, inapplicable, unrun int
	trouble                                              exitCode // from errors, as opposed to verdicts
}

// unrunLine is the JSON for a job that gave no result.
type unrunLine struct {
	Source  string      `json:"source"`
	Check   string      `json:"check,omitempty"`
	Verdict api.Verdict `json:"verdict,omitempty"`
	Error   string      `json:"error"`
	Code    api.Code    `json:"code,omitempty"`
}

func newUnrunLine(source string, err error) unrunLine {
	line := unrunLine{Source: source, Error: explain(err)}
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		line.Code = problem.Code
	}
	return line
}

func (r *checkReport) add(one cell, result *api.Result, err error) {
	r.total++
	if err != nil {
		r.addUnrun(one, err)
		return
	}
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
	saved, err := r.saveEvidence(one, result)
	if r.json {
		r.stdout.JSON(struct {
			Source string `json:"source"`
			*api.Result
			Saved []string `json:"saved,omitempty"`
		}{one.source.Label, result, saved})
	} else {
		r.print(one, result, saved)
	}
	if err != nil {
		r.complain("evidence: " + err.Error())
		r.trouble = max(r.trouble, codeOf(err))
	}
}

func (r *checkReport) addUnrun(one cell, err error) {
	r.unrun++
	if !errors.Is(err, errInterrupted) {
		r.trouble = max(r.trouble, codeOf(err))
	}
	if r.json {
		line := newUnrunLine(one.source.Label, err)
		line.Check, line.Verdict = one.check, notRun
		r.stdout.JSON(line)
	} else if _, saidOnce := errors.AsType[haltedError](err); !saidOnce {
		r.line(notRun, one, "", explain(err))
	}
}

func (r *checkReport) print(one cell, result *api.Result, saved []string) {
	// A reason that several rules share is given once, not for each of them.
	sharing := 0
	for _, reading := range result.Readings {
		if sameReason(reading.Reason, result.Reason) {
			sharing++
		}
	}
	shared := result.Reason != nil && sharing != 1
	if shared {
		r.line(api.NoVerdict, one, "", describeReason(result.Reason))
	} else if result.Verdict != api.Fail && sharing == 0 {
		r.line(result.Verdict, one, "", "")
	}
	for _, reading := range result.Readings {
		ownReason := reading.Reason != nil && (!shared || !sameReason(reading.Reason, result.Reason))
		if r.verbose || reading.Verdict == api.Fail || ownReason {
			r.line(reading.Verdict, one, "/"+reading.Rule, describeReading(reading))
			r.printItems(reading)
		}
	}
	missing := missingFrom(result.Loaded)
	if api.TraitsOf(one.check).GuessesPaths {
		missing = nil
	}
	for _, remark := range remarks(result.Notes, missing) {
		r.detail(remark)
	}
	for _, path := range saved {
		r.detail("evidence: " + path)
	}
}

func sameReason(a, b *api.Reason) bool { return a != nil && b != nil && *a == *b }

// printItems puts the offenders first, since without --verbose a long list is cut short.
func (r *checkReport) printItems(reading api.Reading) {
	const mostShown = 20
	if len(reading.Items) == 1 && reading.Items[0].Message == reading.Message {
		return
	}
	var counted, ignored []api.Item
	for _, item := range reading.Items {
		if item.Ignored {
			ignored = append(ignored, item)
		} else {
			counted = append(counted, item)
		}
	}
	for i, item := range append(counted, ignored...) {
		if i == mostShown && !r.verbose {
			r.detail(fmt.Sprintf("and %d more, which --verbose shows", len(reading.Items)-i))
			return
		}
		r.detail(describeItem(item, reading.Unit))
	}
}

func (r *checkReport) line(verdict api.Verdict, one cell, rule, text string) {
	r.stdout.Linef("%s", strings.TrimSpace(fmt.Sprintf("%-4s  %s  %s%s  %s", verdictLabels[verdict], one.source.Label, one.check, rule, text)))
}

func (r *checkReport) detail(text string) { r.stdout.Linef("      %s", text) }

// finish prints the tally. With --json it goes to stderr, which leaves stdout a line for each check.
func (r *checkReport) finish() error {
	printer := r.stdout
	if r.json {
		printer = r.stderr
	}
	printer.Linef("%s: %d passed, %d failed, %d without verdict, %d not applicable, %d not run",
		count(r.total, "check"), r.passed, r.failed, r.unproven, r.inapplicable, r.unrun)
	switch {
	case r.failed > 0:
		return exitFailed
	case r.trouble != exitHolds:
		return r.trouble
	case r.unproven+r.unrun > 0:
		return exitUnproven
	}
	return nil
}
