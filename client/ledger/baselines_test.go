package ledger_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

const (
	baselineOfA = "vernier.baselines/a.visual.png"
	baselineOfB = "vernier.baselines/b.visual.png"
)

// approved is a project whose gate holds, with baselines of the pages a and b.
func approved(t *testing.T) *ledgertest.Project {
	p := ledgertest.NewVisual(t, map[string]string{"a.html": "a", "b.html": "b"})
	p.Run()
	p.Says(p.ApproveAll(), "a adopted; b adopted")
	p.Run()
	p.Stands("a approved pass; b approved pass")
	return p
}

func named(ids ...string) ledger.ApproveOptions {
	return ledger.ApproveOptions{Choice: ledger.Choice{Subjects: ids}}
}

func wantScreenshot(t *testing.T, p *ledgertest.Project, name, page string) {
	t.Helper()
	if p.Read(name) != ledgertest.Screenshot(page) {
		t.Errorf("%s is not the screenshot of %q", name, page)
	}
}

func TestNoBaselineIsNoVerdictAndNoReviewPassesIt(t *testing.T) {
	p := ledgertest.NewVisual(t, map[string]string{"it's.html": "a"})
	p.Says(p.ApproveAll(), "no gate here has shown a screenshot")
	p.Run()
	cell := p.Stands("it's unproven no_verdict").Rows[0].Cells[0]
	p.Says(cell.Why, "There is no baseline "+cell.Baselines()[0], `vernier approve 'it'\''s'`)
	review := ledger.Review{Kind: "visual", Verdict: ledger.Accept, By: "Ada", Reason: "Looks fine."}
	p.Must(p.Review("it's", review))
	review.Check = "visual"
	p.Says(p.Review("it's", review), "nothing in it needs a ruling")
	p.Stands("it's unproven no_verdict")
}

func TestBaselinesGoInTheFirstRequestWhateverTheSource(t *testing.T) {
	p := ledgertest.NewVisual(t, map[string]string{"dist/a.html": "a", ledger.ProjectFile: `root: dist
checks: {visual: {motion: true, states: [{name: Menu open, steps: []}]}}
subjects: [{id: a, file: dist/a.html}, {id: b, url: "http://shop.test/"}]`})
	p.Run()
	p.Says(p.ApproveAll(), "a adopted; b adopted") // b is stale at once, as any URL without inputs is
	p.Service.TakeJobs()
	if run := p.Run(); !run.Holds() {
		t.Fatal(run.Headline())
	}
	var sent []string
	for _, job := range p.Service.TakeJobs() {
		sent = append(sent, slices.Collect(maps.Keys(job.Files))...)
	}
	want := []string{"a.html"}
	for _, id := range []string{"a", "b"} {
		for _, ending := range []string{"+motion", "", "@menu-open+motion", "@menu-open"} {
			want = append(want, "vernier.baselines/"+id+".visual"+ending+".png")
		}
	}
	if slices.Sort(sent); !slices.Equal(sent, want) {
		t.Errorf("the gate sent %q, want %q", sent, want)
	}
}

func TestAResultExpiresWithItsOwnBaseline(t *testing.T) {
	p := approved(t)
	p.Must(p.Snapshot(""))
	p = p.Clone()
	why := func() string { return p.Stands("a unproven stale; b approved pass").Rows[0].Cells[0].Why }
	p.Write(baselineOfA, ledgertest.Screenshot("other"))
	p.Says(why(), baselineOfA+" changed")
	p.Must(os.Remove(p.Path(baselineOfA)))
	p.Says(why(), baselineOfA+" was deleted")
	p.Run()
	p.Write(baselineOfA, ledgertest.Screenshot("third"))
	p.Says(why(), baselineOfA+" was added")

	p.Must(os.Remove(p.Path(baselineOfA)))
	p.Must(os.Mkdir(p.Path(baselineOfA), 0o777))
	p.Says(p.Run().Trouble, baselineOfA+": this baseline cannot be read")
}

func TestNoGlobFindsABaseline(t *testing.T) {
	p := ledgertest.NewVisual(t, map[string]string{"a.png": "a", ledger.ProjectFile: "checks: {visual: {}}\nsubjects: [{glob: '**/*.png', inputs: ['**']}]"})
	p.Run()
	p.ApproveAll()
	p.Run()
	p.Write("vernier.baselines/other.png", "")
	p.Stands("a.png approved pass")
}

func TestAProjectMayNotNameItsOwnBaseline(t *testing.T) {
	p := ledgertest.NewVisual(t, map[string]string{"a.html": "a", ledger.ProjectFile: "checks: {visual: {baseline: x.png}}\nsubjects: [{file: a.html}]"})
	p.Says(p.Run().Trouble, "vernier.yaml:1: visual: leave out baseline")
}

