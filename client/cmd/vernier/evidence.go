package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/internal/show"
	"github.com/vernier/vernier/client/internal/source"
)

// saveEvidence writes a result's pictures to OUT/SOURCE/CHECK, and returns their paths.
func (c *checkRun) saveEvidence(one cell, result *api.Result) (saved []string, err error) {
	if c.out == "" || len(result.Evidence) == 0 {
		return nil, nil
	}
	folder, inputs := c.evidenceFolder(one), c.scene.Inputs(one.source, pathsOf(result.Loaded))
	names := nameSet{}
	for _, evidence := range result.Evidence {
		path := filepath.Join(folder, names.claim(fileName(evidence.Name)))
		if err := output.WriteInFolder(path, bytes.NewReader(evidence.Data), inputs); err != nil {
			return saved, err
		}
		saved = append(saved, path)
	}
	return saved, nil
}

// evidenceFolder is where pictures go that are wanted by their paths, unless --out says otherwise.
var evidenceFolder = filepath.Join(output.OwnFolder, "checks")

// byPaths takes the bytes of the pictures that have been saved out of a result, and gives the paths of them all.
func byPaths(result *api.Result, saved []string, screenshots []show.SavedScreenshot) []string {
	for i, path := range saved {
		result.Evidence[i] = *result.Evidence[i].SavedAt(path)
	}
	for i, shot := range result.Screenshots {
		for _, kept := range screenshots {
			if kept.Baseline == shot.Baseline {
				result.Screenshots[i].Data, result.Screenshots[i].Difference = nil, nil
				saved = append(saved, kept.After, kept.Difference)
			}
		}
	}
	return slices.DeleteFunc(saved, func(path string) bool { return path == "" })
}

func (c *checkRun) evidenceFolder(one cell) string {
	return filepath.Join(c.out, one.folder, fileName(one.check))
}

// evidenceFolders names a folder of its own for each source. None has an extension, so that with --out .
// it does not collide with the source itself.
func evidenceFolders(sources []source.Source) []string {
	names := nameSet{}
	folders := make([]string, len(sources))
	for i, s := range sources {
		folders[i] = names.claim(strings.ReplaceAll(fileName(s.Label), ".", "-"))
	}
	return folders
}

var unsafeInName = regexp.MustCompile(`^https?://|[^\pL\pM\pN._]+`)

// fileName makes any text into one visible path element, keeping its end if it is too long.
func fileName(text string) string {
	const longestBytes = 200
	name := unsafeInName.ReplaceAllString(text, "-")
	name = strings.ToValidUTF8(name[max(0, len(name)-longestBytes):], "")
	name = strings.Trim(name, ".-")
	if name == "" {
		return "page"
	}
	return name
}

// nameSet hands out names that differ even on a disk that ignores case.
type nameSet map[string]bool

func (taken nameSet) claim(wanted string) string {
	name, extension := wanted, filepath.Ext(wanted)
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), n, extension)
	}
	taken[strings.ToLower(name)] = true
	return name
}
