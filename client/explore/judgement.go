package explore

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/vernier/vernier/client/explore/grid"
	"github.com/vernier/vernier/measure"
)

// judgement is the judging of one composition. It keeps its pictures, since narrowing asks for the same ones again.
type judgement struct {
	*Explorer
	places   memo[Arrangement, [grid.Slots]place]
	films    memo[filmKey, []*image.NRGBA]
	failures memo[checkKey, []failure]
	touched  atomic.Bool // some part differs from itself alone, however little
}

type checkKey struct {
	name string
	Arrangement
}

// filmKey names the frames of an arrangement or, with a place, of its one part alone there.
type filmKey struct {
	Arrangement
	alone place
}

func (j *judgement) placesOf(ctx context.Context, a Arrangement) ([grid.Slots]place, error) {
	return j.places.get(a, func() ([grid.Slots]place, error) { return j.composer.place(ctx, a) })
}

func (j *judgement) failuresIn(ctx context.Context, name string, a Arrangement) ([]failure, error) {
	return j.failures.get(checkKey{name, a}, func() ([]failure, error) { return j.check(ctx, name, a) })
}

// sceneOf is the scene of a film.
func (j *judgement) sceneOf(ctx context.Context, key filmKey) (scene, error) {
	if key.alone != (place{}) {
		return j.composer.alone(ctx, key.Arrangement, key.filled()[0], key.alone)
	}
	places, err := j.placesOf(ctx, key.Arrangement)
	if err != nil {
		return scene{}, err
	}
	s, err := j.composer.scene(key.Arrangement)
	var selectors []string
	for _, at := range places {
		if at.selector != "" {
			selectors = append(selectors, at.selector)
		}
	}
	if len(selectors) > 0 {
		s.View.CSS = withoutScenery(selectors...)
	}
	return s, err
}

func (j *judgement) filmOf(ctx context.Context, key filmKey) ([]*image.NRGBA, error) {
	return j.films.get(key, func() ([]*image.NRGBA, error) {
		s, err := j.sceneOf(ctx, key)
		if err != nil {
			return nil, err
		}
		return j.film(ctx, s, j.settings.moments())
	})
}

// change is the frame in which a part differs most from how it draws alone.
type change struct {
	measure.Difference
	atMS            float64
	box             image.Rectangle
	alone, together *image.NRGBA
	films           [2]filmKey // alone, and together
}

// changeOf gives nil for a part that draws in an arrangement as it does alone.
func (j *judgement) changeOf(ctx context.Context, a Arrangement, slot int) (*change, error) {
	places, err := j.placesOf(ctx, a)
	if err != nil {
		return nil, err
	}
	box, keys := places[slot].box, [2]filmKey{{a.only(slot), places[slot]}, {Arrangement: a}}
	cut := func(key filmKey) ([]*image.NRGBA, error) {
		frames, err := j.filmOf(ctx, key)
		if err == nil && slices.ContainsFunc(frames, func(frame *image.NRGBA) bool { return !box.In(frame.Rect) }) {
			err = cannotJudgef("%s does not lie within the page's picture", a.Slots[slot])
		}
		return crops(frames, box), err
	}
	// Across compositions only a hash is kept, and one serves every seed of a part that uses none.
	remembered := keys[0]
	if !j.parts[a.Slots[slot]].Random {
		remembered.Seed = 0
	}
	var together []*image.NRGBA
	var aloneHash string
	var both errgroup.Group
	both.Go(func() (err error) {
		together, err = cut(keys[1])
		return err
	})
	both.Go(func() (err error) {
		aloneHash, err = j.aloneHashes.get(remembered, func() (string, error) {
			frames, err := cut(keys[0])
			return hashOf(frames), err
		})
		return err
	})
	if err := both.Wait(); err != nil || aloneHash == hashOf(together) {
		return nil, err
	}
	j.touched.Store(true)
	alone, err := cut(keys[0])
	if err != nil {
		return nil, err
	}
	levels, pixels := j.composer.tolerance(box.Size())
	var worst *change
	for i, atMS := range j.settings.moments() {
		if d := measure.Differ(alone[i], together[i], levels); d.Pixels > pixels {
			worst, pixels = &change{d, atMS, box, alone[i], together[i], keys}, d.Pixels
		}
	}
	return worst, nil
}

// confirm takes both pictures of a change again: what does not repeat is no finding.
func (j *judgement) confirm(ctx context.Context, id string, c *change) error {
	var both errgroup.Group
	for i, want := range []*image.NRGBA{c.alone, c.together} {
		both.Go(func() error {
			s, err := j.sceneOf(ctx, c.films[i])
			if err != nil {
				return err
			}
			cause := "it draws differently each time"
			if _, shared := j.composer.(pageComposer); shared && i == 0 {
				// There the parts draw from one series of random numbers, so each moves the others' along.
				s.View.Seed, cause = new(int64(2)), cause+", or uses Math.random where the compose page's seed should decide"
			}
			times := j.settings.moments()
			again, err := j.film(ctx, s, times)
			if err == nil && measure.Hash(measure.Crop(again[slices.Index(times, c.atMS)], c.box)) != measure.Hash(want) {
				err = cannotJudge(fmt.Sprintf("unsteady: %s differs from how it draws alone, but %s", id, cause))
			}
			return err
		})
	}
	return both.Wait()
}

// same reports whether two failures are one. Those of layout and contrast have numbers and places in their words.
func (f failure) same(other failure) bool {
	return f.rule == other.rule && (f.check != "smoke" || gist(f.message) == gist(other.message))
}

// newFailures lists what a check objects to in an arrangement and in none of its parts alone.
func (j *judgement) newFailures(ctx context.Context, name string, a Arrangement) ([]failure, error) {
	failures, err := j.failuresIn(ctx, name, a)
	failures = slices.Clone(failures)
	for _, slot := range a.filled() {
		if err != nil || len(failures) == 0 {
			break
		}
		var own []failure
		own, err = j.failuresIn(ctx, name, a.only(slot))
		failures = slices.DeleteFunc(failures, func(f failure) bool { return slices.ContainsFunc(own, f.same) })
	}
	return failures, err
}

// narrow gives the smallest set of parts that still shows something. The set holds the slot kept, unless that is -1.
func narrow(a Arrangement, kept int, shows func(Arrangement) (bool, error)) (Arrangement, error) {
	filled := a.filled()
	for size := 2; size < len(filled); size++ {
		for chosen := range 1 << len(filled) {
			var slots []int
			for i, slot := range filled {
				if chosen>>i&1 == 1 {
					slots = append(slots, slot)
				}
			}
			if len(slots) != size || kept >= 0 && !slices.Contains(slots, kept) {
				continue
			}
			if shown, err := shows(a.only(slots...)); shown || err != nil {
				return a.only(slots...), err
			}
		}
	}
	return a, nil
}
