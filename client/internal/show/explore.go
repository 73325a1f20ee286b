package show

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/explore"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
)

// Exploration prints compositions as they come, and then what they add up to.
type Exploration struct {
	*Console
	dir      string
	outcomes map[explore.Outcome]int
	judged   int
	findings []explore.Finding // each set of parts once
}

// NewExploration takes the project's folder, from which the paths of pictures count.
func NewExploration(console *Console, dir string) *Exploration {
	return &Exploration{Console: console, dir: dir, outcomes: map[explore.Outcome]int{}}
}

// Judged is how many compositions were added.
func (r *Exploration) Judged() int { return r.judged }

// Add prints a composition and its findings.
func (r *Exploration) Add(c explore.Composition) {
	r.outcomes[c.Outcome]++
	r.judged++
	if r.JSON {
		r.Stdout.JSON(c)
	}
	line := func(label, format string, args ...any) {
		if !r.JSON {
			r.Stdout.Linef("%-10s  %s", label, fmt.Sprintf(format, args...))
		}
	}
	if c.Outcome == explore.Clean {
		line("clean", "%s  (seed %d)", strings.Join(c.Arrangement.Parts(), " + "), c.Seed)
	} else if c.Why != "" {
		line("NO VERDICT", "%s  (seed %d): %s", strings.Join(c.Arrangement.Parts(), " + "), c.Seed, c.Why)
	}
	for _, f := range c.Findings {
		if slices.ContainsFunc(r.findings, func(earlier explore.Finding) bool { return earlier.Key() == f.Key() }) {
			line("FINDING", "%s, as above  (seed %d)", f.Headline(), f.Seed)
			continue
		}
		r.findings = append(r.findings, f)
		line("FINDING", "%s  (seed %d)", f.Headline(), f.Seed)
		for _, detail := range slices.Concat([]string{f.Message}, f.Also, f.Causes) {
			line("", "%s", detail)
		}
		if f.Picture != "" {
			line("", "picture: %s  (pixels %.16s)", fromHere(filepath.Join(r.dir, f.Picture)), f.SHA256)
		}
		line("", "replay: %s", f.Replay)
	}
}

// PrintCoverage prints how much all runs together have reached.
func (r *Exploration) PrintCoverage(c *explore.Coverage) {
	if r.JSON {
		r.Stdout.JSON(struct {
			Coverage *explore.Coverage `json:"coverage"`
		}{c})
	}
	out := r.Prose()
	for _, item := range c.Items {
		if item.OutOfReach != "" {
			out.Linef("Out of reach: %s: %s", item.ID, item.OutOfReach)
		} else if item.Note != "" {
			out.Linef("Note: %s: %s", item.ID, item.Note)
		}
	}
	out.Linef("Coverage: %d of %s, %d of %s (%d%%), after %s.", c.ItemsReached, ledger.Count(len(c.Items), "item"), c.PairsReached, ledger.Count(c.Pairs, "pair"),
		100*c.PairsReached/cmp.Or(c.Pairs, 1), ledger.Count(c.Compositions, "composition"))
	switch {
	case c.PairsInReach == 0:
		out.Linef("Fewer than two subjects are in reach, so there is nothing to put together.")
	case c.PairsReached >= c.PairsInReach:
		out.Linef("Reach has stopped growing: every pair in reach has been judged.")
	case c.Stalled:
		out.Linef("Reach has stopped growing: nothing new in the last %s, with %s left. --target least-tested goes for those.",
			ledger.Count(c.SinceGrowth, "composition"), ledger.Count(c.PairsInReach-c.PairsReached, "pair"))
	}
	for _, f := range c.Findings {
		if !slices.ContainsFunc(r.findings, func(shown explore.Finding) bool { return shown.Key() == f.Key() }) {
			out.Linef("Still open from an earlier run: %s. %s", f.Headline(), f.Replay)
		}
	}
}

// Finish prints the tally of the compositions that were asked for, and gives the exit code.
func (r *Exploration) Finish(asked int) exit.Code {
	for _, suspect := range explore.Suspects(r.findings) {
		r.Prose().Linef("Leaks: %s, in %s.", suspect.ID, ledger.Count(suspect.Findings, "finding"))
	}
	r.Prose().Linef("%s: %d clean, %d with findings, %d without verdict, %d not run", ledger.Count(asked, "composition"),
		r.outcomes[explore.Clean], r.outcomes[explore.Found], r.outcomes[explore.Unjudged], asked-r.judged)
	switch {
	case r.outcomes[explore.Found] > 0:
		return exit.Failed
	case r.outcomes[explore.Clean] < asked:
		return exit.Unproven
	}
	return exit.Holds
}

// PrintTarget prints one subject that is worth a review.
func (c *Console) PrintTarget(t explore.Target) {
	if c.JSON {
		c.Stdout.JSON(t)
		return
	}
	c.Stdout.Linef("%2d. %s  %.2f  %s", t.Rank, t.ID, t.Score, strings.Join(t.Reasons, "; "))
	if t.Sheet != "" {
		c.Stdout.Linef("    %s", fromHere(t.Sheet))
	}
	if t.Review != nil {
		c.Stdout.Linef("    %s", t.Review)
	} else if t.Error != "" {
		c.Stdout.Linef("    %s", t.Error)
	}
}
