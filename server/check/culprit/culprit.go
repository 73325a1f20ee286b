// Package culprit names the element behind a change in pixels. It is not meant for users.
package culprit

import (
	"context"
	_ "embed"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

//go:embed culprit.js
var source string

var script = scene.Script{Name: "culprit", Source: source}

type candidate struct {
	Index    int     `json:"index"`
	Box      api.Box `json:"box"`
	Animated bool    `json:"animated"`
}

// Of gives the selector of the element that best fits a box of the canvas now, preferring one that is animated.
// It is "" if none touches the box.
func Of(ctx context.Context, page scene.Page, box api.Box) (string, error) {
	documents, err := scene.Inspect[[]candidate](ctx, page, script, "candidates")
	if err != nil {
		return "", err
	}
	var best float64
	var prefix string
	index := -1
	for _, document := range documents {
		for _, c := range document.Value {
			fit := overlap(box, document.Frame.Box(c.Box))
			if c.Animated {
				fit *= 4
			}
			if fit > 0 && fit >= best { // of equals, the innermost
				best, prefix, index = fit, document.Frame.Prefix, c.Index
			}
		}
	}
	names, err := scene.Inspect[string](ctx, page, script, "name", index)
	for _, name := range names {
		if name.Frame.Prefix == prefix && name.Value != "" {
			return prefix + name.Value, err
		}
	}
	return "", err
}

// overlap is the area that two boxes share over the area that they cover.
func overlap(a, b api.Box) float64 {
	width := min(a.X+a.Width, b.X+b.Width) - max(a.X, b.X)
	height := min(a.Y+a.Height, b.Y+b.Height) - max(a.Y, b.Y)
	if width <= 0 || height <= 0 {
		return 0
	}
	return width * height / (a.Width*a.Height + b.Width*b.Height - width*height)
}
