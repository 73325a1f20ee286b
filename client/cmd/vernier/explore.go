package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/explore"
	"github.com/vernier/vernier/client/internal/terminal"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
)

// boardSections are the board's views beside that of the subjects.
var boardSections = []report.Section{report.Coverage}

func exploreCommand(a *app) *cobra.Command {
	var options explore.Options
	var target, slot string
	var replay []string
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Put subjects together in one document, and find those that break each other",
		Long: `Put 2 to 4 subjects at a time in one document, check it, and compare each with how it draws alone in the same slot.

Each run goes on from the last. Exit: 1 on a finding, else 3 if a composition could not be judged.`,
		Example: "  vernier explore\n  vernier explore --count 100 --target least-tested\n  vernier explore --seed 7 --replay 1=models/cube --replay 2=models/dial",
		Args:    cobra.NoArgs,
	}
	cmd.RunE = onLedger(func(ctx context.Context, l *ledger.Ledger, _ []string) error {
		flags := cmd.Flags()
		switch options.LeastTested = target == "least-tested"; {
		case options.Count < 1:
			return usagef("--count must be 1 or more")
		case flags.Changed("target") && !options.LeastTested:
			return usagef("the only --target is least-tested; leave it out for the weighted round robin")
		case len(replay) > 0 && (flags.Changed("count") || flags.Changed("target")):
			return usagef("--replay names one composition, and takes no --count or --target")
		case len(replay) == 0 && flags.Changed("slot"):
			return usagef("--slot goes with --replay; for a run, set explore.slot in %s", ledger.ProjectFile)
		}
		explorer, err := explore.Open(l)
		if err != nil {
			return err
		}
		r := &exploreReport{app: a, dir: l.Dir, outcomes: map[explore.Outcome]int{}}
		if len(replay) == 0 {
			return r.run(ctx, explorer, options)
		}
		arrangement, err := parseArrangement(options.Seed, replay, slot)
		if err != nil {
			return err
		}
		composition, err := explorer.Replay(ctx, a.connect, arrangement)
		if err != nil {
			return err
		}
		r.add(composition)
		return r.finish(1)
	})
	flags := cmd.Flags()
	flags.IntVar(&options.Count, "count", 24, "judge this `number` of compositions")
	flags.Uint64Var(&options.Seed, "seed", 1, "the `number` that the plans follow from; with --replay, the composition's own")
	flags.StringVar(&target, "target", "", "`least-tested` takes the best of 1,200 plans each time")
	flags.StringArrayVar(&replay, "replay", nil, "judge one composition and record nothing; give each part as `[SLOT=]ID`")
	flags.StringVar(&slot, "slot", "", "with --replay, the `WIDTHxHEIGHT` of a slot")
	return cmd
}

var (
	slotAndID = regexp.MustCompile(`^(?:([1-4])=)?(.+)$`)
	slotSize  = regexp.MustCompile(`^([1-9]\d{1,3})x([1-9]\d{1,3})$`)
)

func parseArrangement(seed uint64, parts []string, size string) (explore.Arrangement, error) {
	a := explore.Arrangement{Seed: uint32(seed)}
	if seed > math.MaxUint32 {
		return a, usagef("a composition's --seed is at most %d", uint32(math.MaxUint32))
	}
	for _, part := range parts {
		given, slot := slotAndID.FindStringSubmatch(part), slices.Index(a.Slots[:], "")
		if given != nil && given[1] != "" {
			slot = int(given[1][0] - '1')
		}
		if given == nil || slot < 0 || a.Slots[slot] != "" {
			return a, usagef("--replay %q: each of the slots 1 to %d takes one subject", part, len(a.Slots))
		}
		a.Slots[slot] = given[2]
	}
	if sides := slotSize.FindStringSubmatch(size); sides != nil {
		a.Slot.Width, _ = strconv.Atoi(sides[1])
		a.Slot.Height, _ = strconv.Atoi(sides[2])
	} else if size != "" {
		return a, usagef("--slot must be WIDTHxHEIGHT, such as 720x600")
	}
	return a, nil
}

