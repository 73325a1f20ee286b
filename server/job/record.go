package job

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// A page can cause notes and requests without end.
const (
	maxNotes      = 100
	maxURLs       = 10_000
	maxExceptions = 1000
)

// Note adds a note to the answer, once.
func (j *Job) Note(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.notes) == maxNotes {
		j.notes = append(j.notes, "further notes were left out")
	}
	if len(j.notes) < maxNotes && !slices.Contains(j.notes, text) {
		j.notes = append(j.notes, text)
	}
}

// Notes are sorted, because the order in which a page's requests arrive is chance.
func (j *Job) Notes() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return append([]string{}, slices.Sorted(slices.Values(j.notes))...)
}

func (j *Job) threw(thrown []scene.Exception) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, e := range thrown {
		known := slices.ContainsFunc(j.exceptions, func(earlier scene.Exception) bool { return earlier.Text == e.Text })
		if !known && len(j.exceptions) < maxExceptions {
			j.exceptions = append(j.exceptions, e)
		}
	}
}

// Exceptions gives the different ones that the pages closed so far have thrown.
func (j *Job) Exceptions() []scene.Exception {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.exceptions)
}

// Requested records an address outside the uploads that a page asked for.
func (j *Job) Requested(url string) {
	j.mu.Lock()
	full := len(j.urls) >= maxURLs
	if !full {
		j.urls[url] = true
	}
	j.mu.Unlock()
	if full {
		j.Note("the page asked for more addresses than loaded can list")
	}
}

// Loaded lists the uploads read or missed, by path, and then other addresses in order.
func (j *Job) Loaded() []api.Loaded {
	loaded := append([]api.Loaded{}, j.uploads.Loaded()...)
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, url := range slices.Sorted(maps.Keys(j.urls)) {
		loaded = append(loaded, api.Loaded{URL: url})
	}
	return loaded
}

// Progress reports how far long work has come.
func (j *Job) Progress(done, total int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.done, j.total = done, total
}

// Reached is the last that Progress was told.
func (j *Job) Reached() (done, total int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.done, j.total
}

func (j *Job) drewWith(view api.View) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.compositors[view.Compositor] = true
	j.viewports[api.Viewport{Device: view.Device, Width: view.Width, Height: view.Height, Scale: view.Scale}] = true
}

// Viewport is the one in which all of the job's pages were opened, or nil.
func (j *Job) Viewport() *api.Viewport {
	j.mu.Lock()
	defer j.mu.Unlock()
	if all := slices.Collect(maps.Keys(j.viewports)); len(all) == 1 {
		return &all[0]
	}
	return nil
}

// Compositor names what drew the job's pages: one, both with a comma between, or none if it opened no page.
func (j *Job) Compositor() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Join(slices.Sorted(maps.Keys(j.compositors)), ",")
}

// Renderer is what has drawn the job's pages.
func (j *Job) Renderer() (renderer api.Renderer) {
	if j.runner.Renderer != nil {
		renderer = j.runner.Renderer()
	}
	renderer.Compositor = j.Compositor()
	return renderer
}

// missed notes the uploads that a page went without.
func (j *Job) missed(paths []string) {
	const mostNamed = 5
	if len(paths) > mostNamed {
		paths = append(paths[:mostNamed], fmt.Sprintf("and %d more", len(paths)-mostNamed))
	}
	if len(paths) > 0 {
		j.Note(api.MissedFilesNote + strings.Join(paths, ", ") + " (an upload's filename is its whole path)")
	}
}
