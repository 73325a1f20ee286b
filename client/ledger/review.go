package ledger

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vernier/vernier/client/internal/canonical"
	"github.com/vernier/vernier/client/internal/needs"
)

// The verdicts of a review.
const (
	Accept = "accept"
	Object = "object"
)

// The kinds of review that mean something to the ledger. Any other word is a kind that expires with the files.
const (
	// TextReview expires only when the subject's words change.
	TextReview = "text"
	// Ruling settles the needs_review readings of one result.
	Ruling = "ruling"
)

// Review is a person's or a model's word on a subject or, with Check, on one of its results.
type Review struct {
	Kind    string `json:"kind"`
	Check   string `json:"check,omitempty"`
	Rule    string `json:"rule,omitempty"` // empty for all of the check's that need a ruling
	Verdict string `json:"verdict"`
	By      string `json:"by"`
	Model   bool   `json:"model,omitempty"` // whether By names a model
	Reason  string `json:"reason"`

	// The ledger fills in the rest, which says what was reviewed.
	At       time.Time `json:"at"`
	Source   string    `json:"source,omitempty"`
	Files    string    `json:"files,omitempty"`
	Renderer string    `json:"renderer,omitempty"`
	Words    string    `json:"words,omitempty"`
	Result   string    `json:"result,omitempty"`
}

func (r Review) String() string {
	who, verb := r.By, "accepted"
	if r.Model {
		who = "the model " + who
	}
	if r.Verdict == Object {
		verb = "objected"
	}
	return fmt.Sprintf("%s %s: %s", who, verb, r.Reason)
}

// Standing is a reviewer's latest word of one kind on a subject, and whether it still counts.
type Standing struct {
	Review
	Current bool   `json:"current"`
	Why     string `json:"why,omitempty"` // it has expired
}

// Review records a review of a subject as its files are now.
func (l *Ledger) Review(subject string, review Review) error {
	status, err := l.Status()
	if err != nil {
		return err
	}
	return l.ReviewAsOf(status, subject, review)
}

// ReviewAsOf records a review of a subject as a status saw it. A reviewer that takes its time uses this, so that
// an edit meanwhile expires the review.
func (l *Ledger) ReviewAsOf(status *Status, subject string, review Review) error {
	row, err := status.Find(subject)
	if err != nil {
		return err
	}
	review.By, review.Reason = strings.TrimSpace(review.By), strings.TrimSpace(review.Reason)
	if review.By == "" || review.Reason == "" || review.Verdict != Accept && review.Verdict != Object {
		return mistakef("a review needs who made it, accept or object, and a reason")
	}
	s := status.survey
	var files FileSet
	if review.Check != "" {
		if review.Result, err = row.resultToRuleOn(review.Check, review.Rule); err != nil {
			return err
		}
		review.Kind = Ruling
	} else if !checkName.MatchString(review.Kind) || review.Kind == Ruling || review.Rule != "" {
		return mistakef("a review needs a kind, such as visual or text, and a ruling needs the check that it settles")
	} else {
		files = s.filesOf(row)
		review.Source, review.Files, review.Renderer = row.Subject.shownAs(), files.Digest(), s.service.Renderer
		if review.Kind == TextReview {
			review.Words, review.Renderer = s.wordsDigest(row.Subject, files), ""
		}
	}
	// It must come after the review that it replaces, whatever the clock that dated that one said.
	review.At = l.stamp()
	for _, earlier := range s.reviews[row.ID] {
		review.At = forcedAfter(earlier.At, review.At)
	}
	return l.write(func(tx *sql.Tx) error { return saveReview(tx, row.ID, review, files) })
}

// forcedAfter is the wanted time if that is later than the earlier one, and else just after that.
func forcedAfter(earlier, wanted time.Time) time.Time {
	if wanted.After(earlier) {
		return wanted
	}
	return earlier.Add(time.Millisecond)
}

func saveReview(tx *sql.Tx, subject string, review Review, files FileSet) error {
	if err := saveFileSet(tx, files); err != nil {
		return err
	}
	_, err := tx.Exec(`INSERT OR IGNORE INTO reviews VALUES (?, ?, ?)`, subject, review.Files, string(canonical.JSON(review)))
	return err
}

