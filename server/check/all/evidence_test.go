package all_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/all"
	"github.com/vernier/vernier/server/check/proof"
	"github.com/vernier/vernier/server/servertest"
)

var redraw = flag.Bool("redraw", false, "draw the manual's evidence again, from the checks' broken copies")

// firstEvidence is nil for a check that draws none.
func firstEvidence(t *testing.T, c check.Check) []byte {
	twins, err := proof.Load(c.Proofs)
	if err != nil {
		t.Fatal(err)
	}
	for _, twin := range twins {
		for _, broken := range twin.Broken {
			var uploads []client.Upload
			for name, data := range broken.Files {
				uploads = append(uploads, client.Bytes(name, data))
			}
			result, err := client.New(servertest.URL(t)).Check(t.Context(), c.Name, broken.Request, uploads...)
			if err != nil {
				t.Fatal(err)
			}
			for _, evidence := range result.Evidence {
				if rule := shownRules[c.Name]; rule == "" || evidence.Name == rule+".png" {
					return evidence.Data
				}
			}
		}
	}
	return nil
}

// shownRules are those whose evidence teaches more than that of a check's first proof.
var shownRules = map[string]string{"contract": "center-y", "smoke": "overflow", "export": "box", "media": "flash", "access": "focus"}

func TestEachChecksPageShowsItsEvidence(t *testing.T) {
	for _, c := range all.Checks {
		picture := "evidence/" + c.Name + ".png"
		if *redraw {
			if data := firstEvidence(t, c); data != nil {
				if err := os.WriteFile(docs+"checks/"+picture, data, 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
		page, _ := os.ReadFile(docs + "checks/" + c.Name + ".md")
		if _, err := os.Stat(docs + "checks/" + picture); err != nil || !strings.Contains(string(page), "("+picture+")") {
			t.Errorf("docs/checks/%s.md does not show %s; go test ./server/check/all -run ShowsItsEvidence -redraw draws it", c.Name, picture)
		}
	}
}
