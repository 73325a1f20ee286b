package ledger

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vernier/vernier/client/api"
)

// Fingerprint is everything that a result rests on. The result is current while all of it stays the same.
type Fingerprint struct {
	Files       string `json:"files"`   // the digest of a FileSet
	Options     string `json:"options"` // a digest of the check, its options and the source
	RuleVersion int    `json:"rule_version"`
	Renderer    string `json:"renderer"`
}

// Digest is the whole fingerprint in a word.
func (f Fingerprint) Digest() string {
	return digestOf(f.Files, f.Options, strconv.Itoa(f.RuleVersion), f.Renderer)
}

func (p *Project) optionsDigest(subject *Subject, check *Check) string {
	return digestOf(p.rootName, subject.Source(), check.Kind, string(check.Options))
}

// Service is what a gate saw of the service, which stands in for it until the next gate.
type Service struct {
	Seen     time.Time             `json:"seen"`
	Renderer string                `json:"renderer"`
	Checks   map[string]CheckFacts `json:"checks"`
}

// CheckFacts is a check's rule version, and its default limits by rule.
type CheckFacts struct {
	RuleVersion int                  `json:"rule_version"`
	Limits      map[string]api.Limit `json:"limits"`
}

func newService(info *api.Info, checks []api.CheckInfo, seen time.Time) Service {
	service := Service{Seen: seen, Renderer: describeRenderer(info.InResults()), Checks: map[string]CheckFacts{}}
	for _, check := range checks {
		facts := CheckFacts{check.RuleVersion, map[string]api.Limit{}}
		for _, rule := range check.Rules {
			facts.Limits[rule.Rule] = rule.Limit
		}
		service.Checks[check.Name] = facts
	}
	return service
}

var (
	majorVersion  = regexp.MustCompile(`\d+`)
	dottedVersion = regexp.MustCompile(`(\d+)\.\d[\w.+~-]*`)
)

// describeRenderer keeps only major versions, so that a security update expires nothing. Drawing in software adds no words.
func describeRenderer(r api.Renderer) string {
	text := fmt.Sprintf("Chromium %s, FFmpeg %s, fonts %.12s", majorVersion.FindString(r.Chromium), majorVersion.FindString(r.FFmpeg), r.Fonts)
	if r.GPU != "" {
		text += ", GPU " + dottedVersion.ReplaceAllString(strings.ReplaceAll(r.GPU, ",", ""), "$1")
	}
	return text
}

// rendererChanges is empty where either side is unknown.
func rendererChanges(before, now string) []Change {
	if before == now || before == "" || now == "" {
		return nil
	}
	was, is := strings.Split(before, ", "), strings.Split(now, ", ")
	if len(was) < len(is) {
		was = append(was, "no GPU")
	} else if len(is) < len(was) {
		is = append(is, "no GPU")
	}
	text := fmt.Sprintf("the renderer changed from %s to %s", strings.Join(without(was, is), ", "), strings.Join(without(is, was), ", "))
	return []Change{{What: "renderer", Text: text}}
}

// Change is one reason why a result or a review is no longer current.
type Change struct {
	What   string `json:"what"` // file, options, rule_version, renderer, words, routes or unwatched
	Text   string `json:"text"`
	Path   string `json:"path,omitempty"`   // from the project's folder
	Commit string `json:"commit,omitempty"` // that last changed Path, where git knows
	// LineEnds says that the file differs in nothing else.
	LineEnds bool `json:"line_ends,omitempty"`
}

func (c Change) String() string {
	if c.Commit != "" && !c.LineEnds { // a checkout converts line ends, with no commit
		return c.Text + " in " + c.Commit
	}
	return c.Text
}

func describeChanges(changes []Change) string {
	var files, texts []string
	for _, change := range changes {
		if change.What == "file" {
			files = append(files, change.String())
		} else {
			texts = append(texts, change.String())
		}
	}
	if len(files) > 0 {
		texts = append([]string{firstFew(files)}, texts...)
	}
	if slices.ContainsFunc(changes, func(c Change) bool { return c.LineEnds }) {
		texts = append(texts, lineEndsRemedy)
	}
	return strings.Join(texts, "; ")
}
