package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

const (
	maxExports   = 200
	unloopedMS   = 2000 // the length of a film that states none, of a scene that has no loop
	stillAtMS    = 1137 // off every round number, where a wrong moment could look right
	matrixFilmMS = 500
)

// exportsOf lists what a request asks for, with the format and size of each file to be made filled in.
func exportsOf(request *api.ExportRequest) []api.Export {
	if len(request.Exports) == 0 && !request.Matrix {
		return []api.Export{
			{Format: "png", Width: 1600, Height: 1600, AtMS: stillAtMS},
			{Format: "mp4", Width: 1080, Height: 1920, DurationMS: 2000, FPS: scene.DefaultFPS},
		}
	}
	var exports []api.Export
	for _, asked := range request.Exports {
		if asked.File == "" {
			asked = withDefaults(asked, request.View)
		}
		exports = append(exports, asked)
	}
	if request.Matrix {
		exports = append(exports, matrix()...)
	}
	return exports
}

func withDefaults(asked api.Export, view api.View) api.Export {
	if asked.Format == "" && (asked.DurationMS != 0 || asked.FPS != 0) {
		asked.Format = "mp4"
	}
	asked.Format = cmp.Or(asked.Format, "png")
	width, height := 1600, 1600
	if isFilm(asked) {
		width, height = 1080, 1920
		asked.FPS = cmp.Or(asked.FPS, scene.DefaultFPS)
	}
	view = scene.OnDevice(view)
	pixels := func(css int) int { return int(math.Round(float64(css) * cmp.Or(view.Scale, 1))) }
	asked.Width, asked.Height = cmp.Or(asked.Width, pixels(view.Width), width), cmp.Or(asked.Height, pixels(view.Height), height)
	return asked
}

func isFilm(asked api.Export) bool { return scene.MakesFilm(asked.Format, asked.DurationMS, asked.FPS) }

// matrix is every shape as stills, sized by their long side, and as films, sized by their short side.
func matrix() (exports []api.Export) {
	for _, shape := range [][2]float64{{1, 1}, {4, 3}, {3, 2}, {16, 9}, {9, 16}} {
		across, down := shape[0], shape[1]
		for _, long := range []float64{800, 1600, 3200} {
			unit := long / max(across, down)
			exports = append(exports, api.Export{
				Format: "png", Width: int(math.Round(across * unit)), Height: int(math.Round(down * unit)), AtMS: stillAtMS,
			})
		}
		for _, short := range []float64{480, 720, 1080, 2160} {
			even := func(units float64) int { return 2 * int(math.Round(units*short/min(across, down)/2)) }
			exports = append(exports, api.Export{
				Format: "mp4", Width: even(across), Height: even(down), DurationMS: matrixFilmMS, FPS: scene.DefaultFPS,
			})
		}
	}
	return exports
}

func validate(request *api.ExportRequest, limits api.ServiceLimits) error {
	if len(request.Exports) > maxExports {
		return api.Problemf(api.Invalid, "exports has %d entries; the limit is %d, so split the request", len(request.Exports), maxExports)
	}
	if err := scene.ValidateSoundtrack(request.Soundtrack, request.Scene); err != nil {
		return err
	}
	mayHoldSound := func(asked api.Export) bool { return asked.File != "" || scene.HoldsSound(asked.Format) }
	if scene.WantsSound(request.Soundtrack) && !slices.ContainsFunc(exportsOf(request), mayHoldSound) {
		return api.Problemf(api.Invalid, "none of the exports holds sound; leave out audio and page_audio, or add an mp4, a webm or a mov")
	}
	for i, asked := range exportsOf(request) {
		field := fmt.Sprintf("exports[%d]", i)
		if i >= len(request.Exports) {
			field = "the built-in export " + exportName(asked)
		}
		if err := validateExport(field, asked, limits); err != nil {
			return err
		}
	}
	return nil
}

func validateExport(field string, asked api.Export, limits api.ServiceLimits) error {
	if _, err := scene.Color(field+".background", cmp.Or(asked.Background, "white")); err != nil {
		return err
	}
	if slices.Contains(scene.StillFormats, asked.Format) && !isFilm(asked) && (asked.DurationMS != 0 || asked.FPS != 0) {
		return api.Problemf(api.Invalid, "%s is a %s, which has one frame; leave out duration_ms and fps, or choose a video's format", field, asked.Format)
	}
	return cmp.Or(
		scene.OneOf(field+".format", asked.Format, slices.Concat(scene.StillFormats, scene.FilmFormats)...),
		scene.ValidateSize(field, float64(asked.Width), float64(asked.Height), limits),
		scene.ValidateSides(field, asked.Format, asked.Width, asked.Height),
		scene.ValidateTime(field+".at_ms", asked.AtMS),
		scene.ValidateFilm(field+".", asked.Format, asked.DurationMS, asked.FPS, limits),
	)
}

// exportName is what where.stage calls an export.
func exportName(asked api.Export) string {
	if asked.File != "" {
		return asked.File
	}
	name := fmt.Sprintf("%s %dx%d", asked.Format, asked.Width, asked.Height)
	if asked.Background != "" {
		name += " on " + asked.Background
	}
	return name
}

// background is the export's own, else the view's as far as the format can hold it.
func background(asked api.Export, view api.View, format string) string {
	inherited := cmp.Or(view.Background, "white")
	if color, _ := scene.Color("", inherited); color.A == 0 && !scene.HoldsAlpha(format) {
		inherited = "white"
	}
	return cmp.Or(asked.Background, inherited)
}

// sampled picks the frames to compare: the first, the last, and evenly between, six or as many more as are cheap.
func sampled(frames, pixels int) []int {
	const fewest, most, budget = 8, 30, 8_000_000
	count := min(frames, min(max(budget/max(pixels, 1), fewest), most))
	picked := make([]int, count)
	for i := 1; i < count; i++ {
		picked[i] = int(math.Round(float64(i*(frames-1)) / float64(count-1)))
	}
	return picked
}

// intendedMS undoes the rounding of a frame's time by its container, which could put it a display tick early.
func intendedMS(storedMS float64, index int, asked api.Export, probe api.Probe) float64 {
	precisionMS := 1.0
	if probe.Format == "gif" {
		precisionMS = 10
	}
	for _, fps := range []float64{asked.FPS, math.Round(probe.Video.FPS), probe.Video.FPS} {
		if evenMS := float64(index) * 1000 / fps; fps > 0 && math.Abs(evenMS-storedMS) < precisionMS {
			return evenMS
		}
	}
	return storedMS
}