// exploreReport prints compositions as they come, and then what they add up to.
type exploreReport struct {
	*app
	dir      string
	outcomes map[explore.Outcome]int
	judged   int
	findings []explore.Finding // each set of parts once
}

func (r *exploreReport) run(ctx context.Context, explorer *explore.Explorer, options explore.Options) error {
	var bar *terminal.Progress
	show := func(label string, total int) {
		if bar != nil {
			bar.Stop()
		}
		bar = r.progress(label, total)
	}
	show("explore", options.Count)
	options.Surveyed = func(done, total int) {
		if done == 1 {
			show("each part alone", total)
		}
		if bar.Advance(); done == total {
			show("explore", options.Count)
		}
	}
	options.Judged = func(c explore.Composition) {
		r.add(c)
		bar.Advance()
	}
	err := explorer.Run(ctx, r.connect, options)
	bar.Stop()
	if err != nil && r.judged == 0 {
		return err
	} else if ctx.Err() != nil {
		r.complain("interrupted; the next run goes on from here")
	} else if err != nil {
		r.complain(explain(err))
	}
	r.printCoverage(explorer.Coverage())
	code := r.finish(options.Count)
	if code == exitUnproven && err != nil && ctx.Err() == nil {
		return exitCouldNotRun
	}
	return code
}

func (r *exploreReport) add(c explore.Composition) {
	r.outcomes[c.Outcome]++
	r.judged++
	if r.json {
		r.stdout.JSON(c)
	}
	line := func(label, format string, args ...any) {
		if !r.json {
			r.stdout.Linef("%-10s  %s", label, fmt.Sprintf(format, args...))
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

// words is where prose goes: with --json, stdout has records alone.
func (r *exploreReport) words() *terminal.Printer {
	if r.json {
		return r.stderr
	}
	return r.stdout
}

func (r *exploreReport) printCoverage(c *explore.Coverage) {
	if r.json {
		r.stdout.JSON(struct {
			Coverage *explore.Coverage `json:"coverage"`
		}{c})
	}
	out := r.words()
	for _, item := range c.Items {
		if item.OutOfReach != "" {
			out.Linef("Out of reach: %s: %s", item.ID, item.OutOfReach)
		} else if item.Note != "" {
			out.Linef("Note: %s: %s", item.ID, item.Note)
		}
	}
	out.Linef("Coverage: %d of %s, %d of %s (%d%%), after %s.", c.ItemsReached, count(len(c.Items), "item"), c.PairsReached, count(c.Pairs, "pair"),
		100*c.PairsReached/cmp.Or(c.Pairs, 1), count(c.Compositions, "composition"))
	switch {
	case c.PairsInReach == 0:
		out.Linef("Fewer than two subjects are in reach, so there is nothing to put together.")
	case c.PairsReached >= c.PairsInReach:
		out.Linef("Reach has stopped growing: every pair in reach has been judged.")
	case c.Stalled:
		out.Linef("Reach has stopped growing: nothing new in the last %s, with %s left. --target least-tested goes for those.",
			count(c.SinceGrowth, "composition"), count(c.PairsInReach-c.PairsReached, "pair"))
	}
	for _, f := range c.Findings {
		if !slices.ContainsFunc(r.findings, func(shown explore.Finding) bool { return shown.Key() == f.Key() }) {
			out.Linef("Still open from an earlier run: %s. %s", f.Headline(), f.Replay)
		}
	}
}

func (r *exploreReport) finish(asked int) exitCode {
	for _, suspect := range explore.Suspects(r.findings) {
		r.words().Linef("Leaks: %s, in %s.", suspect.ID, count(suspect.Findings, "finding"))
	}
	r.words().Linef("%s: %d clean, %d with findings, %d without verdict, %d not run", count(asked, "composition"),
		r.outcomes[explore.Clean], r.outcomes[explore.Found], r.outcomes[explore.Unjudged], asked-r.judged)
	switch {
	case r.outcomes[explore.Found] > 0:
		return exitFailed
	case r.outcomes[explore.Clean] < asked:
		return exitUnproven
	}
	return exitHolds
}
