package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
)

// namedRule names a rule in one piece or in two.
type namedRule struct{ check, rule string }

func (r *namedRule) add(flags *pflag.FlagSet, usage string) {
	flags.StringVar(&r.rule, "rule", "", usage)
	flags.StringVar(&r.check, "check", "", "the `name` of the check, where --rule does not give it")
}

func (r *namedRule) written() string {
	return describe.Join("/", r.check, strings.TrimPrefix(r.rule, r.check+"/"))
}

// aliases lets flags go by other names too.
func aliases(names map[string]string) func(*pflag.FlagSet, string) pflag.NormalizedName {
	return func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(names[name], name))
	}
}

func reviewCommand(a *app) *cobra.Command {
	var review ledger.Review
	var accept, object bool
	var model, verdict string
	var rule namedRule
	cmd := &cobra.Command{
		Use:   "review ID... (--accept | --object) --reason TEXT",
		Short: "Record a review of subjects as they are now, or a ruling on a needs_review",
		Example: `  vernier review models/cube --kind visual --accept --reason "Reads as a cube from every side."
  vernier review models/cube --kind text --object --model some-model-4 --reason "The label is misspelled."
  vernier review models/cube --rule motion/pop --accept --reason "The snap is meant."`,
		Args: argumentsAtLeast(1, "the id of a subject"),
		RunE: onLedger(func(_ context.Context, l *ledger.Ledger, ids []string) error {
			accept, object = accept || verdict == ledger.Accept, object || verdict == ledger.Object
			if accept == object || strings.TrimSpace(review.Reason) == "" {
				return exit.Usagef("give one of --accept and --object, and a --reason")
			}
			review.Verdict = ledger.Accept
			if object {
				review.Verdict = ledger.Object
			}
			if model != "" && review.By != "" {
				return exit.Usagef("a review is by a person (--by) or by a model (--model), not both")
			}
			review.By, review.Model = signer(l, cmp.Or(model, review.By)), model != ""
			return recordReviews(a, l, ids, review, rule.written())
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&accept, "accept", false, "the subject is right")
	flags.BoolVar(&object, "object", false, "the subject is wrong, and fails the gate until it changes or you accept it")
	flags.StringVar(&review.Reason, "reason", "", "`why`")
	flags.StringVar(&review.Kind, "kind", "", "the `kind` of review (default: the one that the subject needs, else visual)")
	flags.StringVar(&review.By, "by", "", byUsage)
	flags.StringVar(&model, "model", "", "the `name` of the model that made the review, in place of --by")
	flags.StringVar(&verdict, "verdict", "", "`accept|object`, in place of those two flags")
	rule.add(flags, "make it a ruling on the needs_review of this `CHECK[/RULE]`")
	flags.SetNormalizeFunc(aliases(map[string]string{"who": "by", "reviewer": "by", "reject": "object", "approve": "accept", "because": "reason"}))
	return cmd
}

func recordReviews(a *app, l *ledger.Ledger, ids []string, asked ledger.Review, rule string) error {
	status, err := l.Status()
	if err != nil {
		return err
	}
	var rows []*ledger.Row
	for _, id := range ids {
		row, err := status.Find(id)
		if err != nil {
			return err
		}
		if needed := row.Subject.Reviews; asked.Kind+rule == "" && len(needed) > 1 {
			return exit.Usagef("say which review this is with --kind: %s needs %s", row.ID, strings.Join(needed, ", "))
		}
		rows = append(rows, row)
	}
	for _, row := range rows {
		review, needed := asked, row.Subject.Reviews
		review.Kind = cmp.Or(review.Kind, strings.Join(needed, ""), "visual")
		if rule != "" {
			if review.Check, review.Rule, err = status.FindRule(row, rule); err != nil {
				return err
			}
		}
		if err := l.ReviewAsOf(status, row.ID, review); err != nil {
			return err
		}
		what := "the " + review.Kind + " review"
		if review.Check != "" {
			what = "the ruling on " + describe.Join("/", review.Check, review.Rule)
		} else if len(needed) > 0 && !slices.Contains(needed, review.Kind) {
			a.Stderr.Linef("%s needs a review of another kind for approval: %s", row.ID, strings.Join(needed, ", "))
		}
		a.Stdout.Linef("Recorded %s of %s. %s", what, row.ID, review)
	}
	a.Stderr.Linef("vernier snapshot puts reviews into %s.", ledger.LockFile)
	return nil
}

func waiveCommand(a *app) *cobra.Command {
	var waiver ledger.Waiver
	var named namedRule
	var remove bool
	cmd := &cobra.Command{
		Use:   "waive ID --rule CHECK[/RULE] --owner NAME --reason TEXT --until YYYY-MM-DD",
		Short: "Let a rule or a whole check of one subject fail until a date, or quarantine a flaky one",
		Example: `  vernier waive models/cup --rule contract/center-y --owner Ada --reason "Redrawn in May." --until 2030-05-31
  vernier waive shop --rule smoke/errors --quarantine --owner Ada --reason "The ad server drops out." --until 2030-05-31
  vernier waive models/cup --rule contract/center-y --remove`,
		Args: argumentsAtLeast(1, "the id of one subject"),
		RunE: onLedger(func(_ context.Context, l *ledger.Ledger, args []string) (err error) {
			if waiver.Check, waiver.Rule, err = ruleToWaive(l, args[0], describe.Join("/", append(args[1:], named.written())...)); err != nil {
				return err
			}
			rule := waiver.Check + "/" + waiver.Rule
			if remove {
				if err := l.Unwaive(args[0], waiver.Check, waiver.Rule); err != nil {
					return err
				}
				a.Stdout.Linef("Removed the waiver of %s for %s. Commit %s.", rule, args[0], ledger.LockFile)
				return nil
			}
			if waiver.Owner == "" || waiver.Reason == "" || waiver.Until == "" {
				return exit.Usagef("a waiver needs an --owner, a --reason and an end date, --until YYYY-MM-DD")
			}
			if err := l.Waive(args[0], waiver); err != nil {
				return err
			}
			a.Stdout.Linef("%s  %s %s", args[0], rule, waiver)
			a.Stdout.Linef("Commit %s.", ledger.LockFile)
			return nil
		}),
	}
	flags := cmd.Flags()
	named.add(flags, "the rule, as `CHECK/RULE` or alone where that leaves no doubt; or a whole check")
	flags.SetNormalizeFunc(aliases(map[string]string{"expires": "until", "by": "owner", "because": "reason"}))
	flags.StringVar(&waiver.Owner, "owner", "", "the `name` of whoever will put it right")
	flags.StringVar(&waiver.Reason, "reason", "", "`why`")
	flags.StringVar(&waiver.Until, "until", "", "its last `day` in UTC, as YYYY-MM-DD")
	flags.BoolVar(&waiver.Quarantine, "quarantine", false, "the rule fails only sometimes: a pass does not end the waiver")
	flags.BoolVar(&remove, "remove", false, "take the waiver out")
	return cmd
}

// ruleToWaive looks at the subject only for a short name, so that the waiver of one that is gone can be removed.
func ruleToWaive(l *ledger.Ledger, id, written string) (check, rule string, err error) {
	check, rule, _ = strings.Cut(written, "/")
	if check != "" && rule == "" {
		status, err := l.Status()
		if err != nil {
			return "", "", err
		}
		row, err := status.Find(id)
		if err != nil {
			return "", "", err
		}
		if check, rule, err = status.FindRule(row, written); err != nil {
			return "", "", err
		}
	}
	if check == "" {
		return "", "", exit.Usagef("say what to waive: --rule CHECK/RULE, such as contract/center-y, or --rule CHECK for all of its rules")
	}
	return check, cmp.Or(rule, ledger.EveryRule), nil
}
