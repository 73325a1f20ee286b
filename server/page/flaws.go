package page

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// NoteFlaws notes what makes the page's pictures other than its author meant: exceptions, and characters that no font has.
func (p *Page) NoteFlaws(ctx context.Context) error {
	return p.guarded(ctx, func(ctx context.Context) error {
		for _, note := range exceptionNotes(p.watch.copyJournal().errors) {
			p.options.Host.Note(note)
		}
		missing, err := askCanvas[[]rune](ctx, p, "missingCodePoints")
		if all := slices.Concat(missing...); len(all) > 0 {
			p.options.Host.Note(missingCharactersNote(all))
		}
		return err
	})
}

func exceptionNotes(errors []pageError) (notes []string) {
	const most = 3
	for _, e := range errors {
		if note := "a script threw " + e.text; !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if len(notes) > most {
		return append(notes[:most], fmt.Sprintf("scripts threw %d other errors, which the smoke check lists", len(notes)-most))
	}
	return notes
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
