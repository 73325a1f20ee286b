package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// audit times contrast, access and look on the real pages, against axe-core and a full-page screenshot under Playwright's default flags.
func (b *bench) audit(ctx context.Context) error {
	chromium, err := browser.Find()
	if err != nil {
		return err
	}
	peer, err := startPeer(b.peer, "playwright-default", chromium)
	if err != nil {
		return err
	}
	defer peer.stop()
	pages, stop := b.serveRealPages(nil)
	defer stop()
	fmt.Println()
	var ratios [4][]float64
	for _, page := range pages {
		subject := api.Scene{Source: api.Source{URL: page.URL}}
		seconds, err := b.medians(
			func() error { return judged(b.Contrast(ctx, api.ContrastRequest{Scene: subject})) },
			func() error { return judged(b.Access(ctx, api.AccessRequest{Scene: subject})) },
			func() error {
				return peer.do(peerJob{Work: "audit", Scene: page.URL, Width: 1280, Height: 800, Out: filepath.Join(b.scratch, "audit.png")})
			},
			func() error { return looked(b.Look(ctx, api.LookRequest{Scene: subject})) },
		)
		if err != nil {
			return err
		}
		contrast, access, axe, look := seconds[0], seconds[1], seconds[2], seconds[3]
		for i, ours := range []float64{contrast, access, contrast + access, look} {
			ratios[i] = append(ratios[i], ours/axe)
		}
		fmt.Printf("%s: contrast %.2f s, access %.2f s; axe-core and a screenshot %.2f s; both take %.1f× its time; look %.2f s, %.1f×\n",
			page.Name, contrast, access, axe, (contrast+access)/axe, look, look/axe)
	}
	fmt.Printf("geometric means: contrast %.1f×, access %.1f×, both %.1f×, look %.1f×\n",
		geometricMean(ratios[0]), geometricMean(ratios[1]), geometricMean(ratios[2]), geometricMean(ratios[3]))
	return nil
}

// looked refuses a look that did not finish, whose time would mean nothing.
func looked(found *api.Look, err error) error {
	if err == nil && found.Reason != nil {
		return fmt.Errorf("look did not finish: %s", found.Reason.Message)
	}
	return err
}
