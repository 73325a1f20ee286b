package states

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// notebook is a job that only takes notes.
type notebook struct {
	scene.Job
	notes []string
}

func (n *notebook) Note(note string)  { n.notes = append(n.notes, note) }
func (n *notebook) Progress(int, int) {}

func TestTheWalkGoesOnPastStatesThatCannotBeReached(t *testing.T) {
	job := &notebook{}
	plan := Plan{job: job, States: []State{{Name: "own", Own: true}, {Name: "found"}, {Name: "last"}}}
	var visited []string
	err := plan.Each(func(s State) error {
		visited = append(visited, s.Name)
		if s.Name == "last" {
			return nil
		}
		return Missed(api.Problemf(api.StepFailed, "it is covered"))
	})
	if !slices.Equal(visited, []string{"own", "found", "last"}) {
		t.Errorf("visited %q", visited)
	}
	if err == nil || !strings.Contains(err.Error(), `state "own": it is covered`) {
		t.Errorf("got %v, want the error of the request's own state", err)
	}
	if want := []string{`The state "found" was not examined: it is covered`}; plan.LeftOut != 1 || !slices.Equal(job.notes, want) {
		t.Errorf("left out %d with the notes %q", plan.LeftOut, job.notes)
	}
}

func TestTheWalkStopsAtAnyOtherError(t *testing.T) {
	plan := Plan{job: &notebook{}, States: []State{{Name: "first"}, {Name: "second"}}}
	crash, visits := api.Problemf(api.PageCrashed, "the page crashed"), 0
	err := plan.Each(func(State) error {
		visits++
		return Missed(crash)
	})
	if !errors.Is(err, crash) || visits != 1 {
		t.Errorf("got %v after %d visits", err, visits)
	}
}
