package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/show"
	"github.com/vernier/vernier/client/internal/source"
)

// checkRun is one use of the check command.
type checkRun struct {
	*app
	scene   *flagset.Scene
	rules   flagset.Rules
	out     string
	verbose bool
	byPath  bool // evidence is given by its path, and not by its bytes
}

// cell is one check of one source.
type cell struct {
	source  source.Source
	check   string
	folder  string // for its evidence, under --out
	options request.Options
}

func (one cell) run(ctx context.Context, service *client.Client) (*api.Result, error) {
	if api.TraitsOf(one.check).HasBaselines {
		return checkAgainstBaselines(ctx, service, one)
	}
	return service.Check(ctx, one.check, one.options, client.Needed(one.source.Root))
}

func checkCommand(a *app) *cobra.Command {
	c := &checkRun{app: a}
	cmd := &cobra.Command{
		Use:   "check NAME[,NAME...] SOURCE...",
		Short: "Run checks on pages, pictures and videos",
		Example: `  vernier check contract cube.html
  vernier check contract,stages,export scenes/ --out evidence
  vernier check contract banner.html --class wide --limit center-y=..6
  vernier check seo,share dist/
  vernier check visual dist --baseline home.png --out evidence
  vernier check expect game.html --expect '{"name": "score", "value": "game.score", "min": 1}'`,
		Args: argumentsAtLeast(2, "the checks to run and at least one SOURCE; vernier checks lists the checks"),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0], args[1:]) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.out, "out", "o", "", "save evidence pictures and screenshots in this `folder`")
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "print every reading, not only the failures")
	flags.BoolVar(&c.byPath, "evidence-paths", false, "with --json, give pictures as paths and not as Base64; they go to --out, or to "+evidenceFolder)
	c.rules.AddTo(flags)
	c.scene = flagset.NewScene(cmd)
	flagset.Field(c.scene.Request, flags.String, "evidence", "`which` readings get a picture: failures, all or none")
	c.scene.AddCheckOptions()
	listChecksInHelp(a, cmd)
	return cmd
}

func (c *checkRun) run(ctx context.Context, list string, arguments []string) error {
	options, sources, err := c.scene.Resolve(arguments, c.Stderr)
	if err != nil {
		return err
	}
	if err := c.rules.Parse(); err != nil {
		return err
	}
	if c.byPath {
		c.out = cmp.Or(c.out, evidenceFolder)
	}
	if info, err := os.Stat(c.out); err == nil && !info.IsDir() {
		return exit.Usagef("--out: %s is not a folder", c.out)
	}
	if _, chosen := options["evidence"]; !chosen && c.out == "" && !c.JSON {
		options = options.With("evidence", "none") // nobody would see the pictures
	}
	names := checkNames(list)
	if len(names) == 0 {
		return exit.Usagef("name at least one check; vernier checks lists them")
	}
	if err := checkBaselineFlag(names, options, len(sources)); err != nil {
		return err
	}

	report := &show.Checks{Console: c.Console, Verbose: c.verbose}
	service, requests, width, err := c.prepare(ctx, names, options)
	if err != nil && exit.CodeOf(err) == exit.Usage {
		return err
	}
	var cells []cell
	for i, folder := range evidenceFolders(sources) {
		for _, name := range names {
			cells = append(cells, cell{sources[i], name, folder, requests[name].For(sources[i])})
		}
	}
	batch := batch[cell, *api.Result]{
		label: "checking", width: width, halted: err, service: service,
		report: func(one cell, result *api.Result, err error) { c.record(report, one, result, err) },
		work:   func(ctx context.Context, one cell) (*api.Result, error) { return one.run(ctx, service) },
	}
	batch.run(ctx, c.app, cells)
	return report.Finish()
}

// record saves a cell's evidence, and has the report print it.
func (c *checkRun) record(report *show.Checks, one cell, result *api.Result, err error) {
	shown := show.Cell{Source: one.source.Label, Check: one.check}
	if err != nil {
		report.AddUnrun(shown, err)
		return
	}
	saved, err := c.saveEvidence(one, result)
	screenshots, screenshotErr := c.saveScreenshots(one, result)
	if c.byPath {
		saved = byPaths(result, saved, screenshots)
	}
	report.Add(shown, result, saved)
	report.AddScreenshots(screenshots)
	if err := cmp.Or(err, screenshotErr); err != nil {
		report.EvidenceFailed(err)
	}
}

// prepare asks the service what it offers, and returns each check's request and how many to run at once.
func (c *checkRun) prepare(ctx context.Context, names []string, options request.Options) (*client.Client, map[string]request.Options, int, error) {
	c.checks = names
	c.opensNoPage = !slices.ContainsFunc(names, func(name string) bool { return !api.TraitsOf(name).ReadsFilesOnly })
	service, width, err := c.connectForBatch(ctx)
	if err != nil {
		return nil, nil, 0, err
	}
	checks, err := findChecks(ctx, service, names)
	if err != nil {
		return nil, nil, 0, err
	}
	requests, err := request.Distribute(ctx, service, names, options)
	if err != nil {
		return nil, nil, 0, err
	}
	return service, requests, width, c.rules.Apply(requests, checks)
}

func checkNames(list string) []string {
	var names []string
	seen := map[string]bool{"": true}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

func argumentsAtLeast(wanted int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < wanted {
			return exit.Usagef("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}
