package show

import (
	"errors"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/output"
)

// PrintMeasurement prints what measure found in one source.
func (c *Console) PrintMeasurement(label string, m *api.Measurement) {
	if c.JSON {
		c.Stdout.JSON(struct {
			Source string `json:"source"`
			*api.Measurement
		}{label, m})
		return
	}
	c.Stdout.Linef("%s  %s×%s px at scale %s", label, describe.Number(m.Width), describe.Number(m.Height), describe.Number(m.Scale))
	c.indented(describe.Measurement(m))
}

// PrintProbe prints what probe found in one file.
func (c *Console) PrintProbe(label string, p *api.Probe) {
	if c.JSON {
		c.Stdout.JSON(struct {
			Source string `json:"source"`
			*api.Probe
		}{label, p})
		return
	}
	summary, details := describe.Probe(p)
	c.Stdout.Linef("%s  %s", label, summary)
	c.indented(details)
}

// PrintComparison prints how two sources differ, and the file that pictures it, if there is one.
func (c *Console) PrintComparison(labelA, labelB, file string, found *api.Comparison) {
	if c.JSON {
		c.Stdout.JSON(struct {
			A    string `json:"a"`
			B    string `json:"b"`
			File string `json:"file,omitempty"`
			*api.Comparison
		}{labelA, labelB, file, found})
		return
	}
	c.Stdout.Linef("%s against %s  %d×%d px", labelB, labelA, found.Width, found.Height)
	c.indented(describe.Comparison(found))
	if file != "" {
		c.Stdout.Linef("  %s", file)
	}
}

// PrintSaved prints where a file went, and what the service remarked on while it made it.
func (c *Console) PrintSaved(label string, stream *client.Stream, out string) {
	c.printSaved(label, "", stream, out)
}

// PrintSavedAmong is PrintSaved for one file of several, whose remarks must say which they are about.
func (c *Console) PrintSavedAmong(label string, stream *client.Stream, out string) {
	c.printSaved(label, out+": ", stream, out)
}

func (c *Console) printSaved(label, remarkPrefix string, stream *client.Stream, out string) {
	if c.JSON {
		c.Stdout.JSON(struct {
			Source    string   `json:"source"`
			File      string   `json:"file"`
			MediaType string   `json:"media_type"`
			Notes     []string `json:"notes,omitempty"`
			Missing   []string `json:"missing,omitempty"`
		}{label, out, stream.MediaType, stream.Notes, stream.Missing})
		return
	}
	for _, remark := range describe.Remarks(stream.Notes, stream.Missing) {
		c.Stderr.Linef("%s%s", remarkPrefix, remark)
	}
	if out != output.Stdout {
		c.Stdout.Linef("%s", out)
	}
}

// PrintUnrun says why one source of a batch has no answer.
func (c *Console) PrintUnrun(label string, err error) {
	if _, saidOnce := errors.AsType[exit.HaltedError](err); c.JSON {
		c.Stdout.JSON(newUnrunLine(label, err))
	} else if !saidOnce {
		c.Complain(label + ": " + strings.ReplaceAll(exit.Explain(err), "\n", " "))
	}
}

// unrunLine is the JSON for a job that gave no result.
type unrunLine struct {
	Source  string      `json:"source"`
	Check   string      `json:"check,omitempty"`
	Verdict api.Verdict `json:"verdict,omitempty"`
	Error   string      `json:"error"`
	Code    api.Code    `json:"code,omitempty"`
}

func newUnrunLine(source string, err error) unrunLine {
	line := unrunLine{Source: source, Error: exit.Explain(err)}
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		line.Code = problem.Code
	}
	return line
}

// PrintLook prints the service's own summary, and where the picture is.
func (c *Console) PrintLook(label string, found *api.Look) {
	if c.JSON {
		c.Stdout.JSON(struct {
			Source string `json:"source"`
			*api.Look
		}{label, found})
		return
	}
	for line := range strings.Lines(found.Summary) {
		c.Stdout.Linef("%s", strings.TrimSuffix(line, "\n"))
	}
	if found.Picture != nil {
		c.Stdout.Linef("Picture: %s", found.Picture.Path)
	}
}
