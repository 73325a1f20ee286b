package flagset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/request"
)

// Rules are --limit and --skip. A rule is written RULE, or CHECK/RULE where several checks have one of that name.
type Rules struct {
	limits, skips []string
	changes       []ruleChange
}

type ruleChange struct {
	rule   string
	bounds map[string]any // nil to skip the rule
}

// AddTo adds the two flags.
func (f *Rules) AddTo(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.limits, "limit", nil, "change a limit, as `[CHECK/]RULE=MIN..MAX`; a bound left out stays; repeatable")
	flags.StringSliceVar(&f.skips, "skip", nil, "rules not to judge, as `[CHECK/]RULE,...`")
}

// Parse refuses a limit that is badly written, before the service is asked anything.
func (f *Rules) Parse() error {
	for _, limit := range f.limits {
		rule, span, _ := strings.Cut(limit, "=")
		bounds, err := parseBounds(span)
		if err != nil {
			return exit.Usagef("--limit %q: %w", limit, err)
		}
		f.changes = append(f.changes, ruleChange{rule, bounds})
	}
	for _, rule := range f.skips {
		f.changes = append(f.changes, ruleChange{rule: rule})
	}
	return nil
}

func parseBounds(span string) (map[string]any, error) {
	low, high, ok := strings.Cut(span, "..")
	if !ok || low+high == "" {
		return nil, errors.New("write RULE=MIN..MAX, RULE=MIN.. or RULE=..MAX")
	}
	bounds := map[string]any{}
	for name, text := range map[string]string{"min": low, "max": high} {
		if text == "" {
			continue
		}
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("%q is not a number", text)
		}
		bounds[name] = number
	}
	return bounds, nil
}

// Apply writes each change into the requests of the checks that it concerns.
func (f *Rules) Apply(requests map[string]request.Options, checks []api.CheckInfo) error {
	for _, change := range f.changes {
		name, rule, err := ownerOf(change.rule, checks)
		if err != nil {
			return err
		}
		if r := requests[name]; change.bounds == nil {
			requests[name] = r.Appended("skip", rule)
		} else {
			requests[name] = r.Merged("limits", r.Object("limits").Merged(rule, change.bounds))
		}
	}
	return nil
}

// ownerOf finds the one check that is meant. Rules of one name measure different things in different checks.
func ownerOf(written string, checks []api.CheckInfo) (check, rule string, err error) {
	var owners []string
	for _, c := range checks {
		if rule, ok := strings.CutPrefix(written, c.Name+"/"); ok {
			return c.Name, rule, nil
		}
		// A check alone gets any rule, since its options can add rules that the list does not show.
		if len(checks) == 1 || slices.ContainsFunc(c.Rules, func(r api.RuleInfo) bool { return r.Rule == written }) {
			owners = append(owners, c.Name)
		}
	}
	switch len(owners) {
	case 0:
		return "", "", exit.Usagef("none of these checks has a rule %q; vernier checks NAME lists a check's rules", written)
	case 1:
		return owners[0], written, nil
	}
	return "", "", exit.Usagef("%s each have a rule %q; write %s/%s", strings.Join(owners, " and "), written, owners[0], written)
}
