package explore

import (
	"context"
	"image"
	"os"
	"path/filepath"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/explore/grid"
	"github.com/vernier/vernier/client/ledger"
)

// gridFile is the upload that holds the grid.
const gridFile = "vernier-grid.html"

// composer makes the document that parts are put in: our grid, or the user's page.
type composer interface {
	// scene shows an arrangement.
	scene(a Arrangement) (scene, error)
	// place finds each part on the picture of a scene.
	place(ctx context.Context, a Arrangement) ([grid.Slots]place, error)
	// alone shows one part of an arrangement by itself, in the same place.
	alone(ctx context.Context, a Arrangement, slot int, at place) (scene, error)
	// reaches says how the parts touch each other, where the composer can tell.
	reaches(ctx context.Context, a Arrangement) ([]grid.Reach, error)
	// tolerance is the most that a part of this size may differ from itself alone.
	tolerance(size image.Point) (levels, pixels int)
	// conceal takes secrets and the composer's own marks out of a message.
	conceal(message string) string
}

type scene struct {
	api.Scene
	uploads []client.Upload
}

type place struct {
	box      image.Rectangle
	selector string // of the part's element when it is alone on a compose page
	exact    api.Box
}

type gridComposer struct{ *Explorer }

func readPage(project *ledger.Project, subject *ledger.Subject, p *part) (*grid.Page, error) {
	data, err := os.ReadFile(filepath.Join(project.Root, subject.Path()))
	if err != nil {
		return nil, err
	}
	page, err := grid.Parse(subject.Path(), data)
	if err == nil {
		page.Files = p.Files
	}
	return page, err
}

func gridScene(project *ledger.Project, g grid.Grid) scene {
	text, files := g.Document()
	s := scene{uploads: []client.Upload{client.Bytes(gridFile, []byte(text))}}
	s.Source.File, s.View = gridFile, api.View{Width: g.Slot.X, Height: g.Slot.Y, FullPage: true, Clock: api.ClockVirtual}
	for name, data := range files {
		s.uploads = append(s.uploads, client.Bytes(name, data))
	}
	var known []string
	for _, page := range g.Pages {
		if page != nil {
			known = append(known, page.Files...)
		}
	}
	s.uploads = append(s.uploads, project.Needed(known...))
	return s
}

func (c gridComposer) scene(a Arrangement) (scene, error) {
	g := grid.Grid{Slot: image.Pt(a.Slot.Width, a.Slot.Height), Seed: a.Seed, PressAtMS: c.settings.pressAtMS()}
	for _, slot := range a.filled() {
		var err error
		if g.Pages[slot], err = c.pages.get(a.Slots[slot], func() (*grid.Page, error) {
			return readPage(c.status.Project, c.status.Project.Subject(a.Slots[slot]), c.parts[a.Slots[slot]])
		}); err != nil {
			return scene{}, cannotJudgef("%v", err)
		}
	}
	return gridScene(c.status.Project, g), nil
}

func (gridComposer) place(_ context.Context, a Arrangement) (places [grid.Slots]place, _ error) {
	for _, slot := range a.filled() {
		places[slot].box = grid.Box(slot, image.Pt(a.Slot.Width, a.Slot.Height))
	}
	return places, nil
}

func (c gridComposer) alone(_ context.Context, a Arrangement, slot int, _ place) (scene, error) {
	return c.scene(a.only(slot))
}

func (c gridComposer) reaches(ctx context.Context, a Arrangement) ([]grid.Reach, error) {
	s, err := c.scene(a)
	if err != nil {
		return nil, err
	}
	return evaluate[[]grid.Reach](ctx, c.Explorer, s, grid.Reaches)
}

// A slot of the grid repeats to the byte, so this only spares what nobody could see.
func (gridComposer) tolerance(image.Point) (levels, pixels int) { return 3, 4 }

func (gridComposer) conceal(message string) string { return grid.Unmark(message) }
