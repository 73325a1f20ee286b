package motion

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/states"
	"github.com/vernier/vernier/server/scene"
)

// watchClip judges every frame of a file, a reel at a time so that a long one fits in memory.
func watchClip(ctx context.Context, clip scene.Clip, fromMS float64, sheet *check.Sheet) error {
	const reelFrames, overlap = 240, 40
	found := footage{where: api.Where{State: states.Rest}, canvas: clip.Canvas(), steps: -1}
	defer found.judge(sheet)
	var reel sequence
	for {
		atMS, err := clip.Next(ctx)
		if errors.Is(err, io.EOF) {
			found.add(reel.glitches(fromMS, math.Inf(1)))
			found.overview = spread(append(found.overview, spread(reel)...))
			return nil
		}
		if err != nil {
			return err
		}
		frame, err := clip.Picture(ctx)
		if err != nil {
			return err
		}
		reel = append(reel, shotOf(atMS, frame))
		if atMS >= fromMS {
			found.steps++
		}
		if len(reel) == reelFrames {
			untilMS := reel[reelFrames-overlap].atMS
			found.add(reel.glitches(fromMS, untilMS))
			found.overview = append(spread(found.overview), reel[0])
			reel, fromMS = slices.Clone(reel[reelFrames-2*overlap:]), max(fromMS, untilMS)
		}
	}
}
