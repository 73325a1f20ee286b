// Package media reads and writes pictures, films and sound with FFmpeg's libraries.
//
// What Vernier makes itself is encoded in this process: see EncodeStill and NewFilm. Files from anybody
// else are only ever opened in worker processes that can be killed: see Workers.
// It is not meant for users.
package media

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/asticode/go-astiav"
)

// The kinds of failure that are the input's fault, for errors.Is. Their messages name the cause and the
// remedy, and never a path.
var (
	ErrUnreadable  = errors.New("unreadable media")      // empty, not media, a playlist, cut short or corrupt
	ErrTooLarge    = errors.New("media too large")       // past the Limits
	ErrUnsupported = errors.New("unsupported media")     // sound, but not of a kind that the call can use
	ErrInvalid     = errors.New("invalid media request") // the arguments are at fault
)

var faultKinds = []error{ErrUnreadable, ErrTooLarge, ErrUnsupported, ErrInvalid}

// fault is an error of one of the faultKinds, in a form that can cross from a worker.
type fault struct {
	Kind    string // the kind's own message; "" for a failure of ours
	Message string
}

func (f *fault) Error() string { return f.Message }

func (f *fault) Is(target error) bool {
	for _, kind := range faultKinds {
		if target == kind {
			return f.Kind == kind.Error()
		}
	}
	return false
}

func faultf(kind error, format string, args ...any) error {
	return &fault{Kind: kind.Error(), Message: fmt.Sprintf(format, args...)}
}

// withoutPath keeps the cause of a file error and drops the file's name.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot %s the file: %w", pathErr.Op, pathErr.Err)
	}
	return err
}

// namelessFile is gone however this process ends.
func namelessFile(folder string) (*os.File, error) {
	file, err := os.CreateTemp(folder, ".spool-")
	if err != nil {
		return nil, withoutPath(err)
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, withoutPath(errors.Join(err, file.Close()))
	}
	return file, nil
}

func init() {
	astiav.SetLogLevel(astiav.LogLevelQuiet)
	serveIfWorker()
}

// options are FFmpeg's, by name.
type options map[string]string

// use calls f with the options as a dictionary that lives for the call.
func (o options) use(f func(*astiav.Dictionary) error) error {
	dictionary := astiav.NewDictionary()
	defer dictionary.Free()
	for name, value := range o {
		if err := dictionary.Set(name, value, 0); err != nil {
			return err
		}
	}
	return f(dictionary)
}

// lookUp returns "" where there is no such entry, or no dictionary.
func lookUp(metadata *astiav.Dictionary, key string) string {
	if metadata == nil {
		return ""
	}
	if entry := metadata.Get(key, nil, 0); entry != nil {
		return entry.Value()
	}
	return ""
}

// drained reports whether a codec or filter has given all that it can for now.
func drained(err error) bool {
	return errors.Is(err, astiav.ErrEagain) || errors.Is(err, astiav.ErrEof)
}
