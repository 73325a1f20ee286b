package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// growth shows what ten times the work costs.
func (b *bench) growth(ctx context.Context) error {
	film := func(width, height int, durationMS float64) func() error {
		request := api.RenderRequest{Scene: api.Scene{View: api.View{Width: width, Height: height}}, Format: "mp4", DurationMS: durationMS}
		return func() error {
			return b.render(ctx, request, filepath.Join(b.scratch, "growth.mp4"), client.File(scenePath("cube")))
		}
	}
	dots := func(count int) func() error {
		html := `<style>i { float: left; width: 2px; height: 2px; background: teal; ` +
			`animation: fade 2s infinite } @keyframes fade { 50% { background: gold } }</style>`
		request := api.ContractRequest{Scene: api.Scene{Source: api.Source{HTML: html + strings.Repeat("<i></i>", count)}}}
		return func() error {
			_, err := b.Contract(ctx, request)
			return err
		}
	}
	buttons := func(count int) func() error {
		html := `<!doctype html><style>button:focus-visible { outline: 2px solid teal }</style>` + strings.Repeat("<button>Go</button> ", count)
		return func() error {
			return judged(b.Access(ctx, api.AccessRequest{Scene: api.Scene{Source: api.Source{HTML: html}}}))
		}
	}
	fmt.Println()
	for _, c := range []struct {
		what         string
		small, large func() error
	}{
		{"frames (15 to 150 at 480×480)", film(480, 480, 500), film(480, 480, 5000)},
		{"pixels (500×400 to 1600×1250)", film(500, 400, 500), film(1600, 1250, 500)},
		{"animated elements (contract, 100 to 1000)", dots(100), dots(1000)},
		{"controls (access, 20 to 200)", buttons(20), buttons(200)},
	} {
		seconds, err := b.medians(c.small, c.large)
		if err != nil {
			return err
		}
		fmt.Printf("ten times the %s: %.2f s to %.2f s, %.1f×\n", c.what, seconds[0], seconds[1], seconds[1]/seconds[0])
	}
	return nil
}
