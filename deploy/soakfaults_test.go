//go:build soak

package deploy_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/vernier/vernier/client/api"
)

const (
	browserKilled = "a browser killed"
	workersKilled = "the media workers killed"
	folderRemoved = "the folder removed"
	diskFilled    = "the disk filled"
	filesUsedUp   = "300 idle connections"
)

// fault is done to the service from outside, once in so many jobs.
type fault struct {
	name  string
	every int
	make  func(*soak) error
}

// errNoVictim puts a fault off.
var errNoVictim = errors.New("there is nothing to kill just now")

var faults = []fault{
	{browserKilled, 100, (*soak).killBrowser},
	{workersKilled, 50, func(s *soak) error {
		if s.killWorkers() == 0 {
			return errNoVictim
		}
		return nil
	}},
	{folderRemoved, 500, (*soak).removeFolder},
	{diskFilled, 500, (*soak).fillDisk},
	{filesUsedUp, 500, func(s *soak) error {
		leave, err := s.crowd(300)
		if err == nil {
			time.Sleep(time.Second)
			leave()
		}
		return err
	}},
}

// outside records when each fault ended. One that is being made ends in the future.
type outside struct {
	mu    sync.Mutex
	ended map[string][]time.Time
}

func (o *outside) madeSince(name string, since time.Time) (count int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, ended := range o.ended[name] {
		if ended.After(since) {
			count++
		}
	}
	return count
}

func (o *outside) record(name string, do func() error) error {
	o.mu.Lock()
	before := o.ended[name]
	o.ended[name] = append(before, time.Now().Add(time.Hour))
	o.mu.Unlock()
	err := do()
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.ended[name] = append(before, time.Now()); errors.Is(err, errNoVictim) {
		o.ended[name], err = before, nil
	}
	return err
}

func (o *outside) String() string {
	var counts []string
	for _, f := range faults {
		counts = append(counts, fmt.Sprintf("%s %d times", f.name, o.madeSince(f.name, time.Time{})))
	}
	return strings.Join(counts, ", ")
}

// makeDueFaults gives each fault its own place in its period, which a short run shortens so as to have them all.
func (s *soak) makeDueFaults() {
	for place, f := range faults {
		period := min(f.every, *jobs)
		if due := period*s.outside.madeSince(f.name, time.Time{}) + period*(place+1)/(len(faults)+2); s.ended() >= due {
			if err := s.outside.record(f.name, func() error { return f.make(s) }); err != nil {
				s.t.Errorf("%s: %v", f.name, err)
			}
		}
	}
}

func (s *soak) killBrowser() error {
	if living := s.browserGroups(); len(living) == 0 || syscall.Kill(-living[rand.N(len(living))], syscall.SIGKILL) != nil {
		return errNoVictim
	}
	return nil
}

func (s *soak) removeFolder() error {
	folders, _ := filepath.Glob(s.disk + "/vernierd-*")
	if len(folders) != 1 {
		return fmt.Errorf("the service has the folders %q", folders)
	}
	_ = os.RemoveAll(folders[0]) // it may be made again before this is through
	return nil
}

// fillDisk takes what the jobs free, too, until the service says that it is not ready.
func (s *soak) fillDisk() error {
	var disk unix.Statfs_t
	if err := unix.Statfs(s.disk, &disk); err != nil || disk.Type != unix.TMPFS_MAGIC || int64(disk.Blocks)*disk.Bsize != diskBytes {
		return fmt.Errorf("%s is not the service's own small disk, so it is left alone (%v)", s.disk, err)
	}
	ballast, err := os.Create(filepath.Join(s.disk, "ballast"))
	if err != nil {
		return err
	}
	defer func() { _, _ = ballast.Close(), os.Remove(ballast.Name()) }()
	block := make([]byte, 1<<20)
	for range 100 {
		for err = nil; err == nil; {
			_, err = ballast.Write(block)
		}
		if err = wantProblem(s.readiness(), api.Unavailable, "no room on the disk"); err == nil {
			time.Sleep(500 * time.Millisecond)
			break
		}
	}
	return err
}
