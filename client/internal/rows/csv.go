package rows

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// record is a line of cells, without the empty ones at its end.
type record struct {
	line  int
	cells []string
	fault error
}

// separatorLine is how Excel can be told the separator.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=(.)"?\n`)

func readCSV(text string) (table Table, err error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	separators := ",;\t|"
	if told := separatorLine.FindStringSubmatch(text); told != nil {
		separators, text = told[1], text[len(told[0])-1:] // its line still counts
	}
	records := bestReading(text, separators)
	headerAt := headerIndex(records)
	if headerAt < 0 {
		return table, errors.New("it has no header")
	}
	header := records[headerAt]
	if header.fault != nil {
		return table, fmt.Errorf("line %d: %w", header.line, header.fault)
	}
	for i, name := range header.cells {
		if header.cells[i] = strings.TrimSpace(name); slices.Contains(table.Columns, header.cells[i]) {
			return table, fmt.Errorf("the header on line %d has two columns named %q; rename one", header.line, header.cells[i])
		} else if header.cells[i] != "" {
			table.Columns = append(table.Columns, header.cells[i])
		}
	}
	for _, r := range records[headerAt+1:] {
		table.Rows = append(table.Rows, r.under(header))
	}
	return table, nil
}

func (r record) under(header record) Row {
	row := Row{Place: fmt.Sprint("line ", r.line), Fields: map[string]string{}, Fault: r.fault}
	if len(r.cells) > len(header.cells) && r.fault == nil {
		row.Fault = fmt.Errorf("it has %d fields, and the header %d; put quotes round a field that holds the separator", len(r.cells), len(header.cells))
	}
	for i, name := range header.cells {
		if name == "" {
			continue
		}
		if row.Fields[name] = ""; i < len(r.cells) {
			row.Fields[name] = strings.TrimSpace(r.cells[i])
		}
	}
	return row
}

// bestReading takes the separator that parts the header, and the most rows into as many fields as it has.
func bestReading(text, separators string) (best []record) {
	bestScore := -1
	for _, separator := range separators {
		records, score := split(text, separator), 0
		if at := headerIndex(records); at >= 0 && at <= maxTitleLines {
			for _, r := range records[at:] {
				if width := len(records[at].cells); width > 1 && len(r.cells) <= width && r.fault == nil {
					score += len(r.cells)
				}
			}
			if at > 0 && len(records)-at < 2 { // a last row that holds this character is no header
				score = 0
			}
		}
		if score > bestScore {
			best, bestScore = records, score
		}
	}
	return best
}

const maxTitleLines = 10

// headerIndex passes over a title: lines of one cell above a table in which most have several.
func headerIndex(records []record) int {
	isWide := func(r record) bool { return len(slices.DeleteFunc(slices.Clone(r.cells), isBlank)) > 1 }
	first := slices.IndexFunc(records, isWide)
	if first < 0 {
		return min(0, len(records)-1)
	}
	if wide := len(records) - len(slices.DeleteFunc(slices.Clone(records), isWide)); 2*wide <= len(records)-first || first == len(records)-1 {
		return 0
	}
	return first
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func split(text string, separator rune) (records []record) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			records = append(records, record{line: fault.StartLine, cells: cells, fault: quotingFault(fault)})
			continue
		} else if err != nil {
			return append(records, record{line: 1, fault: err})
		}
		for len(cells) > 0 && isBlank(cells[len(cells)-1]) {
			cells = cells[:len(cells)-1]
		}
		if line, _ := reader.FieldPos(0); len(cells) > 0 {
			records = append(records, record{line: line, cells: cells})
		}
	}
}

func quotingFault(fault *csv.ParseError) error {
	if fault.Line > fault.StartLine {
		return fmt.Errorf("a quote is not closed, so all up to line %d was taken for one field", fault.Line)
	}
	return errors.New(`a field has a stray quote; put quotes round it, and write "" for each one inside`)
}
