package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/internal/canonical"
	"github.com/vernier/vernier/client/internal/output"
)

// crawl is a subject with routes: crawl. Finding its routes takes a browser, so a gate records them, and the project is read from that record.
type crawl struct {
	whole   Subject  // the entry, before routes and matrix
	listed  []string // the routes to start from
	exclude []string
	routes  []string     // those listed, and then those on record
	record  *crawlRecord // nil if there is none yet
	current bool         // whether the record is of the files and options as they are now
}

// crawlRecord is what a crawl found, and what it rests on. It expires as a result does.
type crawlRecord struct {
	Routes  []string `json:"routes"`
	Options string   `json:"options"`
	Files   FileSet  `json:"files"`
}

// addCrawl takes the routes from this machine's record or from the lock file's, whichever is current. If neither is,
// it takes those of both, so that no subject is missed before the next crawl.
func (p *Project) addCrawl(e entry, whole Subject, listed []string) (*crawl, error) {
	if slices.ContainsFunc(p.crawls, func(c *crawl) bool { return c.whole.ID == whole.ID }) {
		return nil, mistakeAt(e.line, "the id %q is used twice; give one of the two another", whole.ID)
	}
	c := &crawl{whole: whole, listed: listed, exclude: e.exclude}
	records, err := p.crawlRecords(whole.ID)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, record := range records {
		if c.isCurrent(p, record) {
			c.record, c.current, found = &record, true, record.Routes
			break
		}
		found = append(found, record.Routes...)
		c.record = &crawlRecord{firstOfEach(found, pageOf), record.Options, record.Files}
	}
	c.routes = firstOfEach(slices.Concat(listed, filter(found, c.wants)), pageOf)
	p.crawls = append(p.crawls, c)
	return c, nil
}

func (p *Project) crawlRecords(id string) (records []crawlRecord, err error) {
	var local crawlRecord
	text, _ := readRegular(p.crawlPath(id)) // one that is lost or damaged costs only a crawl
	if json.Unmarshal(text, &local) == nil {
		records = append(records, local)
	}
	k, err := readLockAt(filepath.Join(p.Dir, LockFile), LockFile)
	if errors.Is(err, fs.ErrNotExist) {
		return records, nil
	} else if err != nil {
		return nil, err
	}
	if locked, there := k.Crawls[id]; there {
		records = append(records, locked)
	}
	return records, nil
}

func (p *Project) crawlPath(id string) string {
	return filepath.Join(p.Dir, StateFolder, "routes", digestOf(id)+".json")
}

func (p *Project) saveCrawl(c *crawl, record crawlRecord) error {
	name := p.crawlPath(c.whole.ID)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return output.Write(name, bytes.NewReader(canonical.JSON(record)), nil)
}

// opening holds the options with which the crawl opens each page.
func (c *crawl) opening(p *Project) Check {
	return c.whole.staged(Check{Line: c.whole.Line, project: p})
}

func (c *crawl) optionsDigest() string {
	return digestOf(c.whole.shownAs(), strings.Join(c.listed, "\n"), strings.Join(c.exclude, "\n"))
}

func (c *crawl) isCurrent(p *Project, record crawlRecord) bool {
	d, first, opening := newDisk(p), c.whole.at(c.listed[0]), c.opening(p)
	changes := d.compare(d.changesSince(record.Files, &first), record.Files.Options, d.optionFilesOf(&opening))
	return record.Options == c.optionsDigest() && len(changes) == 0
}

// settled reports that another crawl would find the same routes.
func (c *crawl) settled() bool { return c.current && !c.whole.Unwatched() }

func (c *crawl) wants(route string) bool {
	return !matchesAny(c.exclude, route) && !matchesAny(c.exclude, unescaped(route)) && !matchesAny(c.exclude, "/"+pageOf(route))
}

// mayHideRoutes reports a crawl that has expired while every result of its subjects is current, as on going back to a
// branch. The gate would then hold without a route that only another crawl can find.
func (s *survey) mayHideRoutes(c *crawl) bool {
	if c == nil || c.current {
		return false
	}
	if _, known := s.hiding[c]; !known {
		s.hiding[c] = !slices.ContainsFunc(s.project.Subjects, func(subject Subject) bool {
			return subject.crawl == c && slices.ContainsFunc(subject.Checks, func(check Check) bool {
				result := s.results[cellKey{subject.ID, check.Name}]
				return result == nil || len(s.changesSince(result.Fingerprint, &subject, &check)) > 0
			})
		})
	}
	return s.hiding[c]
}

// Uncrawled lists the ids with routes: crawl for which the next gate may find other subjects.
func (p *Project) Uncrawled() (ids []string) {
	for _, c := range filter(p.crawls, func(c *crawl) bool { return !c.settled() }) {
		ids = append(ids, c.whole.ID)
	}
	return ids
}

// crawlsOnRecord is what the lock file keeps of the crawls, by id.
func (p *Project) crawlsOnRecord() map[string]crawlRecord {
	records := map[string]crawlRecord{}
	for _, c := range filter(p.crawls, func(c *crawl) bool { return c.record != nil }) {
		records[c.whole.ID] = *c.record
	}
	return records
}

// adoptCrawls takes in the routes that a shard found, or its results for a new route would belong to no subject.
func (l *Ledger) adoptCrawls(other *lock) error {
	if len(other.Crawls) == 0 {
		return nil
	}
	project, err := l.Project()
	if err != nil {
		return err
	}
	for _, c := range project.crawls {
		if record, there := other.Crawls[c.whole.ID]; there && (!c.current || c.isCurrent(project, record)) {
			err = errors.Join(err, project.saveCrawl(c, record))
		}
	}
	return err
}
