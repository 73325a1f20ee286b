// Bench times Vernier against the scripts that it replaces. Run it with `make bench`, on an idle machine.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vernier/vernier/client/api"
)

// bench is what every part needs.
type bench struct {
	*service
	runs       int
	subjects   int
	repeats    int
	compositor string
	peer       string // the path of peer.mjs
	others     bool
	// programs is the folder of vernier and vernierd, and against that of another build.
	programs, against string
	scratch           string
}

var parts = map[string]func(*bench, context.Context) error{
	"contract":    func(b *bench, ctx context.Context) error { return b.race(ctx, contractWork) },
	"film":        func(b *bench, ctx context.Context) error { return b.race(ctx, filmWork) },
	"png":         func(b *bench, ctx context.Context) error { return b.race(ctx, pngWork) },
	"audit":       (*bench).audit,
	"gate":        (*bench).gate,
	"decode":      (*bench).decode,
	"growth":      (*bench).growth,
	"gallery":     (*bench).gallery,
	"visual":      withBaselines((*visualBench).cost),
	"regressions": withBaselines((*visualBench).regressions),
	"flakes":      withBaselines((*visualBench).falseAlarms),
}

func main() {
	var b bench
	only := flag.String("only", "audit,gate,contract,film,png,decode,growth,gallery,visual,regressions,flakes", "the `parts` to run")
	program := flag.String("vernierd", "bin/vernierd", "the service to start")
	flag.StringVar(&b.peer, "peer", "", "the `path` of peer.mjs, beside its packages")
	flag.IntVar(&b.runs, "runs", 5, "how many runs a median is taken over")
	flag.IntVar(&b.subjects, "subjects", 135, "how many scenes the gallery has")
	flag.IntVar(&b.repeats, "repeats", 200, "how many unchanged runs are watched for false alarms")
	flag.StringVar(&b.compositor, "compositor", "", "the one that the visual check draws with")
	flag.BoolVar(&b.others, "others", true, "also time Playwright's default flags and puppeteer-capture")
	flag.StringVar(&b.against, "against", "", "a `folder` with another build of both programs, whose gate is timed too")
	flag.Parse()
	b.programs = filepath.Dir(*program)
	if err := b.run(*program, strings.Split(*only, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(program string, names []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.scratch, err = os.MkdirTemp("", "vernier-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	if b.service, err = startService(program); err != nil {
		return err
	}
	defer b.stop()
	for _, name := range names {
		if parts[name] == nil {
			return fmt.Errorf("there is no part named %q", name)
		}
		if err := parts[name](b, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// settleTime lets one contestant finish tidying up before the next is timed.
const settleTime = 300 * time.Millisecond

// medians runs each contestant in turn, once to warm up and then b.runs times, and gives its median in seconds.
func (b *bench) medians(contestants ...func() error) ([]float64, error) {
	seconds := make([][]float64, len(contestants))
	for range b.runs + 1 {
		for i, contestant := range contestants {
			time.Sleep(settleTime)
			began := time.Now()
			if err := contestant(); err != nil {
				return nil, err
			}
			seconds[i] = append(seconds[i], time.Since(began).Seconds())
		}
	}
	var medians []float64
	for _, all := range seconds {
		medians = append(medians, slices.Sorted(slices.Values(all[1:]))[b.runs/2])
	}
	return medians, nil
}

// judged refuses a result with no verdict, since giving up is quick.
func judged(result *api.Result, err error) error {
	if err == nil && result.Verdict == api.NoVerdict {
		return fmt.Errorf("%s has no verdict: %s", result.Check, result.Reason.Message)
	}
	return err
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
