package ledger

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/vernier/vernier/client/internal/canonical"
)

const runningFolder = "running"

// Work is what a running command says of itself. It is believed only while that command holds its lock.
type Work struct {
	Command     string      `json:"command"`
	PID         int         `json:"pid"`
	Started     time.Time   `json:"started"`
	Done        int         `json:"done"`
	Total       int         `json:"total"`
	RemainingMS int64       `json:"remaining_ms,omitempty"` // 0 while there is nothing to go by
	Cells       [][2]string `json:"cells,omitempty"`        // sent to the service: subject and check
}

// Activity shows other processes that this one is at work. The system releases its lock however the process ends.
type Activity struct {
	Work
	ledger *Ledger
	id     string
	lock   *flock.Flock
}

// Begin makes a command visible to vernier now and to the board, until End.
func (l *Ledger) Begin(command string) (*Activity, error) {
	if l.unwritable != nil {
		return nil, l.unwritable
	}
	if err := os.MkdirAll(l.StatePath(runningFolder), 0o777); err != nil {
		return nil, err
	}
	a := &Activity{Work: Work{Command: command, PID: os.Getpid(), Started: l.stamp()}, ledger: l, id: rand.Text()}
	a.lock = flock.New(l.StatePath(runningFolder, a.id))
	if err := a.lock.Lock(); err != nil {
		return nil, err
	}
	if err := a.Publish(); err != nil {
		a.End()
		return nil, err
	}
	return a, nil
}

// Publish shows the activity's Work as it stands now.
func (a *Activity) Publish() error {
	_, err := a.ledger.db.Exec(`REPLACE INTO activities VALUES (?, ?)`, a.id, string(canonical.JSON(a.Work)))
	return err
}

// End releases the lock.
func (a *Activity) End() {
	_ = a.lock.Unlock()
	a.ledger.forget(a.id)
}

// forget may fail: without its lock, what is left of an activity counts for nothing.
func (l *Ledger) forget(id string) {
	_, _ = l.db.Exec(`DELETE FROM activities WHERE id = ?`, id)
	_ = os.Remove(l.StatePath(runningFolder, id))
}

// Running lists the commands that are at work on this project now, on the evidence of their locks.
func (l *Ledger) Running() ([]Work, error) {
	running := []Work{}
	var ended []string
	var id string
	var text []byte
	err := each(l.db, `SELECT id, record FROM activities ORDER BY record ->> 'started'`, nil, []any{&id, &text}, func() error {
		probe := flock.New(l.StatePath(runningFolder, id), flock.SetFlag(os.O_RDONLY))
		free, err := probe.TryRLock()
		_ = probe.Unlock()
		if free || errors.Is(err, fs.ErrNotExist) {
			ended = append(ended, id)
			return nil
		} else if err != nil {
			return err
		}
		running = append(running, Work{})
		return json.Unmarshal(text, &running[len(running)-1])
	})
	for _, id := range ended {
		l.forget(id)
	}
	return running, err
}
