package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/vernier/vernier/client/ledger"
)

type junitCounts struct {
	Tests    int       `xml:"tests,attr"`
	Failures int       `xml:"failures,attr"`
	Errors   int       `xml:"errors,attr"`
	Seconds  junitTime `xml:"time,attr"`
}

// junitTime is in seconds. The schemas take no exponent, and their older versions no more than three decimals.
type junitTime float64

func (t junitTime) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", t), nil }

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`

	bySubject map[string]*junitSuite
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	// Skipped is counted for a suite alone: Jenkins' schema refuses it on testsuites.
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds junitTime     `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit has a suite for each subject, and a case for each chosen cell. What is unproven is an error and never a
// skip, which CI would show as green. Whatever else fails the gate has a case of its own.
func JUnit(run *ledger.Run) []byte {
	file := junitFile{Name: "vernier", bySubject: map[string]*junitSuite{}}
	for _, cell := range run.Chosen {
		file.add(caseOf(cell))
	}
	for _, row := range run.Rows() {
		approval, message := junitCase{Class: row.ID, Name: "approval"}, &junitMessage{Message: row.Why, Type: string(row.Stage)}
		if row.Objected() {
			approval.Failure = message
		} else {
			approval.Error = message
		}
		if row.Why != "" {
			file.add(approval)
		}
	}
	for _, problem := range run.Status.Problems {
		file.add(junitCase{Class: "vernier", Name: problem.Message, Failure: &junitMessage{problem.Message, problem.Kind, problem.Remedy}})
	}
	if run.Trouble != nil {
		file.add(junitCase{Class: "vernier", Name: "service", Error: &junitMessage{Message: run.Trouble.Error()}})
	}
	text, _ := xml.MarshalIndent(file, "", "  ") // these types always encode
	return []byte(xml.Header + string(text) + "\n")
}

func caseOf(cell *ledger.Cell) junitCase {
	c := junitCase{Class: cell.Subject.ID, Name: cell.Check.Name}
	var lines []string
	if cell.Current() {
		c.Seconds = junitTime(cell.Result.ElapsedMS) / 1000
		for _, reading := range cell.Result.Readings {
			for _, item := range reading.Items {
				lines = append(lines, reading.Rule+": "+item.Message)
			}
		}
	}
	message := &junitMessage{cell.Why, string(cell.State), strings.Join(append(lines, cell.Why, "Run it again: "+cell.Command()), "\n")}
	switch cell.State {
	case ledger.Pass:
	case ledger.Fail:
		c.Failure = message
	case ledger.NotApplicable, ledger.Waived:
		c.Skipped = &junitMessage{Message: strings.TrimSuffix(cell.State.Words()+": "+cell.Why, ": ")}
	default:
		c.Error = message
	}
	c.Output = cell.Unexamined
	if cell.Flake != nil {
		c.Output = strings.TrimSpace(c.Output + "\n" + cell.Flake.String())
	}
	return c
}

func (f *junitFile) add(c junitCase) {
	suite := f.bySubject[c.Class]
	if suite == nil {
		suite = &junitSuite{Name: c.Class}
		f.bySubject[c.Class], f.Suites = suite, append(f.Suites, suite)
	}
	suite.Cases = append(suite.Cases, c)
	if c.Skipped != nil {
		suite.Skipped++
	}
	for _, counts := range []*junitCounts{&suite.junitCounts, &f.junitCounts} {
		counts.Tests++
		counts.Seconds += c.Seconds
		switch {
		case c.Failure != nil:
			counts.Failures++
		case c.Error != nil:
			counts.Errors++
		}
	}
}
