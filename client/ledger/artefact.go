package ledger

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vernier/vernier/client/internal/baselines"
	"github.com/vernier/vernier/client/internal/canonical"
)

// Each cell has a record of its own in an artefact, so that those of several shards can be unpacked into one folder.
const (
	artefactSuffix  = ".screenshots.json"
	artefactCrawls  = "vernier.crawls.json"
	artefactVersion = 1
)

// artefactRecord lies beside a cell's pictures, and says what the gate that took them had judged.
type artefactRecord struct {
	Version     int          `json:"version"`
	Subject     string       `json:"subject"`
	Check       string       `json:"check"`
	At          time.Time    `json:"at"`
	Fingerprint Fingerprint  `json:"fingerprint"`
	Files       FileSet      `json:"files"`
	Screenshots []Screenshot `json:"screenshots"`

	folder string // that it was read from
}

// SaveScreenshots writes the run's open proposals to a folder, under readable names, for ApproveOptions.From.
// What an earlier run left there of the same cells is removed.
func (l *Ledger) SaveScreenshots(run *Run, folder string) error {
	proposals, err := l.Proposals(run.Status, run.Chosen)
	if err != nil {
		return err
	}
	place := func(name string) string { return filepath.Join(folder, strings.TrimPrefix(name, BaselineFolder+"/")) }
	recordPlace := func(baseline string) string { return place(strings.TrimSuffix(baseline, ".png") + artefactSuffix) }
	for _, cell := range run.Chosen {
		for _, name := range cell.Baselines() {
			_ = os.Remove(recordPlace(name)) // as a rule there is none
			for kind := range (Screenshot{}).pictures() {
				_ = os.Remove(place(baselines.Beside(name, kind)))
			}
		}
	}
	for _, proposal := range filter(proposals, Proposal.Open) {
		for _, shot := range proposal.Screenshots {
			for kind, file := range shot.pictures() {
				if err := l.copyPicture(file, place(baselines.Beside(shot.Baseline, kind))); err != nil {
					return err
				}
			}
		}
		cell, result := proposal.Cell, proposal.Cell.Result
		record := artefactRecord{
			Version: artefactVersion, Subject: cell.Subject.ID, Check: cell.Check.Name, At: result.At,
			Fingerprint: result.Fingerprint, Files: run.Status.Files(result.Files), Screenshots: proposal.Screenshots,
		}
		if err := writeInFolder(recordPlace(cell.Baselines()[0]), canonical.JSON(record)); err != nil {
			return err
		}
	}
	if crawls := run.Status.Project.crawlsOnRecord(); len(crawls) > 0 {
		return writeInFolder(filepath.Join(folder, artefactCrawls), canonical.JSON(crawls))
	}
	return os.MkdirAll(folder, 0o777)
}

// copyPicture passes over one that there never was, or that is gone. Adopt says so if it matters.
func (l *Ledger) copyPicture(file, to string) error {
	if file == "" {
		return nil
	}
	data, err := os.ReadFile(l.PicturePath(file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return writeInFolder(to, data)
}

// artefact is what SaveScreenshots wrote to a folder, or to several below it.
type artefact struct {
	records map[cellKey]artefactRecord // the latest of each cell
	crawls  map[string]crawlRecord     // without which a route that is new would be no subject here
}

// readArtefact gives an empty one where no folder is named.
func readArtefact(folder string) (artefact, error) {
	kept := artefact{map[cellKey]artefactRecord{}, map[string]crawlRecord{}}
	if folder == "" {
		return kept, nil
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return kept, &Mistake{File: folder, Message: "this is not a folder; unpack the artefact, and name the folder that it makes"}
	}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		onDisk := filepath.Join(folder, name)
		if !kept.take(onDisk) {
			return &Mistake{File: onDisk, Message: "this is damaged, or a newer vernier wrote it; download the artefact again, or upgrade vernier"}
		}
		return nil
	})
	if err == nil && len(kept.records) == 0 {
		err = &Mistake{File: folder, Message: "there are no screenshots here; vernier gate --screenshots FOLDER saves those that wait for approval"}
	}
	return kept, err
}

// take reads a file if it is one of an artefact's records.
func (a artefact) take(onDisk string) (sound bool) {
	decodes := func(target any) bool {
		text, err := readRegular(onDisk)
		return err == nil && json.Unmarshal(text, target) == nil
	}
	if filepath.Base(onDisk) == artefactCrawls {
		return decodes(&a.crawls)
	}
	if !strings.HasSuffix(onDisk, artefactSuffix) {
		return true
	}
	record := artefactRecord{folder: filepath.Dir(onDisk)}
	if !decodes(&record) || record.Version != artefactVersion || len(record.Screenshots) == 0 {
		return false
	}
	if key := (cellKey{record.Subject, record.Check}); !record.At.Before(a.records[key].At) {
		a.records[key] = record
	}
	return true
}

// proposalsFrom holds an artefact's records against the project as it is here. The renderer may differ: the pictures are for the one in CI.
func (s *Status) proposalsFrom(kept artefact, options ApproveOptions, cells []*Cell) ([]Proposal, error) {
	var proposals []Proposal
	for _, cell := range cells {
		record, found := kept.records[cell.key()]
		if !found {
			continue
		}
		proposal := Proposal{Cell: cell, Screenshots: record.Screenshots, Adopted: s.hasAdopted(record.Screenshots), afterOnDisk: func(shot Screenshot) string {
			return filepath.Join(record.folder, path.Base(baselines.Beside(shot.Baseline, "after")))
		}}
		disk := s.survey.disk
		ofRequest := disk.compare(nil, record.Files.Options, disk.requestFilesOf(cell.Subject, cell.Check))
		ofSubject := disk.changesSince(record.Files, cell.Subject)
		switch {
		case record.Fingerprint.Options != s.Project.optionsDigest(cell.Subject, cell.Check):
			proposal.Obstacle = "the options changed since that gate; check out the commit that it ran on"
		case len(ofRequest) > 0:
			proposal.Obstacle = describeChanges(ofRequest) + " since that gate; check out the commit that it ran on"
		case len(ofSubject) > 0 && !options.OtherBuild:
			proposal.Obstacle = describeChanges(ofSubject) + " since that gate; build the commit that it ran on, or add --other-build"
		}
		proposals = append(proposals, proposal)
	}
	if !options.Partial() {
		proposals = append(proposals, s.strangersIn(kept)...)
	}
	if len(proposals) == 0 {
		return nil, &Mistake{File: options.From, Message: "none of the screenshots here is of the chosen cells; check the ids, and the commit that the gate ran on"}
	}
	return proposals, nil
}

// strangersIn speaks for the records of cells that the project does not have here.
func (s *Status) strangersIn(kept artefact) (strangers []Proposal) {
	for key := range kept.records {
		if row := s.Row(key.subject); row == nil || row.Checks[key.name] == nil {
			cell := &Cell{Subject: &Subject{ID: key.subject}, Check: &Check{Name: key.name}}
			strangers = append(strangers, Proposal{Cell: cell, Obstacle: "the project has no such cell here; build the commit that the gate ran on"})
		}
	}
	slices.SortFunc(strangers, func(a, b Proposal) int { return strings.Compare(a.Cell.Command(), b.Cell.Command()) })
	return strangers
}
