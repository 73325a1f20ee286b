// Package explore puts a project's subjects together, and finds those that break each other. It is not meant for users.
package explore

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/ledger"
)

// settings is the explore: section of the project file. compose and critic may also stand at the top level.
type settings struct {
	Slot     api.Size  `json:"slot"`
	MinScale float64   `json:"min_scale"`
	TimesMS  []float64 `json:"times_ms"`
	Press    bool      `json:"press"`
	Compose  string    `json:"compose"`
	Selector string    `json:"selector"` // of a part's element on the compose page
	Critic   *Critic   `json:"critic,omitempty"`
}

const (
	longestSide = 1920 // of a slot, in CSS px; the grid is twice that
	// afterPressMS lets a transition end.
	afterPressMS = 900
)

// placeholder takes {ids} as well as {{ids}} and ${ids}.
var placeholder = regexp.MustCompile(`\$?\{\{? *(ids|id|seed) *\}\}?`)

func fillIn(template string, values map[string]string) string {
	return placeholder.ReplaceAllStringFunc(template, func(written string) string {
		return cmp.Or(values[strings.Trim(written, "${} ")], written)
	})
}

func readSettings(project *ledger.Project) (settings, error) {
	// The moments are off the round numbers, at which two periods would agree.
	s := settings{Slot: api.Size{Width: 360, Height: 300}, MinScale: 0.25, TimesMS: []float64{0, 370, 1130, 2090}, Press: true}
	line := 0
	for _, section := range []struct {
		key    string
		target any
	}{{"explore", &s}, {"compose", &s.Compose}, {"critic", &s.Critic}} {
		at, err := project.Section(section.key, section.target)
		if err != nil {
			return s, err
		}
		line = cmp.Or(line, at)
	}
	if fault := s.fault(); fault != "" {
		return s, &ledger.Mistake{File: ledger.ProjectFile, Line: line, Message: fault}
	}
	slices.Sort(s.TimesMS)
	return s, nil
}

func (s settings) fault() string {
	switch {
	case min(s.Slot.Width, s.Slot.Height) < 16 || max(s.Slot.Width, s.Slot.Height) > longestSide:
		return fmt.Sprintf("explore: each side of slot must be from 16 to %d", longestSide)
	case s.MinScale <= 0 || s.MinScale > 1:
		return "explore: min_scale must be above 0 and at most 1"
	case len(s.TimesMS) == 0 || len(s.TimesMS) > 24 || slices.Min(s.TimesMS) < 0:
		return "explore: times_ms needs from 1 to 24 moments, none before 0"
	case s.Compose != "" && fillIn(s.Compose, map[string]string{"ids": "-"}) == s.Compose:
		return "compose must have {ids} in it, as in http://localhost:5173/compose?ids={ids}&seed={seed}"
	case s.Selector != "" && fillIn(s.Selector, map[string]string{"id": "-"}) == s.Selector:
		return `explore: selector must have {id} in it, as in [data-part="{id}"]`
	}
	return ""
}

// pressAtMS is just after the last of the moments, or 0 if nothing is pressed.
func (s settings) pressAtMS() float64 {
	if !s.Press || s.Compose != "" {
		return 0
	}
	return slices.Max(s.TimesMS) + 10
}

// moments are those at which every composition is pictured.
func (s settings) moments() []float64 {
	if at := s.pressAtMS(); at > 0 {
		return append(slices.Clone(s.TimesMS), at+afterPressMS)
	}
	return s.TimesMS
}

// scaledSlotSize is the size of a slot, made so many times as large.
func (s settings) scaledSlotSize(factor int) image.Point {
	return image.Pt(s.Slot.Width, s.Slot.Height).Mul(factor)
}

// mostGrowth is how many times as large a slot may be made.
func (s settings) mostGrowth() int {
	return max(1, min(int(1/s.MinScale), longestSide/max(s.Slot.Width, s.Slot.Height)))
}
