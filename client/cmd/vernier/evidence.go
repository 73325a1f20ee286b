package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/internal/source"
)

// saveEvidence writes a result's pictures to OUT/SOURCE/CHECK, and returns their paths.
func (c *checkRun) saveEvidence(one cell, result *api.Result) (saved []string, err error) {
	if c.out == "" || len(result.Evidence) == 0 {
		return nil, nil
	}
	folder := c.evidenceFolder(one)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	names := nameSet{}
	for _, evidence := range result.Evidence {
		path := filepath.Join(folder, names.claim(fileName(evidence.Name)))
		if err := output.Write(path, bytes.NewReader(evidence.Data), c.scene.Inputs(one.source, pathsOf(result.Loaded))); err != nil {
			return saved, err
		}
		saved = append(saved, path)
	}
	return saved, nil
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
