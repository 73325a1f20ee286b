package main

import (
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/ledgertest"
)

func TestShardsVouchForAURLWithoutInputs(t *testing.T) {
	files := map[string]string{"vernier.yaml": "checks: {one: {}, two: {}}\nsubjects:\n  - {id: live, url: 'http://localhost:1/'}\n"}
	committed, service := cued(t, files)
	committed.run(exit.Holds, "gate")
	committed.run(exit.Holds, "snapshot")
	files["vernier.lock.json"] = committed.read("vernier.lock.json") // whose passes must never stand in for a shard's

	checkout := func() workspace { return newWorkspace(t, service.URL, files) }
	shard := func(want exit.Code, part string, flags ...string) string {
		w := checkout()
		w.run(want, append([]string{"gate", "--shard", part, "--out", "shard.json"}, flags...)...)
		return w.path("shard.json")
	}
	first, second := shard(exit.Holds, "1/2"), shard(exit.Holds, "2/2")

	merging := checkout()
	merging.run(exit.Holds, "status", "--merge", first, second).says("GATE HOLDS", "2 pass")
	merging.run(exit.Unproven, "status").says("2 stale")
	merging.run(exit.Unproven, "status", "--merge", first).says("1 pass", "1 stale")
	merging.run(exit.Usage, "status", "--merge").says("--out")
	merging.run(exit.Usage, "gate", "--out", "vernier.lock.json")

	unserved := shard(exit.CouldNotRun, "2/2", "--server", service.URL+"/nothing-here")
	checkout().run(exit.Unproven, "status", "--merge", first, unserved).says("1 pass", "1 stale")

	service.Hook(func(_ ledgertest.Job, result *api.Result) {
		result.Verdict, result.Readings[0].Verdict = api.Fail, api.Fail
	})
	failed := shard(exit.Failed, "2/2")
	checkout().run(exit.Failed, "status", "--merge", first, failed).says("1 pass", "1 fail")
}
