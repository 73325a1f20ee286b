package texts

import (
	"image"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
)

// Finding is what one rule made of one text in one frame.
type Finding struct {
	Rule  string
	Value float64
	// Slack orders a rule's findings, the worst lowest. It is negative for a fault.
	Slack   float64
	Message string
	// Exempt findings are listed, and not judged.
	Exempt bool
	// Passing excuses a fault in text that is on its way through, as a ticker's is.
	Passing bool
	// Lasting excuses a fault that is not there in every frame of its state.
	Lasting bool
	// Area is the text, in pixels of the frame.
	Area image.Rectangle
	// Draw marks the fault on a copy of Still, which has the frame's coordinates, and gives the evidence.
	Draw func(still *image.NRGBA) *image.NRGBA

	// The watch fills in the rest.
	Ignored bool // a fault is listed, and not counted
	Where   api.Where
	Box     *api.Box
	Still   *image.NRGBA
	key     string
}

// OfRules keeps the findings of some rules.
func OfRules(findings []Finding, rules []string) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !slices.Contains(rules, f.Rule) })
}

// Item lists a finding whose message is complete.
func (f Finding) Item() api.Item {
	return api.Item{Message: f.Message, Where: &f.Where, Box: f.Box, Ignored: f.Exempt || f.Ignored}
}

// Evidence draws a finding, and outlines the others that fail in the same picture. It is nil where no still was kept.
func (f Finding) Evidence(all []Finding) func() *image.NRGBA {
	if f.Still == nil {
		return nil
	}
	return func() *image.NRGBA {
		still := measure.Crop(f.Still, image.Rectangle{Max: f.Still.Rect.Size()})
		still.Rect = f.Still.Rect
		for _, other := range all {
			if other.Still == f.Still && other.Rule == f.Rule && other.Slack < 0 && !other.Exempt && !other.Ignored && other.key != f.key {
				picture.Outline(still, other.Area.Inset(-2), picture.Fault)
			}
		}
		return f.Draw(still)
	}
}
