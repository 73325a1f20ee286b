package page

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/vernier/vernier/server/scene"
)

// NoteFlaws notes what makes the page's pictures other than its author meant: exceptions, and characters that no font has.
func (p *Page) NoteFlaws(ctx context.Context) error {
	return p.guarded(ctx, func(ctx context.Context) error {
		for _, note := range scene.ExceptionNotes(p.Exceptions()) {
			p.options.Host.Note(note)
		}
		missing, err := askCanvas[[]rune](ctx, p, "missingCodePoints")
		if all := slices.Concat(missing...); len(all) > 0 {
			p.options.Host.Note(missingCharactersNote(all))
		}
		return err
	})
}

func missingCharactersNote(missing []rune) string {
	const most = 8
	slices.Sort(missing)
	missing = slices.Compact(missing)
	names := fmt.Sprintf("%U", missing[0])
	for _, character := range missing[1:min(most, len(missing))] {
		names += fmt.Sprintf(", %U", character)
	}
	if len(missing) > most {
		names += fmt.Sprintf(" and %d more", len(missing)-most)
	}
	return "no font has " + names + ", so a box or nothing is drawn there; give the page a web font, or install one where the service runs"
}

// hearUnplayable takes tellUnplayable's words, in scripts/undecoded.js.
func (w *watch) hearUnplayable(payload string) {
	var told struct{ Address, Fault string }
	if json.Unmarshal([]byte(payload), &told) == nil {
		w.page.options.Host.Note(w.page.shortURL(told.Address) + " " + clip(told.Fault))
	}
}

// BrokenMedia gives the images and videos on the canvas that were answered and do not decode. It may pass a little time.
func (p *Page) BrokenMedia(ctx context.Context) ([]scene.BrokenMedium, error) {
	// finding is what findBrokenMedia in scripts/broken.js answers.
	type finding struct {
		Broken  []scene.BrokenMedium `json:"broken"`
		Loading int                  `json:"loading"`
	}
	const everyMS, patienceMS = 20, 3000
	return guard(ctx, p, func(ctx context.Context) (broken []scene.BrokenMedium, err error) {
		for untilMS := p.clock.nowMS() + patienceMS; ; {
			broken = nil
			loading := 0
			err := p.eachCanvasDocument(ctx, func(in document, within handle) error {
				at, err := p.place(ctx, in)
				if err != nil || !at.Shown {
					return err
				}
				found, err := call[finding](ctx, p, in, "findBrokenMedia", within)
				for _, one := range found.Broken {
					broken = append(broken, scene.BrokenMedium{URL: p.shortURL(one.URL), Selector: at.Selector + one.Selector, Fault: clip(one.Fault)})
				}
				loading += found.Loading
				return err
			})
			if err != nil || loading == 0 || p.clock.nowMS() >= untilMS {
				return broken, err
			}
			if err := p.passTo(ctx, p.clock.nowMS()+everyMS); err != nil {
				return nil, err
			}
		}
	})
}
