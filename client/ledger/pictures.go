package ledger

import (
	"bytes"
	"os"
	"path/filepath"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/output"
)

const evidenceFolder = "evidence"

// Picture is a piece of evidence, kept in .vernier/evidence.
type Picture struct {
	Name string `json:"name"`
	File string `json:"file"` // named after its contents
}

// Screenshot is a picture of a page that is not the same as its baseline.
type Screenshot struct {
	Baseline string               `json:"baseline"` // from the project's folder
	State    string               `json:"state"`
	Motion   bool                 `json:"motion,omitempty"`
	Status   api.ScreenshotStatus `json:"status"`
	Causes   []string             `json:"causes,omitempty"`
	// These are files like that of a Picture. Only a screenshot that has changed has all three.
	Before     string `json:"before,omitempty"`
	After      string `json:"after"`
	Difference string `json:"difference,omitempty"`
}

func (s Screenshot) pictures() map[string]string {
	return map[string]string{"before": s.Before, "after": s.After, "difference": s.Difference}
}

var pictureExtensions = map[string]string{"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp", "image/gif": ".gif"}

// PicturePath is where the file of a Picture or a thumbnail lies.
func (l *Ledger) PicturePath(file string) string {
	return l.StatePath(evidenceFolder, filepath.Base(file))
}

func (l *Ledger) savePicture(mediaType string, data []byte) (file string, err error) {
	file = digestOf(string(data)) + pictureExtensions[mediaType]
	if err := os.MkdirAll(l.StatePath(evidenceFolder), 0o777); err != nil {
		return "", err
	}
	return file, output.Write(l.PicturePath(file), bytes.NewReader(data), nil)
}

// savePicturesOf keeps a run's evidence and screenshots, and lists them in its detail.
func (l *Ledger) savePicturesOf(ran *cellRun, detail *Detail) (err error) {
	save := func(mediaType string, data []byte) (file string) {
		if err == nil && data != nil {
			file, err = l.savePicture(mediaType, data)
		}
		return file
	}
	for _, evidence := range ran.answer.Evidence {
		detail.Evidence = append(detail.Evidence, Picture{evidence.Name, save(evidence.MediaType, evidence.Data)})
	}
	const png = "image/png"
	for _, shot := range filter(ran.answer.Screenshots, func(shot api.Screenshot) bool { return len(shot.Data) > 0 }) {
		kept := Screenshot{Baseline: shot.Baseline, State: shot.State, Motion: shot.Motion, Status: shot.Status, Causes: shot.Causes, After: save(png, shot.Data)}
		if shot.Status == api.ScreenshotChanged {
			kept.Before, kept.Difference = save(png, ran.baselines[shot.Baseline]), save(png, shot.Difference)
		}
		detail.Screenshots = append(detail.Screenshots, kept)
	}
	return err
}

// Thumbnails gives each subject's picture file, as a gate drew it after its last change.
func (l *Ledger) Thumbnails() (map[string]string, error) {
	files := map[string]string{}
	var subject, file string
	err := each(l.db, `SELECT subject, picture FROM thumbnails WHERE picture != ''`, nil, []any{&subject, &file}, func() error {
		files[subject] = file
		return nil
	})
	return files, err
}

// tidy deletes the file sets and pictures that no record refers to any more.
func (l *Ledger) tidy() error {
	if _, err := l.db.Exec(`DELETE FROM file_sets WHERE digest NOT IN (SELECT files FROM results UNION SELECT files FROM reviews)`); err != nil {
		return err
	}
	used := map[string]bool{}
	var file string
	err := each(l.db, `SELECT picture FROM thumbnails UNION
		SELECT value ->> 'file' FROM results, json_each(detail, '$.evidence') WHERE instr(detail, '"evidence":') UNION
		SELECT atom FROM results, json_tree(detail, '$.screenshots') WHERE instr(detail, '"screenshots":') AND key IN ('before', 'after', 'difference')
		`, nil, []any{&file}, func() error {
		used[file] = true
		return nil
	})
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(l.StatePath(evidenceFolder)) // there may be no pictures yet
	for _, entry := range entries {
		// A new picture may be another gate's, whose record is about to follow.
		if info, err := entry.Info(); err == nil && !used[entry.Name()] && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(l.PicturePath(entry.Name())) // the next gate tries again
		}
	}
	return nil
}
