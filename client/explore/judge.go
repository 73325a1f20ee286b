package explore

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/vernier/vernier/client/explore/grid"
)

// incidental is what two reports of one error may differ in: how often it came, and an address's query.
var incidental = regexp.MustCompile(`\?\S*|\s*\(?\d+ times\)?`)

func gist(message string) string { return incidental.ReplaceAllString(message, "") }

// judge gives an error only if the service failed. A page that cannot be judged is an outcome.
func (e *Explorer) judge(ctx context.Context, a Arrangement) (Composition, error) {
	j, c := &judgement{Explorer: e}, Composition{Arrangement: a, Outcome: Clean}
	var trouble error
	// note keeps a reason for having no verdict, and says whether there was none.
	note := func(err error) bool {
		if why, unjudged := reasonOf(err); unjudged {
			c.Why = cmp.Or(c.Why, e.composer.conceal(why))
		} else {
			trouble = cmp.Or(trouble, err)
		}
		return err == nil
	}

	var hurt [grid.Slots]bool
	if note(j.gather(ctx, a)) {
		for _, slot := range a.filled() {
			found, err := j.findInPixels(ctx, a, slot)
			if note(err); found != nil {
				c.Findings, hurt[slot] = merged(c.Findings, *found), true
			}
		}
		for _, name := range checks {
			_, err := j.failuresIn(ctx, name, a)
			// Where no pixel has changed, whatever layout and contrast object to is the part's own, or the grid's.
			if !note(err) || name != "smoke" && !j.touched.Load() {
				continue
			}
			failures, err := j.newFailures(ctx, name, a)
			if !note(err) {
				continue
			}
			for _, f := range failures[:min(len(failures), mostDetails)] {
				found, err := j.findInFailure(ctx, a, f)
				if !note(err) {
					continue
				}
				if !slices.ContainsFunc(c.Findings, func(known Finding) bool { return known.Key() == found.Key() }) {
					hurt[slices.Index(a.Slots[:], found.Victim)] = true
				}
				c.Findings = merged(c.Findings, *found)
			}
		}
	}
	c.settle(hurt, e.parts)
	return c, trouble
}

// gather asks for all that every composition needs, at once. Only the pictures' errors come back: a check
// without a verdict does not keep a finding from being made.
func (j *judgement) gather(ctx context.Context, a Arrangement) error {
	var all errgroup.Group
	for _, slot := range a.filled() {
		all.Go(func() error {
			_, err := j.changeOf(ctx, a, slot)
			return err
		})
	}
	for _, name := range checks {
		all.Go(func() error {
			_, _ = j.failuresIn(ctx, name, a) // asked again by whoever needs the answer
			return nil
		})
	}
	return all.Wait()
}

// settle gives the composition and each part its outcome. Nothing is clean unless everything was judged.
func (c *Composition) settle(hurt [grid.Slots]bool, parts map[string]*part) {
	if len(c.Findings) > 0 {
		c.Outcome = Found
	} else if c.Why != "" {
		c.Outcome = Unjudged
	}
	for _, slot := range c.filled() {
		placed := Placed{ID: c.Slots[slot], Version: parts[c.Slots[slot]].version(), Outcome: Clean, Intact: c.Why == "" && !hurt[slot]}
		if slices.ContainsFunc(c.Findings, func(f Finding) bool { return slices.Contains(f.Parts, placed.ID) }) {
			placed.Outcome = Found
		} else if c.Why != "" {
			placed.Outcome = Unjudged
		}
		c.Parts = append(c.Parts, placed)
	}
}

// merged keeps one finding for each set of parts.
func merged(findings []Finding, next Finding) []Finding {
	at := slices.IndexFunc(findings, func(f Finding) bool { return slices.Equal(f.Parts, next.Parts) })
	if at < 0 {
		return append(findings, next)
	}
	f := &findings[at]
	if next.Victim != f.Victim && next.Pixels > 0 {
		f.Also = append(f.Also, next.Message)
	}
	f.Also, f.Causes = union(f.Also, next.Also), union(f.Causes, next.Causes)
	if next.Pixels > 0 {
		f.Leaks = union(f.Leaks, next.Leaks)
	}
	return findings
}

func union(a, b []string) []string {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}