func TestApproveAdoptsOnlyWhatTheGateShowed(t *testing.T) {
	p := approved(t)
	p.Write("a.html", "a2")
	p.Write("b.html", "b2")
	p.Says(p.ApproveAll(), "a: no gate here has shown")
	p.Run()
	p.Write("b.html", "b3")
	p.Service.TakeJobs()
	p.Says(p.ApproveAll(), "a adopted; b: b.html changed since the gate")
	wantScreenshot(t, p, baselineOfA, "a2")
	wantScreenshot(t, p, baselineOfB, "b")
	if again, jobs := p.ApproveAll(named("a")), p.Service.TakeJobs(); again != "" || len(jobs) > 0 {
		t.Errorf("approving again gave %q, and the service had %d jobs", again, len(jobs))
	}

	p.Write("a.html", "a3")
	shown, err := p.Detail(p.Run().Status.Row("b").Cells[0])
	p.Must(err)
	p.Write(".vernier/evidence/"+shown.Screenshots[0].After, ledgertest.Screenshot("unseen"))
	p.Says(p.ApproveAll(named("b")), "is not the one that the gate took")

	p.Must(p.Waive("a", ledger.Waiver{Check: "visual", Rule: "errors", Until: "2031-01-01", Owner: "Ada", Reason: "Soon."}))
	p.Says(p.ApproveAll(named("a")), "a: its failure is waived")
	p.Must(p.Snapshot(""))
	p.Says(p.Clone().ApproveAll(), "b: its screenshots are where it ran")
}

func TestScreenshotsOutliveTheTidying(t *testing.T) {
	p := ledgertest.NewVisual(t, map[string]string{"a.html": "now", baselineOfA: ledgertest.Screenshot("then")})
	shown, err := p.Detail(p.Run().Chosen[0])
	p.Must(err)
	shot := shown.Screenshots[0]
	pages := map[string]string{shot.Before: "then", shot.After: "now", shot.Difference: "difference"}
	for file := range pages {
		p.Must(os.Chtimes(p.PicturePath(file), time.Time{}, time.Unix(1, 0)))
	}
	p.Write("b.html", "")
	p.Run()
	for file, page := range pages {
		wantScreenshot(t, p, ".vernier/evidence/"+file, page)
	}
}

func TestAnUnreadableBaselineIsReplacedOnlyByName(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\n"
	p := approved(t)
	p.Write(baselineOfA, pointer)
	p.Run()
	p.Says(p.ApproveAll(), "a: "+baselineOfA+" is damaged or a Git LFS pointer", "vernier approve a")
	if p.Read(baselineOfA) != pointer {
		t.Error("the pointer was replaced")
	}
	p.Says(p.ApproveAll(named("a")), "a adopted")
	wantScreenshot(t, p, baselineOfA, "a")
}

func TestOnlyOrphansAreRemoved(t *testing.T) {
	p := approved(t)
	p.Must(os.Remove(p.Path("b.html")))
	p.Write("vernier.baselines/old/deep/c.visual.png", "")
	p.Write("vernier.baselines/README.md", "")
	removed, err := p.RemoveOrphans()
	p.Must(err)
	left, _ := filepath.Glob(p.Path("vernier.baselines/*"))
	if !slices.Equal(removed, []string{baselineOfB, "vernier.baselines/old/deep/c.visual.png"}) ||
		!slices.Equal(left, []string{p.Path("vernier.baselines/README.md"), p.Path(baselineOfA)}) {
		t.Errorf("%q were removed, and %q left", removed, left)
	}
}

func TestApproveFromTheArtefactsOfShards(t *testing.T) {
	p := approved(t)
	p.Write("a.html", "a2")
	p.Write("b.html", "b2")
	from := ledger.ApproveOptions{From: t.TempDir()}
	p.Service.Chromium = "157"
	for i, folder := range []string{from.From, filepath.Join(from.From, "shard-2")} {
		ci := p.Clone()
		p.Must(ci.SaveScreenshots(ci.Run(ledger.GateOptions{Choice: ledger.Choice{Shard: ledger.Shard{Index: i + 1, Count: 2}}}), folder))
	}

	rebased := p.Clone()
	rebased.Write(baselineOfA, ledgertest.Screenshot("somebody else's"))
	rebased.Write("b.html", "b3")
	p.Says(rebased.ApproveAll(from), "a: "+baselineOfA+" changed since that gate", "b: b.html changed since that gate")
	otherBuild := ledger.ApproveOptions{From: from.From, OtherBuild: true}
	p.Says(rebased.ApproveAll(otherBuild), "a: "+baselineOfA+" changed", "b adopted")
	wantScreenshot(t, rebased, baselineOfB, "b2")
	rebased.Write(ledger.ProjectFile, "checks: {visual: {threshold: 9}}\nsubjects: [{file: a.html}]")
	p.Says(rebased.ApproveAll(otherBuild), "a: the options changed", "b: the project has no such cell here")

	p.Says(p.ApproveAll(from), "a adopted; b adopted")
	run := p.Run()
	p.Stands("a approved pass; b approved pass")

	p.Must(p.SaveScreenshots(run, filepath.Join(from.From, "shard-2")))
	_, err := p.Approve(ledger.ApproveOptions{From: filepath.Join(from.From, "shard-2")})
	p.Says(err, "there are no screenshots here")
}

func TestCausesKeepNoSecret(t *testing.T) {
	t.Setenv("SHOP_KEY", "opensesame")
	p := ledgertest.NewVisual(t, map[string]string{
		ledger.ProjectFile: "checks: {visual: {}}\nsubjects: [{id: a, url: 'http://shop.test/${SHOP_KEY}'}]", baselineOfA: ledgertest.Screenshot("old"),
	})
	detail, err := p.Detail(p.Run().Chosen[0])
	p.Must(err)
	p.Says(detail.Screenshots[0].Causes, "[http://shop.test/${SHOP_KEY}]")
}
