// Package show prints what commands found, as lines for people or as JSON, and counts it for the tally. It is not meant for users.
package show

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vernier/vernier/client/internal/terminal"
)

// Console is where a command prints.
type Console struct {
	Stdout, Stderr *terminal.Printer
	// JSON says that Stdout has records alone, one to a line.
	JSON bool
}

// NewConsole prints to the process's own streams.
func NewConsole() *Console {
	return &Console{Stdout: terminal.NewPrinter(os.Stdout), Stderr: terminal.NewPrinter(os.Stderr)}
}

// NewTranscript prints all that a person would see to w.
func NewTranscript(w io.Writer) *Console {
	both := terminal.NewTranscript(w)
	return &Console{Stdout: both, Stderr: both}
}

// Prose is where tallies and other words for people go, which is out of the way of any records.
func (c *Console) Prose() *terminal.Printer {
	if c.JSON {
		return c.Stderr
	}
	return c.Stdout
}

// Complain prints an error message, which may have several lines.
func (c *Console) Complain(message string) {
	for line := range strings.SplitSeq("vernier: "+strings.TrimSpace(message), "\n") {
		c.Stderr.Linef("%s", strings.ReplaceAll(line, "\t", "  "))
	}
}

// Progress starts a bar, which the caller stops.
func (c *Console) Progress(label string, total int) *terminal.Progress {
	return terminal.StartProgress(label, total, c.Stderr, c.Stdout)
}

func (c *Console) indented(lines []string) {
	for _, line := range lines {
		c.Stdout.Linef("  %s", line)
	}
}

// fromHere shortens a path for the screen.
func fromHere(path string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil {
		return relative
	}
	return path
}
