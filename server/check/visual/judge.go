package visual

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
)

// judge writes one comparison on its rule, and attaches its screenshot.
func judge(c comparison, drawn bool, sheet *check.Sheet, rule *check.Gauge) {
	shot := api.Screenshot{Baseline: c.name, State: c.state, Motion: c.motion, Status: api.ScreenshotSame}
	seen := check.Observation{Where: api.Where{State: c.state}, Message: "Pixels that differ from the baseline: " + check.Amount}
	rule.Omit(c.gaps...)
	if c.now.record != nil {
		shot.Data = c.now.encode()
	}
	switch {
	case c.before.fault != "":
		shot.Status = api.ScreenshotUnreadable
		rule.Undecided(api.Reason{Code: api.NoBaseline, Message: fmt.Sprintf("The baseline %s %s.", c.name, c.before.fault)}, nil)
	case c.difference == nil:
		shot.Status = api.ScreenshotNew
		rule.Undecided(api.Reason{
			Code: api.NoBaseline, Message: fmt.Sprintf("There is no baseline %s. Look at the screenshot, and adopt it with vernier approve.", c.name),
		}, nil)
	case c.now.record == nil:
		seen.Value = float64(c.difference.pixels)
		rule.Observe(seen)
	default:
		before := c.before.unpackRecord()
		causes := causesOf(before, c.now.record, c.difference, c.motion)
		shot.Status = api.ScreenshotChanged
		for _, one := range causes {
			shot.Causes = append(shot.Causes, one.String())
			rule.List(api.Item{Message: one.String(), Where: one.where(c.state), Box: one.box})
		}
		if drawn {
			shot.Difference = picture.PNG(c.difference.draw())
		}
		seen.Value, seen.Evidence, seen.Message = float64(c.difference.pixels), c.difference.evidence, changeMessage(before, c, shot.Causes)
		rule.Observe(seen)
	}
	sheet.Attach(shot)
}

func changeMessage(before *record, c comparison, causes []string) string {
	const mostNamed = 3
	message := "Pixels that differ: " + check.Amount
	if a, b := c.before.picture.Rect.Size(), c.now.picture.Rect.Size(); a != b && !c.motion {
		message += fmt.Sprintf(", and the size went from %d×%d to %d×%d px", a.X, a.Y, b.X, b.Y)
	}
	if before == nil {
		return message + ". The baseline has no record of its page, so the cause is not known."
	}
	if other := rendererChange(before.Renderer, c.now.record.Renderer); other != "" {
		message, causes = "The baseline was drawn by another renderer ("+other+"), which alone can change pixels. "+message, causes[1:]
	}
	if len(causes) > mostNamed {
		causes = append(causes[:mostNamed:mostNamed], fmt.Sprintf("and %d more", len(causes)-mostNamed))
	}
	if len(causes) > 0 {
		message += ". " + strings.Join(causes, "; ")
	}
	return message + "."
}

func rendererChange(before, now api.Renderer) string {
	var changes []string
	for _, part := range [][3]string{
		{"Chromium", before.Chromium, now.Chromium}, {"fonts", before.Fonts, now.Fonts}, {"compositor", before.Compositor, now.Compositor},
		{"GPU", cmp.Or(before.GPU, "none"), cmp.Or(now.GPU, "none")},
	} {
		if part[1] != part[2] {
			changes = append(changes, fmt.Sprintf("%s %s → %s", part[0], part[1], part[2]))
		}
	}
	return strings.Join(changes, ", ")
}
