package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/baselines"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/show"
)

// Outside a project, --baseline is a file on disk like any other argument, wherever the page's root is.
// It is uploaded under a name that none of the page's own files has.
const baselineUpload = "vernier.baseline/"

func baselineOnDisk(options request.Options) string {
	given, _ := options[baselines.Option].(string)
	return cmp.Or(given, "baseline.png")
}

// checkBaselineFlag refuses before any work is done.
func checkBaselineFlag(checks []string, options request.Options, sources int) error {
	switch {
	case !slices.ContainsFunc(checks, func(check string) bool { return api.TraitsOf(check).HasBaselines }):
	case sources > 1:
		return exit.Usagef("a baseline is of one page, and there are %d; check each on its own, or let vernier gate keep the baselines of many", sources)
	case filepath.Ext(baselineOnDisk(options)) != ".png":
		return exit.Usagef("--baseline: %s does not end in .png", baselineOnDisk(options))
	}
	return nil
}

// checkAgainstBaselines sends the baselines that there are, and gives an answer that names them as they are on disk.
func checkAgainstBaselines(ctx context.Context, service *client.Client, one cell) (*api.Result, error) {
	const stem = baselineUpload + "page"
	onDisk := strings.NewReplacer(stem, strings.TrimSuffix(baselineOnDisk(one.options), ".png")).Replace
	options, err := json.Marshal(one.options)
	if err != nil {
		return nil, err
	}
	uploads := []client.Upload{client.Needed(one.source.Root)}
	for _, name := range baselines.Of(one.check, options, stem+".png") {
		if _, err := os.Stat(onDisk(name)); !errors.Is(err, fs.ErrNotExist) {
			uploads = append(uploads, client.FileAs(name, onDisk(name)))
		}
	}
	result, err := service.Check(ctx, one.check, one.options.With(baselines.Option, stem+".png"), uploads...)
	if err != nil {
		return nil, err
	}
	result.Loaded = slices.DeleteFunc(result.Loaded, func(file api.Loaded) bool { return strings.HasPrefix(file.Path, baselineUpload) })
	for _, reason := range baselines.Reasons(result) {
		reason.Message = onDisk(reason.Message)
	}
	for i := range result.Screenshots {
		result.Screenshots[i].Baseline = onDisk(result.Screenshots[i].Baseline)
	}
	baselines.Advise(result, "Look at the screenshot, and save it under that name.")
	return result, nil
}

// saveScreenshots writes those that are not the same as their baselines beside the evidence.
func (c *checkRun) saveScreenshots(one cell, result *api.Result) (saved []show.SavedScreenshot, err error) {
	var inputs []string
	for _, shot := range result.Screenshots {
		inputs = append(inputs, shot.Baseline)
	}
	write := func(shot api.Screenshot, kind string, data []byte) (string, error) {
		if c.out == "" || len(data) == 0 {
			return "", nil
		}
		folder := c.evidenceFolder(one)
		path := filepath.Join(folder, baselines.Beside(filepath.Base(shot.Baseline), kind))
		return path, output.WriteInFolder(path, bytes.NewReader(data), append(inputs, one.source.Path))
	}
	for _, shot := range result.Screenshots {
		if len(shot.Data) == 0 {
			continue
		}
		after, afterErr := write(shot, "after", shot.Data)
		difference, differenceErr := write(shot, "difference", shot.Difference)
		if err := cmp.Or(afterErr, differenceErr); err != nil {
			return saved, err
		}
		saved = append(saved, show.SavedScreenshot{Baseline: shot.Baseline, After: after, Difference: difference})
	}
	return saved, nil
}
