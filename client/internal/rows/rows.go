// Package rows reads the table of a batch, from CSV or JSON, and fills its fields into names of files. It is not meant for users.
package rows

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Table is the rows of a file. Empty ones are left out.
type Table struct {
	// Columns are the names of all fields that any row has.
	Columns []string
	Rows    []Row
}

// Row is the fields of one file to be made.
type Row struct {
	// Number counts from 1.
	Number int
	// Place says where it is in the file, such as "line 3".
	Place  string
	Fields map[string]string
	// Fault is why it cannot be used.
	Fault error
}

// Read takes CSV under a header or, if the file is named so, a JSON list of objects or JSON Lines.
func Read(name string, text []byte) (table Table, err error) {
	if at := bytes.IndexFunc(text, func(r rune) bool { return r == unicode.ReplacementChar || r == 0 }); at >= 0 {
		return table, fmt.Errorf("line %d is not UTF-8; save the file as CSV UTF-8, or as JSON", 1+bytes.Count(text[:at], []byte("\n")))
	}
	if slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(name))) {
		table, err = readJSON(bytes.TrimSpace(text))
	} else {
		table, err = readCSV(string(text))
	}
	if err == nil && len(table.Rows) == 0 {
		err = errors.New("it has no rows")
	}
	for i := range table.Rows {
		table.Rows[i].Number = i + 1
	}
	return table, err
}

func readJSON(text []byte) (table Table, err error) {
	var items []json.RawMessage
	if bytes.HasPrefix(text, []byte("[")) {
		err = json.Unmarshal(text, &items)
	} else {
		for lines := json.NewDecoder(bytes.NewReader(text)); err == nil && lines.More(); {
			items = append(items, nil)
			err = lines.Decode(&items[len(items)-1])
		}
	}
	if err != nil {
		return table, fmt.Errorf("it is not a JSON list of objects: %w", err)
	}
	columns := map[string]bool{}
	for i, item := range items {
		row := Row{Place: fmt.Sprint("item ", i+1), Fields: map[string]string{}}
		var members map[string]json.RawMessage
		if json.Unmarshal(item, &members) != nil || members == nil {
			row.Fault = errors.New("it is not an object")
		}
		for name, value := range members {
			columns[name], row.Fields[name] = true, textOf(value)
		}
		table.Rows = append(table.Rows, row)
	}
	table.Columns = slices.Sorted(maps.Keys(columns))
	return table, nil
}

// textOf is a string's own text, nothing for null, and JSON for the rest.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it has been parsed
	return compact.String()
}

// AddTo gives an address with the row's fields in its query, where they replace any of the same name.
func (r Row) AddTo(address string) string {
	address, fragment, hasFragment := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		if _, isReplaced := r.Fields[name]; pair != "" && !isReplaced {
			pairs = append(pairs, pair)
		}
	}
	// A space is not written as +, which decodeURIComponent would leave.
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		pairs = append(pairs, escape(name)+"="+escape(r.Fields[name]))
	}
	if len(pairs) > 0 {
		address += "?" + strings.Join(pairs, "&")
	}
	if hasFragment {
		address += "#" + fragment
	}
	return address
}
