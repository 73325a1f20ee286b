package timing

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
)

// In px.
const (
	chartWidth  = 480
	chartHeight = 160
	widestBar   = 60
)

// Chart draws values as bars, in order, with a line at a limit. Bars that pass it have the colour of a fault.
func Chart(values []float64, limit float64, unit string) check.Drawing {
	if len(values) == 0 {
		return nil
	}
	return func() *image.NRGBA {
		chart := image.NewNRGBA(image.Rect(0, 0, chartWidth, chartHeight))
		picture.Fill(chart, chart.Rect, color.NRGBA{R: 255, G: 255, B: 255, A: 255})
		tallest := slices.Max(values)
		level := func(value float64) int { return chartHeight - int(chartHeight*value/(1.1*max(tallest, limit, 1e-9))) }
		width := min(widestBar, float64(chartWidth)/float64(len(values)))
		left := (chartWidth - width*float64(len(values))) / 2
		for i, value := range values {
			shade := picture.Reference
			if value > limit {
				shade = picture.Fault
			}
			x := int(left + float64(i)*width)
			picture.Fill(chart, image.Rect(x, level(value), x+max(1, int(0.85*width)), chartHeight), shade)
		}
		picture.Fill(chart, image.Rect(0, level(limit)-1, chartWidth, level(limit)+1), picture.Allowed)
		return picture.Caption(chart, fmt.Sprintf("The line is at %g %s, and the tallest bar is %.0f.", limit, unit, tallest))
	}
}
