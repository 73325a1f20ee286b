package ledger

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// field is one key of a YAML mapping, with its value.
type field struct {
	key   string
	line  int
	value *yaml.Node
}

func parseYAML(text []byte) (*yaml.Node, error) {
	if line := conflictLine(text); line > 0 {
		return nil, mistakeAt(line, "a merge left its conflict marks here; keep one side and delete the marks")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, mistakeAt(1, "the file is empty; list checks and subjects, or delete it and run vernier init")
	} else if err != nil {
		return nil, yamlMistake(err, text)
	}
	if err := decoder.Decode(&second); err == nil && !isNull(second.Content[0]) {
		return nil, mistakeAt(second.Line, "a second document begins here; delete the --- line")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, yamlMistake(err, text)
	}
	keepAsText(&document)
	// Decoding the whole finds keys given twice, and aliases that hold themselves or multiply without end.
	if err := document.Decode(new(any)); err != nil {
		return nil, yamlMistake(err, text)
	}
	return document.Content[0], nil
}

// keepAsText stops dates, and keys that look like numbers, from being read as anything but what was typed.
func keepAsText(node *yaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if child.Kind == yaml.ScalarNode && (child.Tag == "!!timestamp" || isKey && child.Tag != "!!merge") {
			child.Tag = "!!str"
		}
		keepAsText(child)
	}
}

var (
	yamlLine      = regexp.MustCompile(`line (\d+): (.*)`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
)

func yamlMistake(err error, text []byte) error {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if match := yamlLine.FindStringSubmatch(cause); match != nil {
		line, _ = strconv.Atoi(match[1])
		cause = match[2]
	} else if match := unknownAnchor.FindStringSubmatch(cause); match != nil {
		line = lineAt(text, max(0, bytes.Index(text, []byte("*"+match[1]))))
	}
	remedy := `indent with spaces, close every bracket and quote, and put quotes round a value that begins with * or holds ${, # or ": "`
	if strings.Contains(cause, "already defined") {
		remedy = "keep one of the two"
	}
	return mistakeAt(line, "%s; %s", cause, remedy)
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }

// fields lists a mapping in order, with merge keys resolved. With known keys, any other is a mistake.
func (f field) fields(example string, known ...string) ([]field, error) {
	if isNull(f.value) {
		return nil, nil
	}
	if f.value.Kind != yaml.MappingNode {
		return nil, mistakeAt(f.line, "%s must be keys with values, such as %s", f.key, example)
	}
	var own, inherited []field
	for pair := range slices.Chunk(f.value.Content, 2) {
		next := field{pair[0].Value, pair[0].Line, resolved(pair[1])}
		if pair[0].Tag != "!!merge" {
			if len(known) > 0 && !slices.Contains(known, next.key) {
				return nil, mistakeAt(next.line, "%s has no key %q; use %s", f.key, next.key, strings.Join(known, ", "))
			}
			own = append(own, next)
			continue
		}
		for _, parent := range next.items() {
			more, err := parent.fields(example, known...)
			if err != nil {
				return nil, err
			}
			inherited = append(inherited, more...)
		}
	}
	for _, next := range inherited {
		if !slices.ContainsFunc(own, func(f field) bool { return f.key == next.key }) {
			own = append(own, next)
		}
	}
	return own, nil
}

// items takes a lone value as a list of one.
func (f field) items() []field {
	if isNull(f.value) {
		return nil
	}
	if f.value.Kind != yaml.SequenceNode {
		return []field{f}
	}
	var items []field
	for _, item := range f.value.Content {
		items = append(items, field{f.key, item.Line, resolved(item)})
	}
	return items
}

func (f field) text() (string, error) {
	text := strings.TrimSpace(f.value.Value)
	if f.value.Kind != yaml.ScalarNode || isNull(f.value) || text == "" {
		return "", mistakeAt(f.line, "%s needs a piece of text; put quotes round one that begins with #, [ or {", f.key)
	}
	return text, nil
}

func (f field) texts() ([]string, error) {
	texts := []string{}
	for _, item := range f.items() {
		text, err := item.text()
		if err != nil {
			return nil, err
		}
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts, nil
}

func (f field) boolean() (value bool, err error) {
	if isNull(f.value) || f.value.Decode(&value) != nil {
		return false, mistakeAt(f.line, "%s must be true or false", f.key)
	}
	return value, nil
}

func (f field) milliseconds() (time.Duration, error) {
	var count int32
	if f.value.Decode(&count) != nil || count < 1 {
		return 0, mistakeAt(f.line, "%s must be a whole number of milliseconds, such as 60000", f.key)
	}
	return time.Duration(count) * time.Millisecond, nil
}
