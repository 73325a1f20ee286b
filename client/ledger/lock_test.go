package ledger_test

import (
	"cmp"
	"database/sql"
	"errors"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

func TestASnapshotIsStableAndVerifiable(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "", "b.html": "size=11"})
	differences := func(p *ledgertest.Project) string {
		found, _, err := p.Verify()
		p.Must(err)
		return strings.Join(found, "\n")
	}
	p.Run()
	p.Says(differences(p), "there is no vernier.lock.json")
	p.Must(p.Snapshot(""))
	first := p.Read(ledger.LockFile)
	p.Today = p.Today.AddDate(0, 0, 1)
	p.Run(everything)
	p.Must(p.Snapshot(""))
	if p.Read(ledger.LockFile) != first {
		t.Errorf("running again changed the lock file from\n%s\nto\n%s", first, p.Read(ledger.LockFile))
	}

	p.Write(ledger.LockFile, "\ufeff"+strings.ReplaceAll(first, "\n", "\r\n"))
	if clone := p.Clone(); differences(clone) != "" || clone.Run().Due != 0 {
		t.Errorf("with a BOM and CRLF: %s", differences(clone))
	}
	for want, change := range map[string]func(*ledgertest.Project){
		"a one: a.html changed":                 func(p *ledgertest.Project) { p.Write("a.html", "edited"); p.Run() },
		"c: the subject is not in the snapshot": func(p *ledgertest.Project) { p.Write("c.html", "") },
		"b: the subject is gone":                func(p *ledgertest.Project) { p.Must(os.Remove(p.Path("b.html"))) },
		"that of Bo is not in the snapshot":     func(p *ledgertest.Project) { p.Must(p.Review("a", review("visual", ledger.Object, "Bo"))) },
		"says pass, and the ledger here says fail": func(p *ledgertest.Project) {
			attempt(p, "errors=1", true)
			p.Service.Hook(nil)
		},
	} {
		clone := p.Clone()
		change(clone)
		p.Says(differences(clone), want)
	}
}

func TestWorkOnNeighbouringSubjectsMergesInGit(t *testing.T) {
	base := ledgertest.New(t, files{"a.html": "", "b.html": ""})
	base.Run()
	base.Must(base.Snapshot(""))
	ours, theirs := base.Clone(), base.Clone()
	for name, side := range map[string]*ledgertest.Project{"a.html": ours, "b.html": theirs} {
		side.Today = side.Today.AddDate(0, 0, int(name[0]))
		side.Write(name, "size=3")
		side.Run()
		side.Must(side.Snapshot(""))
	}
	merge := exec.Command("git", "merge-file", ours.Path(ledger.LockFile), base.Path(ledger.LockFile), theirs.Path(ledger.LockFile))
	if out, err := merge.CombinedOutput(); err != nil {
		t.Fatalf("%v %s\n%s", err, out, ours.Read(ledger.LockFile))
	}
	ours.Write("b.html", "size=3")
	ours.Clone().Stands("a approved pass pass; b approved pass pass")
}

func TestNeighbouringSubjectsAddedOnTwoBranchesMergeInGit(t *testing.T) {
	for _, added := range [][2]string{{"b", "c"}, {"z1", "z2"}, {"about", "blog"}, {"cube-09", "cube-10"}} {
		base := ledgertest.New(t, files{"a.html": ""})
		base.Run()
		base.Must(base.Snapshot(""))
		ours, theirs := base.Clone(), base.Clone()
		for i, side := range []*ledgertest.Project{ours, theirs} {
			side.Today = side.Today.AddDate(0, 0, 1+i)
			side.Write(added[i]+".html", "")
			side.Run()
			side.Must(side.Snapshot(""))
		}
		merge := exec.Command("git", "merge-file", ours.Path(ledger.LockFile), base.Path(ledger.LockFile), theirs.Path(ledger.LockFile))
		if out, err := merge.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v %s", added, err, out)
		}
		ours.Write(added[1]+".html", "")
		merged := ours.Read(ledger.LockFile)
		clone := ours.Clone()
		clone.Stands("a approved pass pass; " + added[0] + " approved pass pass; " + added[1] + " approved pass pass")
		clone.Must(clone.Snapshot(""))
		if clone.Read(ledger.LockFile) != merged {
			t.Errorf("%s: a snapshot rewrote the merged file", added)
		}
	}
}

