package ledger

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/canonical"
)

var (
	viewKeys = jsonNames[api.View]()
	// The subject's other keys say what to load.
	sourceKeys = without(jsonNames[api.Source](), []string{"html", "url", "file", "path", "spa"})
)

func jsonNames[T any]() (names []string) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

// readScenePart reads a subject's view, source or steps.
func readScenePart(f field) (any, error) {
	var err error
	switch {
	case f.key == "view":
		_, err = f.fields("{device: phone}", viewKeys...)
	case f.key == "source":
		_, err = f.fields("{storage_state: login.json}", sourceKeys...)
	case f.value.Kind != yaml.SequenceNode:
		err = mistakeAt(f.line, `steps must be a list, such as [{click: "#accept"}]`)
	}
	if err != nil {
		return nil, err
	}
	return plainValue(f)
}

// combination is one choice from each list of a matrix.
type combination struct {
	name string
	view object
}

func readMatrix(matrix field) ([]combination, error) {
	const most = 256
	axes, err := matrix.fields("{device: [desktop, phone]}", viewKeys...)
	if err != nil {
		return nil, err
	}
	if len(axes) == 0 {
		return nil, mistakeAt(matrix.line, "the matrix is empty; give it lists, such as {device: [desktop, phone]}, or delete it")
	}
	// The order of the keys in the file has no bearing on ids. The device comes first, as people say it.
	rank := func(f field) string { return strings.TrimPrefix(f.key, "device") }
	slices.SortFunc(axes, func(a, b field) int { return cmp.Compare(rank(a), rank(b)) })
	combinations := []combination{{}}
	for _, axis := range axes {
		choices, err := readAxis(axis)
		if err != nil {
			return nil, err
		}
		if len(combinations)*len(choices) > most {
			return nil, mistakeAt(matrix.line, "the matrix has over %d combinations; shorten its lists, or divide it among subjects", most)
		}
		var longer []combination
		for _, first := range combinations {
			for _, next := range choices {
				longer = append(longer, combination{strings.TrimPrefix(first.name+"-"+next.name, "-"), overlaid(first.view, next.view)})
			}
		}
		combinations = longer
	}
	return combinations, nil
}

// readAxis names a word by itself, and a number or a switch with its key, as in width-390.
func readAxis(axis field) (choices []combination, err error) {
	for _, item := range axis.items() {
		value, err := plainValue(item)
		if err != nil {
			return nil, err
		}
		word, isWord := value.(string)
		if !isWord {
			word = axis.key + "-" + string(canonical.JSON(value))
		}
		name := slug(word)
		if item.value.Kind != yaml.ScalarNode || name == "" {
			return nil, mistakeAt(item.line, "each %s of a matrix must be a word or a number, which goes into the subject's id", axis.key)
		}
		if slices.ContainsFunc(choices, func(c combination) bool { return strings.EqualFold(c.name, name) }) {
			return nil, mistakeAt(item.line, "the matrix has %s twice under %s; keep one of the two", name, axis.key)
		}
		choices = append(choices, combination{name, object{axis.key: value}})
	}
	if len(choices) == 0 {
		return nil, mistakeAt(axis.line, "%s has no values, which would leave no subject; list some, or take it out of the matrix", axis.key)
	}
	return choices, nil
}

// inEach makes a subject of each source in each combination.
func inEach(sources []Subject, matrix []combination) []Subject {
	if matrix == nil {
		return sources
	}
	var all []Subject
	for _, source := range sources {
		for _, c := range matrix {
			one := source
			one.ID, one.combination = source.ID+"/"+c.name, c.view
			all = append(all, one)
		}
	}
	return all
}

// staged writes the subject's scene into a check's options, where the fingerprint and the ratchet see it. The check's own
// view and source lie over the subject's, and its steps follow. The combination lies over all, since the id names it.
func (s *Subject) staged(check Check) Check {
	if len(s.scene)+len(s.combination) == 0 {
		return check
	}
	own := decodeObject(check.Options)
	options := overlaid(s.scene, own)
	if later, isList := own["steps"].([]any); isList {
		first, _ := s.scene["steps"].([]any)
		options["steps"] = slices.Concat([]any{}, first, later)
	}
	if len(s.combination) > 0 {
		options = overlaid(options, object{"view": s.combination})
	}
	check.Options, check.files = canonical.JSON(options), filesNamedIn(options)
	return check
}

// stageChecks comes last, once no entry can add to the subject any more.
func (s *Subject) stageChecks() {
	s.Checks = slices.Clone(s.Checks)
	for i, check := range s.Checks {
		s.Checks[i] = s.staged(check)
	}
}

// shownAs is what a reviewer was shown: the source, in the subject's own scene.
func (s *Subject) shownAs() string {
	if len(s.scene)+len(s.combination) == 0 {
		return s.Source()
	}
	return s.Source() + " as " + digestOf(string(s.staged(Check{}).Options))
}
