package explore

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/explore/grid"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
)

// mostDetails bounds each of a finding's lists.
const mostDetails = 4

// Finding is a smallest set of parts in which one does not work as it does alone.
type Finding struct {
	Seed    uint32   `json:"seed"`
	Parts   []string `json:"parts"`
	Leaks   []string `json:"leaks"` // both of a pair, if each breaks the other or whichever comes second does
	Victim  string   `json:"victim"`
	AtMS    float64  `json:"at_ms"`
	Pixels  int      `json:"differing_pixels"`
	Percent float64  `json:"differing_percent"`
	SHA256  string   `json:"sha256,omitempty"` // of the victim's pixels in that frame
	Message string   `json:"message"`
	Causes  []string `json:"causes,omitempty"` // the ways in which the parts were seen to touch
	Also    []string `json:"also,omitempty"`   // what else is wrong together, and not alone
	Picture string   `json:"picture,omitempty"`
	Replay  string   `json:"replay"`
}

// Headline says who breaks whom.
func (f Finding) Headline() string {
	if len(f.Leaks) == len(f.Parts) {
		return strings.Join(f.Parts, " and ") + " leak into each other"
	}
	others := slices.DeleteFunc(slices.Clone(f.Parts), func(id string) bool { return slices.Contains(f.Leaks, id) })
	verb := " leaks into "
	if len(f.Leaks) > 1 {
		verb = " together leak into "
	}
	return strings.Join(f.Leaks, " and ") + verb + strings.Join(others, " and ")
}

// findInPixels gives nil for a part that draws as it does alone.
func (j *judgement) findInPixels(ctx context.Context, a Arrangement, slot int) (*Finding, error) {
	shown, err := j.changeOf(ctx, a, slot)
	if shown == nil {
		return nil, err
	}
	if a, err = narrow(a, slot, func(fewer Arrangement) (bool, error) {
		c, err := j.changeOf(ctx, fewer, slot)
		if c != nil {
			shown = c
		}
		return c != nil, err
	}); err != nil {
		return nil, err
	}
	if err := j.confirm(ctx, a.Slots[slot], shown); err != nil {
		return nil, err
	}
	f := &Finding{
		Seed: a.Seed, Parts: a.Parts(), Victim: a.Slots[slot], AtMS: shown.atMS, Pixels: shown.Pixels, Percent: shown.Percent,
		SHA256: measure.Hash(shown.together), Replay: j.replayCommand(a),
	}
	pressed := ""
	if at := j.settings.pressAtMS(); at > 0 && f.AtMS > at {
		pressed = ", after the controls were pressed"
	}
	f.Message = fmt.Sprintf("%s differs from how it draws alone in %d pixels (%.2f%%) at %g ms%s", f.Victim, f.Pixels, f.Percent, f.AtMS, pressed)
	if f.Picture, err = j.draw(f, shown); err != nil {
		return nil, err
	}
	// The finding stands whatever becomes of its explanation.
	if err := j.explain(ctx, f, a, slot); err != nil {
		if _, unjudged := reasonOf(err); !unjudged {
			return f, err
		}
	}
	return f, nil
}

