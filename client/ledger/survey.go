package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/vernier/vernier/client/api"
)

// survey is all that a status is worked out from, gathered at one moment.
type survey struct {
	project *Project
	lock    *lock
	disk    *disk
	now     time.Time
	service Service
	sets    map[string]FileSet
	results map[cellKey]*Result   // the one that speaks for each cell
	lastRun map[cellKey]time.Time // of a cell for which an earlier result speaks
	reviews map[string][]Review   // by subject
	flakes  map[cellKey]*Flake
	justRun map[cellKey]bool // by the gate that asks, for which even an unwatched subject's result is current

	fileChanges map[[2]string][]Change // by subject and file set
	hiding      map[*crawl]bool
}

// newSurvey knows only what the lock file says.
func newSurvey(project *Project, k *lock, now time.Time) *survey {
	s := &survey{
		project: project, lock: k, disk: newDisk(project), now: now, service: k.Service,
		sets: map[string]FileSet{}, results: map[cellKey]*Result{}, lastRun: map[cellKey]time.Time{},
		reviews: map[string][]Review{}, fileChanges: map[[2]string][]Change{}, hiding: map[*crawl]bool{},
	}
	for id, subject := range k.Subjects {
		maps.Copy(s.sets, subject.Files)
		s.reviews[id] = slices.Clone(subject.Reviews)
		for name, cell := range subject.Checks {
			if cell.Result != nil {
				s.results[cellKey{id, name}] = cell.Result
			}
		}
	}
	return s
}

func (l *Ledger) survey() (*survey, error) {
	project, err := l.Project()
	if err != nil {
		return nil, err
	}
	k, err := l.readLock()
	if err != nil {
		return nil, err
	}
	s := newSurvey(project, k, l.Now())
	if err := s.disk.requireInputs(); err != nil {
		return nil, err
	}
	// In one transaction, a result that another gate saves meanwhile cannot be seen without its files.
	records, err := l.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = records.Rollback() }()
	for _, add := range []func(querier) error{s.addService, s.addFileSets, s.addResults, s.addReviews, s.addFlakes} {
		if err := add(records); err != nil {
			return nil, l.explainStorage(fmt.Errorf("reading %s: %w", l.StatePath(databaseFile), err))
		}
	}
	return s, nil
}

func (s *survey) addService(records querier) error {
	var text sql.RawBytes
	return each(records, `SELECT record FROM service`, nil, []any{&text}, func() error {
		var seen Service
		err := json.Unmarshal(text, &seen)
		if !seen.Seen.Before(s.service.Seen) {
			s.service = seen
		}
		return err
	})
}

func (s *survey) addFileSets(records querier) error {
	var digest string
	var text sql.RawBytes
	return each(records, `SELECT digest, record FROM file_sets`, nil, []any{&digest, &text}, func() error {
		if _, known := s.sets[digest]; known {
			return nil
		}
		var set FileSet
		err := json.Unmarshal(text, &set)
		s.sets[digest] = set
		return err
	})
}

func (s *survey) addReviews(records querier) error {
	var subject string
	var text sql.RawBytes
	return each(records, `SELECT subject, record FROM reviews ORDER BY rowid`, nil, []any{&subject, &text}, func() error {
		var review Review
		err := json.Unmarshal(text, &review)
		s.reviews[subject] = append(s.reviews[subject], review)
		return err
	})
}

// changesSince says what has changed since a cell had this fingerprint.
func (s *survey) changesSince(fingerprint Fingerprint, subject *Subject, check *Check) []Change {
	changes := slices.Clone(s.filesChangedSince(fingerprint.Files, subject))
	if fingerprint.Options != s.project.optionsDigest(subject, check) {
		changes = append(changes, Change{What: "options", Text: "the options changed", Path: ProjectFile})
	} else if len(check.files) > 0 || api.TraitsOf(check.Kind).HasBaselines {
		changes = s.disk.compare(changes, s.sets[fingerprint.Files].Options, s.disk.requestFilesOf(subject, check))
	}
	if facts, known := s.service.Checks[check.Kind]; known && facts.RuleVersion != fingerprint.RuleVersion {
		text := fmt.Sprintf("the rule version changed from %d to %d", fingerprint.RuleVersion, facts.RuleVersion)
		changes = append(changes, Change{What: "rule_version", Text: text})
	}
	return append(changes, rendererChanges(fingerprint.Renderer, s.service.Renderer)...)
}

func (s *survey) filesChangedSince(digest string, subject *Subject) []Change {
	key := [2]string{subject.ID, digest}
	changes, known := s.fileChanges[key]
	if known {
		return changes
	}
	// A merge can leave a set with lines from both sides, which no run ever saw together.
	if set, there := s.sets[digest]; there && set.Digest() == digest {
		changes = s.disk.changesSince(set, subject)
	} else {
		changes = []Change{{What: "file", Text: "the record of its files is missing or was edited"}}
	}
	s.fileChanges[key] = changes
	return changes
}
