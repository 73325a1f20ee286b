package states

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/scene"
)

// script is a scene that only declares motion.
type script struct {
	scene.Scene
	nowMS  float64
	motion func(nowMS float64) scene.Motion
}

func (s *script) Seek(_ context.Context, atMS float64) error {
	if atMS <= s.nowMS {
		return fmt.Errorf("sought %v at %v", atMS, s.nowMS)
	}
	s.nowMS = atMS
	return nil
}

func (s *script) Motion(context.Context) (scene.Motion, error) { return s.motion(s.nowMS), nil }

func TestFilmEndsWhereTheMotionDoes(t *testing.T) {
	always := func(m scene.Motion) func(float64) scene.Motion { return func(float64) scene.Motion { return m } }
	for name, c := range map[string]struct {
		motion        func(nowMS float64) scene.Motion
		endMS, widest float64
	}{
		"still":                  {always(scene.Motion{}), 0, 0},
		"one shot":               {always(scene.Motion{SettleMS: 300, LoopMS: 300}), 300, 33},
		"an entrance and a loop": {always(scene.Motion{SettleMS: 700, LoopMS: 4000, Endless: true}), 4700, 100},
		"a timer":                {always(scene.Motion{Undeclared: true}), 3000, 50},
		"a loop that a timer starts": {func(now float64) scene.Motion {
			if now < 2000 {
				return scene.Motion{Undeclared: true}
			}
			return scene.Motion{LoopMS: 5000, Endless: true}
		}, 7000, 150},
		"a chain without end": {func(now float64) scene.Motion {
			return scene.Motion{SettleMS: float64(int(now/4000)+1) * 4000}
		}, 12_000, 256},
		"a clock's hour hand": {always(scene.Motion{Undeclared: true, Endless: true, LoopMS: 43_200_000}), 60_000, 1277},
	} {
		lastMS, widest := 0.0, 0.0
		f := film{scene: &script{motion: c.motion}, steps: 47, stop: func(atMS float64, _ bool) error {
			lastMS, widest = atMS, max(widest, atMS-lastMS)
			return nil
		}}
		if err := f.run(t.Context(), 0); err != nil || lastMS != c.endMS || widest > c.widest+1e-6 {
			t.Errorf("%s: ended at %v with gaps of %v (%v), want %v and %v", name, lastMS, widest, err, c.endMS, c.widest)
		}
	}
}

func TestSpotsAreOnTheMiddleAndTheOuterPieces(t *testing.T) {
	layer := image.NewNRGBA(image.Rect(0, 0, 200, 100))
	for x := 0; x < 200; x += 40 {
		picture.Fill(layer, image.Rect(x, 40, x+21, 61), color.NRGBA{A: 255})
	}
	want := []api.Offset{{X: 45.25, Y: 25.25}, {X: 5.25, Y: 25.25}, {X: 85.25, Y: 25.25}}
	if got := inkSpots(layer, 2); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLinksAreOnlyHoveredAndControlsPastTheLimitAreCounted(t *testing.T) {
	found := finder{hovers: true, spots: []api.Offset{{X: 15, Y: 5}}}
	for i, name := range []string{"a", "one", "two", "three"} {
		found.controls = append(found.controls, readyControl{Control: scene.Control{
			Selector: name, Leaves: name == "a", Uses: [][]api.Step{nil}, Box: api.Box{X: float64(10 * i), Width: 10, Height: 10},
		}})
	}
	states, leftOut := found.states(2)
	var names []string
	for _, s := range states {
		names = append(names, s.Name)
	}
	if want := []string{"hover", "hover on a", "hover on two", "using one", "using two"}; !slices.Equal(names, want) || leftOut != 1 {
		t.Errorf("got %q and %d left out, want %q and 1", names, leftOut, want)
	}
}
