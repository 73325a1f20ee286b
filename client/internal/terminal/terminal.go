// Package terminal prints for people and for programs. Nothing that it prints can steer a terminal. It is not meant for users.
package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Printer writes whole lines, and remembers the first failure.
type Printer struct {
	file *os.File
	w    io.Writer // file, or the progress bar that shares its screen
	err  error
}

// NewPrinter prints to file.
func NewPrinter(file *os.File) *Printer { return &Printer{file: file, w: file} }

// NewTranscript prints to something that no person is watching.
func NewTranscript(w io.Writer) *Printer { return &Printer{w: w} }

// IsTerminal reports whether a person is watching.
func (p *Printer) IsTerminal() bool { return p.file != nil && term.IsTerminal(int(p.file.Fd())) }

// Err is the first failure to write.
func (p *Printer) Err() error { return p.err }

// Linef prints one line. Line breaks and control characters in it are shown as escapes.
func (p *Printer) Linef(format string, args ...any) { p.write(Escape(fmt.Sprintf(format, args...))) }

// JSON prints value as one line of JSON.
func (p *Printer) JSON(value any) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		p.err = err
		return
	}
	p.write(Escape(strings.TrimSuffix(line.String(), "\n")))
}

func (p *Printer) write(line string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.w, line+"\n")
	}
}

// Escape replaces what could move the cursor or reorder text by escapes that are valid in a JSON string.
func Escape(text string) string {
	var safe strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			safe.WriteString(`\n`)
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
