package main

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/explore"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/show"
	"github.com/vernier/vernier/client/internal/terminal"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
)

// boardSections are the board's views beside that of the subjects.
var boardSections = []report.Section{report.Coverage}

func exploreCommand(a *app) *cobra.Command {
	var options explore.Options
	var target, slotSize string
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
		options.LeastTested = target == "least-tested"
		switch {
		case options.Count < 1:
			return exit.Usagef("--count must be 1 or more")
		case flags.Changed("target") && !options.LeastTested:
			return exit.Usagef("the only --target is least-tested; leave it out for the weighted round robin")
		case len(replay) > 0 && (flags.Changed("count") || flags.Changed("target")):
			return exit.Usagef("--replay names one composition, and takes no --count or --target")
		case len(replay) == 0 && flags.Changed("slot"):
			return exit.Usagef("--slot goes with --replay; for a run, set explore.slot in %s", ledger.ProjectFile)
		}
		explorer, err := explore.Open(l)
		if err != nil {
			return err
		}
		r := show.NewExploration(a.Console, l.Dir)
		if len(replay) == 0 {
			return runExploration(ctx, a, r, explorer, options)
		}
		arrangement, err := parseArrangement(options.Seed, replay, slotSize)
		if err != nil {
			return err
		}
		composition, err := explorer.Replay(ctx, a.connect, arrangement)
		if err != nil {
			return err
		}
		r.Add(composition)
		return r.Finish(1)
	})
	flags := cmd.Flags()
	flags.IntVar(&options.Count, "count", 24, "judge this `number` of compositions")
	flags.Uint64Var(&options.Seed, "seed", 1, "the `number` that the plans follow from; with --replay, the composition's own")
	flags.StringVar(&target, "target", "", "`least-tested` takes the best of 1,200 plans each time")
	flags.StringArrayVar(&replay, "replay", nil, "judge one composition and record nothing; give each part as `[SLOT=]ID`")
	flags.StringVar(&slotSize, "slot", "", "with --replay, the `WIDTHxHEIGHT` of a slot")
	return cmd
}

var (
	partPattern = regexp.MustCompile(`^(?:([1-4])=)?(.+)$`)
	sizePattern = regexp.MustCompile(`^([1-9]\d{1,3})x([1-9]\d{1,3})$`)
)

func parseArrangement(seed uint64, parts []string, size string) (explore.Arrangement, error) {
	a := explore.Arrangement{Seed: uint32(seed)}
	if seed > math.MaxUint32 {
		return a, exit.Usagef("a composition's --seed is at most %d", uint32(math.MaxUint32))
	}
	for _, part := range parts {
		given, slot := partPattern.FindStringSubmatch(part), slices.Index(a.Slots[:], "")
		if given != nil && given[1] != "" {
			slot = int(given[1][0] - '1')
		}
		if given == nil || slot < 0 || a.Slots[slot] != "" {
			return a, exit.Usagef("--replay %q: each of the slots 1 to %d takes one subject", part, len(a.Slots))
		}
		a.Slots[slot] = given[2]
	}
	if sides := sizePattern.FindStringSubmatch(size); sides != nil {
		a.Slot.Width, _ = strconv.Atoi(sides[1])
		a.Slot.Height, _ = strconv.Atoi(sides[2])
	} else if size != "" {
		return a, exit.Usagef("--slot must be WIDTHxHEIGHT, such as 720x600")
	}
	return a, nil
}

func runExploration(ctx context.Context, a *app, r *show.Exploration, explorer *explore.Explorer, options explore.Options) error {
	var bar *terminal.Progress
	restartBar := func(label string, total int) {
		if bar != nil {
			bar.Stop()
		}
		bar = r.Progress(label, total)
	}
	restartBar("explore", options.Count)
	options.Surveyed = func(done, total int) {
		if done == 1 {
			restartBar("each part alone", total)
		}
		bar.Advance()
		if done == total {
			restartBar("explore", options.Count)
		}
	}
	options.Judged = func(c explore.Composition) {
		r.Add(c)
		bar.Advance()
	}
	err := explorer.Run(ctx, a.connect, options)
	bar.Stop()
	if err != nil && r.Judged() == 0 {
		return err
	} else if ctx.Err() != nil {
		r.Complain("interrupted; the next run goes on from here")
	} else if err != nil {
		r.Complain(exit.Explain(err))
	}
	r.PrintCoverage(explorer.Coverage())
	code := r.Finish(options.Count)
	if code == exit.Unproven && err != nil && ctx.Err() == nil {
		return exit.CouldNotRun
	}
	return code
}
