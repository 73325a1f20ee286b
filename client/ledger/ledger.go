// Package ledger keeps the results of a project's checks, expires them when what they judged changes, and
// runs the ones that are not current. It is meant for users, and needs no cgo.
//
// A project is a folder with a vernier.yaml. Beside that lie .vernier, which holds this machine's results and
// pictures, and vernier.lock.json, which is committed.
package ledger

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/vernier/vernier/client/internal/output"
)

// The names of a project's files.
const (
	ProjectFile = "vernier.yaml"
	LockFile    = "vernier.lock.json"
	StateFolder = output.OwnFolder
)

// ErrNoProject means that neither a folder nor any above it holds a project file.
var ErrNoProject = errors.New("there is no " + ProjectFile + " in this folder or above it; vernier init writes one")

// Mistake is something that the user must put right, in a file or in what was asked.
type Mistake struct {
	File    string // empty if no file is at fault
	Line    int    // 0 if no line is
	Message string // the cause and the remedy
}

func (m *Mistake) Error() string {
	switch {
	case m.Line > 0:
		return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Message)
	case m.File != "":
		return m.File + ": " + m.Message
	}
	return m.Message
}

func mistakef(format string, args ...any) error {
	return &Mistake{Message: fmt.Sprintf(format, args...)}
}

func mistakeAt(line int, format string, args ...any) error {
	return &Mistake{File: ProjectFile, Line: line, Message: fmt.Sprintf(format, args...)}
}

// Ledger is a project's records. It is safe for concurrent use, also by several processes.
type Ledger struct {
	// Dir is the folder of the project file.
	Dir string
	// Now dates new records, and ends waivers.
	Now func() time.Time

	db         *sql.DB
	unwritable error // why the records can only be read, or nil
}

// Open opens the ledger of the project in dir, or in the nearest folder above it.
// Where nothing can be written, as in a read-only checkout, the records can still be read.
func Open(dir string) (*Ledger, error) {
	dir, err := findProject(dir)
	if err != nil {
		return nil, err
	}
	l := &Ledger{Dir: dir, Now: time.Now}
	err = l.explainStorage(l.openStore())
	if errors.As(err, new(unwritableError)) {
		l.unwritable = err
		if err = l.openToRead(); err != nil {
			err = fmt.Errorf("%s can be neither written nor read: %w; check its permissions and the free space", l.StatePath(databaseFile), err)
		}
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

// Close releases the database.
func (l *Ledger) Close() error { return l.db.Close() }

// Project reads the project file, and finds its subjects as they are on disk now.
func (l *Ledger) Project() (*Project, error) { return ReadProject(l.Dir) }

// StatePath names a file or folder in .vernier.
func (l *Ledger) StatePath(elements ...string) string {
	return filepath.Join(l.Dir, StateFolder, filepath.Join(elements...))
}

// stamp is the present as records hold it.
func (l *Ledger) stamp() time.Time { return l.Now().UTC().Truncate(time.Millisecond) }

func findProject(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, ProjectFile)); err == nil {
			return dir, nil
		}
		if _, err := os.Stat(filepath.Join(dir, "vernier.yml")); err == nil {
			return "", mistakef("%s is not read: rename it to %s", filepath.Join(dir, "vernier.yml"), ProjectFile)
		}
		if filepath.Dir(dir) == dir {
			return "", ErrNoProject
		}
		dir = filepath.Dir(dir)
	}
}
