package deploy_test

import (
	"context"
	"fmt"
	"math"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// square is a scene with a known answer that differs from its neighbours', so that crossed answers show.
// Its view is 200 px a side, so a vmin is 2 px.
type square struct{ side, drop int } // in vmin

// squares is the count after which nthSquare repeats itself.
const squares = 21

func nthSquare(n int) square {
	n %= squares
	return square{side: 50 + 2*(n%7), drop: 10 * (n % 3 / 2)}
}

func (s square) html() string {
	return fmt.Sprintf(`<!doctype html><div style="position:fixed;inset:0;margin:auto;width:%[1]dvmin;height:%[1]dvmin;translate:0 `+
		`%dvmin;background:#c00"></div>`, s.side, s.drop)
}

func sceneOf(html string) api.Scene {
	return api.Scene{Source: api.Source{HTML: html}, View: api.View{Width: 200, Height: 200}, TimeoutMS: 120_000}
}

// wrong marks an answer that is not the known one, as against one that did not come.
type wrong string

func (w wrong) Error() string { return string(w) }

func wrongf(format string, args ...any) error { return wrong(fmt.Sprintf(format, args...)) }

// undecided gives a result without a verdict as the problem that other routes would answer.
func undecided(result *api.Result, err error) error {
	if err == nil && result.Verdict == api.NoVerdict {
		return api.Problemf(result.Reason.Code, "%s", result.Reason.Message)
	}
	return err
}

func (s square) askContract(ctx context.Context, service *client.Client, tail string) error {
	result, err := service.Contract(ctx, api.ContractRequest{Scene: sceneOf(s.html() + tail)})
	if err := undecided(result, err); err != nil {
		return err
	}
	measured := map[string]float64{}
	for _, reading := range result.Readings {
		if reading.Measured != nil {
			measured[reading.Rule] = *reading.Measured
		}
	}
	want := api.Pass
	if s.drop > 0 {
		want = api.Fail
	}
	if result.Verdict != want || math.Abs(measured["height"]-float64(s.side)) > 0.5 || math.Abs(measured["center-y"]-float64(s.drop)) > 0.5 {
		return wrongf("%+v gave %s with %v", s, result.Verdict, measured)
	}
	return nil
}

func (s square) judgeInk(got *api.Measurement, err error) error {
	if err != nil {
		return err
	}
	want := api.Box{X: float64(100 - s.side), Y: float64(100 - s.side + 2*s.drop), Width: float64(2 * s.side), Height: float64(2 * s.side)}
	if ink := got.Frames[0].Ink.Solid; ink == nil || *ink != want {
		return wrongf("%+v measured %+v", s, ink)
	}
	return nil
}
