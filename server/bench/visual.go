package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// visit is one load of a real page, with a regression if it has a kind.
type visit struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	kind string
}

// outcome is what a tool made of a visit.
type outcome struct {
	Same    bool    `json:"same"`
	Seconds float64 `json:"seconds"`
	named   bool    // the first cause is the element with the regression
}

// visualBench holds the real pages against their baselines, in Vernier and in Playwright.
type visualBench struct {
	*bench
	pages     []visit
	baselines map[string][]byte
}

// withBaselines does a part of the benchmark once both tools have their baselines.
func withBaselines(part func(*visualBench, context.Context) error) func(*bench, context.Context) error {
	return func(b *bench, ctx context.Context) error {
		pages, stop := b.serveRealPages(regressScript)
		defer stop()
		v := &visualBench{bench: b, pages: pages, baselines: map[string][]byte{}}
		for _, page := range pages {
			result, err := v.check(ctx, page, true)
			if err != nil {
				return err
			}
			for _, shot := range result.Screenshots {
				v.baselines[shot.Baseline] = shot.Data
			}
		}
		if _, err := v.playwright(pages, "all"); err != nil {
			return err
		}
		return part(v, ctx)
	}
}

func (v *visualBench) check(ctx context.Context, page visit, motion bool) (*api.Result, error) {
	request := api.VisualRequest{Baseline: page.Name + ".png", Motion: motion}
	request.Source.URL, request.View.Compositor = page.URL, v.compositor
	var uploads []client.Upload
	for _, name := range request.Baselines() {
		if file := v.baselines[name]; file != nil {
			uploads = append(uploads, client.Bytes(name, file))
		}
	}
	return v.Visual(ctx, request, uploads...)
}

// vernier looks at motion only where that is what has regressed, since the peer has nothing like it to be timed against.
func (v *visualBench) vernier(ctx context.Context, visits []visit) (outcomes []outcome, err error) {
	for _, one := range visits {
		began := time.Now()
		result, err := v.check(ctx, one, one.kind == "easing")
		if err := judged(result, err); err != nil {
			return nil, fmt.Errorf("%s: %w", one.URL, err)
		}
		found := outcome{Same: result.Verdict == api.Pass, Seconds: time.Since(began).Seconds()}
		if failed := slices.IndexFunc(result.Readings, func(r api.Reading) bool { return len(r.Items) > 0 }); failed >= 0 && one.kind != "" {
			if found.named, err = v.isRegressed(ctx, one, result.Readings[failed].Items[0].Where.Selector); err != nil {
				return nil, err
			}
		}
		if found.Same != (one.kind == "") || found.named == (one.kind == "") {
			fmt.Printf("  %s: %s: %s\n", one.URL, result.Verdict, result.Readings[0].Message)
		}
		outcomes = append(outcomes, found)
	}
	return outcomes, nil
}

func (v *visualBench) isRegressed(ctx context.Context, page visit, selector string) (bool, error) {
	quoted, _ := json.Marshal(selector)
	request := api.MeasureRequest{Values: map[string]string{"is": fmt.Sprintf("document.querySelector(%s) === regressed", quoted)}}
	request.Source.URL = page.URL
	measured, err := v.Measure(ctx, request)
	return err == nil && string(measured.Frames[0].Values["is"]) == "true", err
}

func count(outcomes []outcome, holds func(outcome) bool) int {
	return len(slices.DeleteFunc(slices.Clone(outcomes), func(one outcome) bool { return !holds(one) }))
}

func raisesAlarm(one outcome) bool { return !one.Same }

// both gives Vernier's outcomes and Playwright's.
func (v *visualBench) both(ctx context.Context, visits []visit) (ours, theirs []outcome, err error) {
	if ours, err = v.vernier(ctx, visits); err == nil {
		theirs, err = v.playwright(visits, "none")
	}
	return ours, theirs, err
}

// regressions plants five of each kind, at seeded places.
func (v *visualBench) regressions(ctx context.Context) error {
	const each = 5
	random := rand.New(rand.NewPCG(1, 2))
	fmt.Println("\nseeded regressions: caught by Vernier, with the right element named first, and caught by Playwright")
	for _, kind := range []string{"digit", "pixel", "color", "easing"} {
		var visits []visit
		for i := range each {
			page := v.pages[i%len(v.pages)]
			visits = append(visits, visit{page.Name, fmt.Sprintf("%s?kind=%s&seed=%d", page.URL, kind, each*random.IntN(1000)+i), kind})
		}
		ours, theirs, err := v.both(ctx, visits)
		if err != nil {
			return err
		}
		named := count(ours, func(one outcome) bool { return one.named })
		fmt.Printf("%-8s of %d: %d, %d, %d\n", kind, each, count(ours, raisesAlarm), named, count(theirs, raisesAlarm))
	}
	return nil
}

// falseAlarms repeats the unchanged pages while every core is kept busy.
func (v *visualBench) falseAlarms(ctx context.Context) error {
	busy, rest := context.WithCancel(ctx)
	defer rest()
	for range runtime.NumCPU() {
		go func() {
			for busy.Err() == nil {
				for range 1 << 20 {
					rand.Uint64()
				}
			}
		}()
	}
	visits := slices.Repeat(v.pages, v.repeats)[:v.repeats]
	ours, err := v.vernier(ctx, visits)
	if err != nil {
		return err
	}
	fmt.Printf("\nfalse alarms in %d runs with every core busy: Vernier %d\n", v.repeats, count(ours, raisesAlarm))
	if !v.others {
		return nil
	}
	theirs, err := v.playwright(visits, "none")
	fmt.Printf("Playwright %d\n", count(theirs, raisesAlarm))
	return err
}

// cost times an unchanged page, from the request to the verdict.
func (v *visualBench) cost(ctx context.Context) error {
	fmt.Println("\nan unchanged page: Vernier, Playwright")
	for _, page := range v.pages {
		ours, theirs, err := v.both(ctx, slices.Repeat([]visit{page}, v.runs+1))
		if err != nil {
			return err
		}
		median := func(outcomes []outcome) float64 {
			return slices.SortedFunc(slices.Values(outcomes[1:]), func(a, b outcome) int { return cmp.Compare(a.Seconds, b.Seconds) })[v.runs/2].Seconds
		}
		fmt.Printf("%-14s %.2f s   %.2f s, %.1f×\n", page.Name, median(ours), median(theirs), median(theirs)/median(ours))
	}
	return nil
}
