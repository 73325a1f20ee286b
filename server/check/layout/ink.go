package layout

import (
	"context"
	"image"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/figure"
	"github.com/vernier/vernier/server/check/states"
)

// inkJudge writes the rules that are about ink, a frame at a time.
type inkJudge struct {
	margins margins
	sheet   *check.Sheet
	layer   *image.NRGBA // the last frame's
	ink     measure.Ink
}

func (j *inkJudge) observe(ctx context.Context, frame *states.Frame, layer *image.NRGBA) error {
	if layer != j.layer {
		j.layer, j.ink = layer, measure.InkOf(layer)
	}
	blank := check.Tally{Examined: 1, Message: "Frames with no ink: " + check.Amount}
	if j.ink.Painted > 0 {
		if err := j.observeMargin(ctx, frame, layer); err != nil {
			return err
		}
	} else if j.sheet.Rule(blankRule).Wanted() {
		drawn := figure.Figure{Picture: layer}
		if err := drawn.AddBackdrop(ctx, frame.Scene); err != nil {
			return err
		}
		if where := frame.Where; drawn.Painted == 0 {
			blank.Items, blank.Evidence = []api.Item{{Message: "Nothing is drawn.", Where: &where}}, drawn.Show
		}
	}
	j.sheet.Rule(blankRule).Count(blank)
	return nil
}