func TestALockThatCannotBeTrustedIsRefusedAndLeftAlone(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "size=11"})
	p.Run()
	p.Must(p.Snapshot(""))
	sound := p.Read(ledger.LockFile)
	p.Write("shard.json", sound)
	for text, remedy := range (files{
		`{"version": 2, "subjects": ["of another shape"]}`:                                  "upgrade vernier",
		strings.Replace(sound, "{\n", "{\n<<<<<<< HEAD\r\n=======\r\n>>>>>>> other\r\n", 1): "vernier.lock.json:2: a merge left its conflict marks",
		sound[:len(sound)/2]: "restore it from git", "": "restore it from git", `{"version": 1, "subjects": {"a": null}}`: "restore it from git",
	}) {
		p.Write(ledger.LockFile, text)
		_, statusErr := p.Status()
		_, gateErr := p.Gate(t.Context(), client.New(p.Service.URL), everything)
		_, acceptErr := p.Accept("Ada", "Why not.")
		_, debtErr := p.RecordDebt(ledger.Choice{}, "Ada", "Old.")
		for _, err := range []error{statusErr, gateErr, acceptErr, debtErr, p.Snapshot(""), p.Waive("a", waiver("size")), p.Merge(p.Path("shard.json"))} {
			if _, isMistake := errors.AsType[*ledger.Mistake](err); !isMistake || !strings.Contains(err.Error(), remedy) {
				t.Errorf("got %v, want %q", err, remedy)
			}
		}
		if p.Read(ledger.LockFile) != text {
			t.Errorf("the lock file was rewritten from %q", text)
		}
	}
}

func TestMigrationsRunOnceAndANewerDatabaseIsRefused(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": ""})
	steps := []string{"CREATE TABLE test_rows (n); INSERT INTO test_rows VALUES (1)", "UPDATE test_rows SET n = n + 1", "UPDATE test_rows SET n = 0; no SQL"}
	var db *sql.DB
	var err error
	for _, known := range []int{1, 2, 2} {
		db, err = p.Tables("test", steps[:known])
		p.Must(err)
	}
	_, err = p.Tables("test", steps)
	p.Says(err, "to version 3")
	var n int
	if err := db.QueryRow("SELECT n FROM test_rows").Scan(&n); n != 2 {
		t.Errorf("n is %d, want 2: %v", n, err)
	}

	_, err = db.Exec("UPDATE versions SET version = 99 WHERE owner = 'ledger'")
	p.Must(cmp.Or(err, p.Close()))
	_, err = ledger.Open(p.Dir)
	p.Says(err, "version 99", "upgrade vernier")
	p.Write(".vernier/ledger.db", strings.Repeat("not a database ", 100))
	_, err = ledger.Open(p.Dir)
	p.Says(err, "move .vernier away")
}

var sampleTo = flag.String("sample", "", "write a sample of the present format to this new `folder`")

// A new format gets a folder of its own in testdata, made with -sample. Those that are there never change.
func TestEveryStoredFormatStillOpens(t *testing.T) {
	if *sampleTo != "" {
		writeSample(t, *sampleTo)
	}
	const others = "owing approved waived pass; ruled approved pass pass; sound approved pass pass; waived approved waived pass"
	for _, format := range []string{"testdata/format-1"} {
		sample := files{}
		entries, err := os.ReadDir(format)
		for _, entry := range entries {
			data, readErr := os.ReadFile(format + "/" + entry.Name())
			sample[strings.Replace(entry.Name(), "ledger.db", ".vernier/ledger.db", 1)], err = string(data), cmp.Or(err, readErr)
		}
		p := ledgertest.New(t, sample)
		p.Must(err)
		status := p.Stands("late failing fail fail; " + others) // late ran after the snapshot
		attempts, err := p.Attempts(status.Row("late").Cells[0])
		if len(attempts) != 2 || len(status.Accepted()) != 1 {
			t.Errorf("%s: attempts %v, accepted %v: %v", format, attempts, status.Accepted(), err)
		}
		p.Clone().Stands("late unproven stale stale; " + others)
		if run := p.Run(); run.Due != 0 {
			t.Errorf("%s: %d cells are no longer current", format, run.Due)
		}
	}
}

func writeSample(t *testing.T, folder string) {
	p := ledgertest.New(t, files{
		"late.html": "size=5", "owing.html": "one.size=20", "ruled.html": "one.size=needs_review", "sound.html": styled + "Good day",
		"waived.html": "one.errors=1", "gone.html": "", "style.css": "a {}",
		ledger.ProjectFile: ledgertest.TwoChecks + "  - {id: sound, reviews: [visual, text], checks: {two: {limits: {size: {max: 9.5}}}}, because: Small.}\n",
	})
	p.Run()
	p.Must(cmp.Or(
		p.Review("sound", review("visual", ledger.Accept, "Ada")), p.Review("sound", review("text", ledger.Accept, "Ada")),
		p.Review("ruled", ledger.Review{Check: "one", Verdict: ledger.Accept, By: "Ada", Reason: "Meant."}), p.Waive("waived", waiver("errors"))))
	_, err := p.RecordDebt(ledger.Choice{}, "Ada", "Old.")
	p.Must(cmp.Or(err, os.Remove(p.Path("gone.html"))))
	_, err = p.Accept("Ada", "Retired.")
	p.Must(err)
	p.Write("late.html", "size=11")
	p.Run()
	p.Must(cmp.Or(p.Close(), os.Rename(p.StatePath("ledger.db"), p.Path("ledger.db")), os.RemoveAll(p.StatePath()), os.CopyFS(folder, os.DirFS(p.Dir))))
}
