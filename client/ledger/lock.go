package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/vernier/vernier/client/internal/canonical"
	"github.com/vernier/vernier/client/internal/output"
)

const lockVersion = 1

// lock is vernier.lock.json. All that concerns a subject stands under it, so that work on different subjects merges.
type lock struct {
	Version  int                    `json:"version"`
	Service  Service                `json:"service,omitzero"`
	Accepted []Acceptance           `json:"accepted,omitempty"`
	Crawls   map[string]crawlRecord `json:"crawls,omitempty"`
	Subjects lockedSubjects         `json:"subjects"`
}

type lockedSubject struct {
	Source      string                 `json:"source,omitempty"` // empty until a snapshot has taken the subject in
	Inputs      []string               `json:"inputs,omitempty"`
	NeedsReview []string               `json:"needs_review,omitempty"`
	Waivers     []Waiver               `json:"waivers,omitempty"`
	Debts       []Debt                 `json:"debts,omitempty"`
	Reviews     []Review               `json:"reviews,omitempty"`
	Checks      map[string]*lockedCell `json:"checks,omitempty"`
	Files       map[string]FileSet     `json:"files,omitempty"` // by digest
}

type lockedCell struct {
	Check   string          `json:"check"`
	Options json.RawMessage `json:"options"`
	Result  *Result         `json:"result,omitempty"`
	JustRun bool            `json:"just_run,omitempty"` // only in a shard's file: see WriteShard
}

// subject is empty for one that the lock does not hold.
func (k *lock) subject(id string) *lockedSubject {
	if locked := k.Subjects[id]; locked != nil {
		return locked
	}
	return &lockedSubject{}
}

func (k *lock) result(key cellKey) *Result {
	if cell := k.subject(key.subject).Checks[key.name]; cell != nil {
		return cell.Result
	}
	return nil
}

// readLock gives an empty lock for a project that has none.
func (l *Ledger) readLock() (*lock, error) {
	k, err := readLockAt(filepath.Join(l.Dir, LockFile), LockFile)
	if errors.Is(err, fs.ErrNotExist) {
		return &lock{Version: lockVersion, Subjects: map[string]*lockedSubject{}}, nil
	}
	return k, err
}

func readLockAt(path, name string) (*lock, error) {
	text, err := ReadText(path, name)
	if err != nil {
		return nil, err
	}
	if line := conflictLine(text); line > 0 {
		return nil, &Mistake{name, line, "a merge left its conflict marks here; keep either side of each conflict, then run vernier gate and vernier snapshot"}
	}
	k := &lock{}
	err = json.Unmarshal(text, k) // the version is read even where a later format has other types
	const remedy = "restore it from git, or delete it and run vernier snapshot"
	if k.Version > lockVersion {
		message := fmt.Sprintf("version %d is newer than this program, which reads version %d; upgrade vernier", k.Version, lockVersion)
		return nil, &Mistake{File: name, Message: message}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, &Mistake{name, lineAt(text, int(syntax.Offset)), fmt.Sprintf("%v; %s", err, remedy)}
	}
	if err == nil {
		k.Subjects.dropMarks()
		err = k.validate()
	}
	if err != nil {
		return nil, &Mistake{File: name, Message: fmt.Sprintf("this is not a lock file that vernier wrote (%v); %s", err, remedy)}
	}
	return k, nil
}

func (k *lock) validate() error {
	if k.Version != lockVersion || k.Subjects == nil {
		return errors.New("it lacks version or subjects")
	}
	for id, subject := range k.Subjects {
		if subject == nil {
			return fmt.Errorf("%s is null", id)
		}
		for name, cell := range subject.Checks {
			if cell == nil {
				return fmt.Errorf("%s of %s is null", name, id)
			}
		}
		for _, waiver := range subject.Waivers {
			if err := waiver.validate(); err != nil {
				return fmt.Errorf("%s: %w", id, err)
			}
		}
	}
	return nil
}

// editLock changes the lock file, in turn with any other process. After an error the file is as it was.
func (l *Ledger) editLock(path string, edit func(*Status) (*lock, error)) error {
	if l.unwritable != nil {
		return l.unwritable
	}
	turn := flock.New(l.StatePath("snapshot.lock"))
	if err := turn.Lock(); err != nil {
		return err
	}
	defer func() { _ = turn.Unlock() }()
	status, err := l.Status()
	if err != nil {
		return err
	}
	edited, err := edit(status)
	if err != nil {
		return err
	}
	return output.Write(path, bytes.NewReader(layOut(canonical.JSON(edited))), []string{filepath.Join(l.Dir, ProjectFile)})
}

func (l *Ledger) lockPath() string { return filepath.Join(l.Dir, LockFile) }
