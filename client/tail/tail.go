// Package tail keeps the end of a process's output, for an error message. The service and the command line share it; it is not meant for users.
package tail

import "sync"

// Writer keeps the last bytes written to it. It is safe for concurrent use.
type Writer struct {
	size int

	mu   sync.Mutex
	kept []byte
}

// New returns a Writer that keeps size bytes.
func New(size int) *Writer { return &Writer{size: size} }

// Write never fails.
func (w *Writer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.kept = append(w.kept, data...)
	w.kept = w.kept[max(0, len(w.kept)-w.size):]
	return len(data), nil
}

// String gives what is kept, which may begin in the middle of a character.
func (w *Writer) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.kept)
}
