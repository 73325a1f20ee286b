package describe

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vernier/vernier/client/api"
)

// Measurement gives the lines about each moment, and then about the page.
func Measurement(m *api.Measurement) []string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, frame := range m.Frames {
		add("at %s ms: solid ink %s; all ink %s; %s%% painted; %s%% is %s", Number(frame.AtMS), Box(frame.Ink.Solid),
			Box(frame.Ink.All), Number(frame.Ink.PaintedPercent), Number(frame.Dominant.Percent), hex(frame.Dominant.RGB))
		for _, name := range slices.Sorted(maps.Keys(frame.Regions)) {
			region := frame.Regions[name]
			add("  %s: %s, alpha %d, saturation %.3f, luminance %.3f", name, hex(region.RGB), region.Alpha, region.Saturation, region.Luminance)
		}
		for _, name := range slices.Sorted(maps.Keys(frame.Values)) {
			add("  %s = %s", name, frame.Values[name])
		}
	}
	if page := m.Page; page != nil {
		add("page: status %d, %s, a loop of %s ms", page.Status, Count(page.Elements, "element"), Number(page.LoopMS))
		for _, text := range slices.Concat(page.Errors, page.ConsoleErrors) {
			add("error: %s", text)
		}
		for _, failed := range page.FailedRequests {
			if failed.Status != 0 {
				failed.Error = Join(" ", fmt.Sprint(failed.Status), failed.Error)
			}
			add("failed request: %s (%s)", failed.URL, failed.Error)
		}
		for _, text := range page.Uncontrolled {
			add("keeps real time: %s", text)
		}
	}
	return append(lines, Remarks(m.Notes, Missing(m.Loaded))...)
}

// Box gives a size and a place, or "none".
func Box(box *api.Box) string {
	if box == nil {
		return "none"
	}
	return fmt.Sprintf("%s×%s at %s,%s", Number(box.Width), Number(box.Height), Number(box.X), Number(box.Y))
}

func hex(rgb [3]int) string { return fmt.Sprintf("#%02x%02x%02x", rgb[0], rgb[1], rgb[2]) }
