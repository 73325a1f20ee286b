package ledger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

func linksTo(routes ...string) string {
	return `<a href="` + strings.Join(routes, `"><a href="`) + `">`
}

func crawled(t *testing.T) *ledgertest.Project {
	return ledgertest.New(t, files{
		"dist/index.html": linksTo("/a"), "dist/a.html": linksTo("/b/"), "dist/b/index.html": "",
		ledger.ProjectFile: oneCheckOf("{id: s, site: dist, routes: crawl}"),
	})
}

const threeRoutes = "s/a approved pass; s/b approved pass; s/index approved pass"

func TestACrawlTakesEachPageOnceAndNothingElse(t *testing.T) {
	t.Setenv("VERNIER_TEST_KEY", "a secret")
	p := ledgertest.New(t, files{
		"dist/index.html": linksTo("/a?x=1", "/a.html#top", "/index.html", "/terms.pdf", "/LICENSE", "/blog/1", ".other.test/", "/#/${VERNIER_TEST_KEY}"),
		"dist/a.html":     linksTo("/", "/deep"), "dist/deep.html": "", "dist/LICENSE": "", "dist/unlinked.html": "",
		ledger.ProjectFile: oneCheckOf("{id: s, site: dist, routes: [/, crawl, /unlinked], exclude: [/blog]}", "{id: s/deep, view: {locale: de}}"),
	})
	run := p.Run(ledger.GateOptions{Choice: ledger.Choice{Subjects: []string{"s/deep"}}})
	p.Says(string(run.Chosen[0].Check.Options), `{"view":{"locale":"de"}}`)
	wantIDs(t, p, nil, "s/VERNIER_TEST_KEY s/a s/deep s/index s/unlinked")
	if jobs := fmt.Sprint(p.Service.TakeJobs()); strings.Contains(jobs, "a secret") {
		t.Errorf("a link read the environment: %s", jobs)
	}
}

func TestACrawlLastsAsLongAsItsFiles(t *testing.T) {
	p := crawled(t)
	p.Run()
	p.Must(p.Snapshot(""))
	p.Service.TakeJobs()
	for _, checkout := range []*ledgertest.Project{p, p.Clone()} {
		checkout.Stands(threeRoutes)
		if !checkout.Run().Holds() || len(p.Service.TakeJobs()) > 0 {
			t.Error("an unchanged site was crawled again")
		}
	}
	p.Write("dist/b/index.html", linksTo("/c"))
	p.Write("dist/c.html", "size=99")
	p.Stands("s/a approved pass; s/b unproven stale; s/index approved pass")
	p.Says(p.Run().Ran, "2")
	p.Stands("s/a approved pass; s/b approved pass; s/c failing fail; s/index approved pass")
}

func TestARouteNeverVanishesSilently(t *testing.T) {
	p := crawled(t)
	p.Run()
	p.Write("dist/a.html", "")
	var said []string
	p.Run(ledger.GateOptions{Say: func(sentence string) { said = append(said, sentence) }})
	p.Says(said, "they are not checked: /b/.")

	// Undoing the edit makes the earlier results current, and the record is still of the site without /b.
	p.Write("dist/a.html", linksTo("/b/"))
	p.Says(p.Stands("s/a unproven stale; s/index unproven stale").Rows[0].Cells[0].Why, "since its links were followed")
	if run := p.Run(); run.Ran > 0 || !run.Holds() {
		t.Errorf("%d cells ran again: %s", run.Ran, run.Headline())
	}
	p.Must(p.Snapshot(""))
	p.Write("dist/a.html", "")
	p.Run()
	p.Says(p.Stands("s/a approved pass; s/index approved pass; ratchet").Problems, "s/b: the subject is gone")
	_, err := p.Accept("Ada", "The page is retired.")
	p.Must(err)
	p.Clone().Stands("s/a approved pass; s/index approved pass")
}

func TestTheRoutesThatShardsFoundAreMerged(t *testing.T) {
	p := crawled(t)
	var snapshots []string
	for index := range 2 {
		shard := p.Clone()
		shard.Run(ledger.GateOptions{Choice: ledger.Choice{Shard: ledger.Shard{Index: index + 1, Count: 2}}})
		snapshots = append(snapshots, shard.Path("shard.json"))
		shard.Must(shard.Snapshot(snapshots[index]))
	}
	p.Must(p.Merge(snapshots...))
	p.Stands(threeRoutes)
}

func TestACrawlWithoutEndIsRefused(t *testing.T) {
	p := crawled(t)
	var routes []string
	for day := range 1000 {
		routes = append(routes, fmt.Sprint("/day/", day))
	}
	p.Write("dist/a.html", linksTo(routes...))
	p.Says(p.Run().Trouble, "over 1000 routes", "exclude")
	if slices.ContainsFunc(p.Service.TakeJobs(), func(job ledgertest.Job) bool { return job.Check != "measure" }) {
		t.Error("cells ran although the routes are not known")
	}
}
