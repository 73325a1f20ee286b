package all_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/all"
)

var update = flag.Bool("update", false, "write the files that are generated from the list of checks")

// The ledger expires results by rule_version, so a limit that moved under the same version would keep old passes alive.
func TestRuleVersions(t *testing.T) {
	for _, c := range all.Checks {
		t.Run(c.Name, func(t *testing.T) {
			file, info := filepath.Join("..", c.Name, "rules.lock"), c.Info()
			locked, err := os.ReadFile(file)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Fatal(err)
			}
			lockedVersion, now := 0, lockOf(info)
			_, _ = fmt.Sscanf(string(locked), "rule_version %d", &lockedVersion)
			switch {
			case string(locked) == now:
			case info.RuleVersion <= lockedVersion:
				t.Errorf("the rules have changed, so RuleVersion must rise above %d. They were:\n%s\nThey are:\n%s", lockedVersion, locked, now)
			case !*update:
				t.Errorf("%s is behind; run: go test ./server/check/all -run TestRuleVersions/%s -update", file, c.Name)
			default:
				if err := os.WriteFile(file, []byte(now), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func lockOf(info api.CheckInfo) string {
	var text strings.Builder
	fmt.Fprintf(&text, "rule_version %d\n", info.RuleVersion)
	for _, rule := range info.Rules {
		fmt.Fprintln(&text, strings.TrimSpace(rule.Rule+" "+bounds(rule.Limit)+" "+rule.Unit))
	}
	return text.String()
}

var bounds = api.LimitWording{Open: "as given", AtMost: "≤ %s", AtLeast: "≥ %s", Exactly: "%[1]s–%[1]s", Between: "%s–%s"}.Describe