func (r *Row) resultToRuleOn(check, rule string) (string, error) {
	cell, err := r.find(check)
	if err != nil {
		return "", err
	}
	waiting := cell.NeedsRuling()
	if len(waiting) == 0 {
		return "", mistakef("%s of %s is in the state %s, and nothing in it needs a ruling; "+
			"only a current needs_review takes one, and a failure takes a waiver", check, r.ID, cell.State)
	}
	if rule != "" && !slices.Contains(waiting, rule) {
		return "", mistakef("the rule %q needs no ruling; these do: %s", rule, strings.Join(waiting, ", "))
	}
	return cell.Result.Digest(), nil
}

// filesOf is what a subject is made of now: what it plainly refers to, what its checks saw it load, and its inputs.
func (s *survey) filesOf(row *Row) FileSet {
	d := s.disk.of(row.Subject)
	set := FileSet{Loaded: map[string]string{}, Inputs: d.inputsOf(row.Subject)}
	if row.Subject.File != "" {
		for _, file := range needs.NewFinder(d.project.root).Find([]string{row.Subject.Path()}) {
			set.Loaded[file.Name] = d.upload(file.Name)
		}
	}
	for _, cell := range row.Cells {
		for _, name := range s.loadedBy(cell) {
			set.Loaded[name] = d.upload(name)
		}
	}
	for _, name := range d.unknownRivals(set) {
		set.Loaded[name] = d.upload(name)
	}
	return set
}

// loadedBy leaves out baselines and the like, which the check read and the subject did not.
func (s *survey) loadedBy(cell *Cell) []string {
	if cell.Result == nil {
		return nil
	}
	named := without(needs.InRequest(cell.Check.Options), []string{cell.Subject.Path()})
	return without(slices.Sorted(maps.Keys(s.sets[cell.Result.Files].Loaded)), named)
}

// latestReviews gives one review for each reviewer and kind: the latest that is still current, or else the latest of all.
func (s *survey) latestReviews(row *Row) []Standing {
	var all []Standing
	for _, review := range s.reviews[row.ID] {
		if review.Kind != Ruling {
			changes := s.changesSinceReview(review, row)
			all = append(all, Standing{review, len(changes) == 0, describeChanges(changes)})
		}
	}
	slices.SortStableFunc(all, func(a, b Standing) int { return b.At.Compare(a.At) })
	if !row.Subject.Unwatched() {
		all = append(filter(all, func(r Standing) bool { return r.Current }), all...)
	}
	return firstOfEach(all, func(r Standing) string { return r.replacementKey() })
}

func (s *survey) changesSinceReview(review Review, row *Row) []Change {
	if review.Source != row.Subject.shownAs() {
		return []Change{{What: "options", Text: "its source, view or steps changed"}}
	}
	if row.Subject.Unwatched() && review.Verdict == Accept {
		return []Change{{What: "unwatched", Text: "a URL without inputs may change at any time; give it inputs"}}
	}
	changes := slices.Clone(s.filesChangedSince(review.Files, row.Subject))
	reviewed := s.sets[review.Files]
	for _, cell := range filter(row.Cells, (*Cell).Current) {
		for _, name := range s.loadedBy(cell) {
			if _, covered := reviewed.Loaded[name]; !covered && len(changes) == 0 && s.disk.of(row.Subject).upload(name) != "" {
				changes = append(changes, Change{What: "file", Text: "it also loads " + name + ", which was not known at the review"})
			}
		}
	}
	if review.Kind == TextReview && len(changes) > 0 {
		if s.wordsDigest(row.Subject, s.filesOf(row)) == review.Words {
			return nil
		}
		return []Change{{What: "words", Text: "its words changed"}}
	}
	return append(changes, rendererChanges(review.Renderer, s.service.Renderer)...)
}

// replacementKey is the same for two reviews of which the later replaces the earlier.
func (r Review) replacementKey() string {
	return strings.Join([]string{r.Kind, r.Check, r.Rule, r.By}, "\x00")
}

func latestOfEach(reviews []Review) []Review {
	slices.SortStableFunc(reviews, func(a, b Review) int {
		return cmp.Or(b.At.Compare(a.At), strings.Compare(a.replacementKey(), b.replacementKey()))
	})
	return firstOfEach(reviews, Review.replacementKey)
}