func (j *judgement) explain(ctx context.Context, f *Finding, a Arrangement, victim int) error {
	reaches, err := j.composer.reaches(ctx, a)
	f.Leaks, f.Causes = blame(a, victim, reaches)
	if err != nil {
		return err
	}
	if filled := a.filled(); len(filled) == 2 {
		// If the harm changes sides with the order, the two have a name in common and neither is more to blame.
		swapped, other := a, filled[0]+filled[1]-victim
		swapped.Slots[victim], swapped.Slots[other] = a.Slots[other], a.Slots[victim]
		back, err := j.changeOf(ctx, swapped, victim)
		if back != nil {
			reaches, err = j.composer.reaches(ctx, swapped)
			leaks, _ := blame(swapped, victim, reaches)
			f.Leaks = union(f.Leaks, leaks)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// blame names the other parts, unless the only reach is the victim's own query straying into theirs.
func blame(a Arrangement, victim int, reaches []grid.Reach) (leaks, causes []string) {
	relevant := slices.DeleteFunc(slices.Clone(reaches), func(r grid.Reach) bool { return r.To != victim && r.Kind != "id" })
	leaks = slices.DeleteFunc(a.Parts(), func(id string) bool { return id == a.Slots[victim] })
	strays := slices.DeleteFunc(slices.Clone(reaches), func(r grid.Reach) bool { return r.From != victim || r.Kind != "query" })
	if len(relevant) == 0 && len(strays) > 0 {
		leaks = []string{a.Slots[victim]}
	}
	for _, r := range append(relevant, strays...) {
		if min(r.From, r.To) >= 0 && max(r.From, r.To) < grid.Slots && len(causes) < mostDetails {
			causes = append(causes, describe(r, a.Slots[r.From], a.Slots[r.To]))
		}
	}
	return leaks, causes
}

func describe(r grid.Reach, from, to string) string {
	switch r.Kind {
	case "selector":
		return fmt.Sprintf("the selector `%s` of %s matches in %s", r.Name, from, to)
	case "query":
		return fmt.Sprintf("%s in %s finds an element of %s", r.Name, from, to)
	case "keyframes":
		return fmt.Sprintf("@keyframes %s of %s replaces that of %s", r.Name, from, to)
	case "global":
		return fmt.Sprintf("the global `%s` of %s replaces that of %s", r.Name, from, to)
	}
	return fmt.Sprintf("%s and %s both have the id `%s`", from, to, r.Name)
}

// findInFailure narrows a failure that no part has alone.
func (j *judgement) findInFailure(ctx context.Context, a Arrangement, failed failure) (*Finding, error) {
	a, err := narrow(a, -1, func(fewer Arrangement) (bool, error) {
		failures, err := j.failuresIn(ctx, failed.check, fewer)
		return slices.ContainsFunc(failures, failed.same), err
	})
	if err != nil {
		return nil, err
	}
	if again, err := j.check(ctx, failed.check, a); err != nil {
		return nil, err
	} else if !slices.ContainsFunc(again, failed.same) {
		return nil, cannotJudgef("unsteady: this came once and not again: %s", failed)
	}
	victim := slices.Max(a.filled())
	for _, slot := range a.filled() {
		if name := j.status.Project.Subject(a.Slots[slot]).Path(); name != "" && mentions(failed.message, name) {
			victim = slot
		}
	}
	f := &Finding{
		Seed: a.Seed, Parts: a.Parts(), Victim: a.Slots[victim], AtMS: slices.Max(j.settings.moments()),
		Also: []string{failed.String()}, Replay: j.replayCommand(a),
	}
	if failed.check != "smoke" {
		f.AtMS = slices.Max(j.settings.TimesMS)
	}
	f.Message = fmt.Sprintf("%s/%s fails at %g ms, with 1 offender that no part has alone", failed.check, failed.rule, f.AtMS)
	reaches, _ := j.composer.reaches(ctx, a) // the finding stands without them
	f.Leaks, f.Causes = blame(a, victim, reaches)
	if strings.Contains(failed.message, "has already been declared") {
		f.Leaks = f.Parts
	}
	return f, nil
}

func mentions(message, file string) bool {
	return slices.ContainsFunc(strings.Fields(message), func(word string) bool { return strings.HasPrefix(strings.TrimLeft(word, "(/"), file) })
}

func (j *judgement) replayCommand(a Arrangement) string {
	words := []string{"explore", "--seed", fmt.Sprint(a.Seed)}
	for _, slot := range a.filled() {
		words = append(words, "--replay", fmt.Sprintf("%d=%s", slot+1, a.Slots[slot]))
	}
	if a.Slot != j.slotSizeFor(a) {
		words = append(words, "--slot", fmt.Sprintf("%dx%d", a.Slot.Width, a.Slot.Height))
	}
	return ledger.Command(words...)
}

// draw saves the victim alone, among the others and with the difference marked, and gives the file's path from the project.
func (j *judgement) draw(f *Finding, c *change) (string, error) {
	levels, _ := j.composer.tolerance(c.box.Size())
	others := slices.DeleteFunc(slices.Clone(f.Parts), func(id string) bool { return id == f.Victim })
	sheet := picture.Row(
		picture.Caption(c.alone, f.Victim+" alone"),
		picture.Caption(c.together, "with "+strings.Join(others, " and ")),
		picture.Caption(picture.Highlight(c.alone, c.together, levels), fmt.Sprintf("%d pixels differ at %g ms", f.Pixels, f.AtMS)),
	)
	name := filepath.Join(ledger.StateFolder, "explore", measure.Hash(sheet)[:16]+".png")
	return filepath.ToSlash(name), savePicture(filepath.Join(j.status.Project.Dir, name), sheet)
}

func savePicture(path string, p *image.NRGBA) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return output.Write(path, bytes.NewReader(picture.PNG(p)), nil)
}
