package server

import (
	"errors"
	"io/fs"
	"strings"
	"sync"
	"syscall"

	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/internal/fonts"
	"github.com/vernier/vernier/server/workspace"
)

var errFolderRemoved = api.Problemf(api.Unavailable,
	"the service's temporary folder was removed during this request; send it again, and keep whatever cleans TMPDIR away from vernierd-*")

// storage is the service's temporary folder, with the fonts that its browsers read from there.
type storage struct {
	*workspace.Dir
	fonts fonts.Set
	log   *zap.Logger

	mu      sync.Mutex
	repairs int
}

// Mend makes again what has been removed, and says how often that has been needed.
// Work that began at a lower count may have missed its files.
func (s *storage) Mend() (repairs int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Held() && s.fonts.InPlace() {
		return s.repairs, nil
	}
	s.repairs++
	if err := s.Reclaim(); err != nil {
		return s.repairs, err
	}
	if err := s.fonts.Place(); err != nil {
		return s.repairs, err
	}
	s.log.Warn("the temporary folder was removed, and has been made again", zap.String("path", s.Path))
	return s.repairs, nil
}

// check is Mend, and a problem if the folder cannot be written.
func (s *storage) check() (repairs int, err error) {
	repairs, err = s.Mend()
	if err == nil {
		err = s.Probe()
	}
	if err == nil {
		return repairs, nil
	}
	if problem := shortage(err); problem != nil {
		return repairs, problem
	}
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		err = onDisk.Err // /readyz needs no token, so it names no path
	}
	return repairs, api.Problemf(api.Unavailable, "the service cannot write in its temporary folder (%v); give it a TMPDIR that can be written", err)
}

// shortage is the problem for an error that the machine caused by running out of something, or else nil.
// It goes by the error's words, since those are all that FFmpeg and the media workers keep of its number.
func shortage(err error) *api.Problem {
	words := strings.ToLower(err.Error())
	for _, cause := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if strings.Contains(words, cause.Error()) {
			return api.Problemf(api.Unavailable, "the service has no room on the disk of its temporary folder (%v); free some, or give it a larger TMPDIR", cause)
		}
	}
	if strings.Contains(words, syscall.EMFILE.Error()) {
		return api.Problemf(api.Unavailable, "the service has too many open files; send the request again, and if it recurs, raise the service's ulimit -n")
	}
	return nil
}

// withStorage serves a job, and takes back its answer if the folder failed it meanwhile. A page whose uploads or fonts
// are gone, or that cannot save a file, would otherwise be blamed for that.
func (c *call) withStorage(serve func() error) error {
	before, err := c.server.storage.check()
	if err != nil {
		return err
	}
	served := serve()
	after, err := c.server.storage.check()
	if after > before || c.lostUploads {
		err = errFolderRemoved
	}
	if err == nil {
		return served
	}
	c.http.Response().Reset()
	c.setCommonHeaders()
	c.outcome = nil
	return err
}
