package ledger

import (
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/vernier/vernier/client/internal/canonical"
)

// Check is one column of one subject.
type Check struct {
	Name    string          // in the project file
	Kind    string          // of the service's check; the same as Name unless check: says otherwise
	Options json.RawMessage // an object with sorted keys, in which ${NAME} stands unexpanded
	Line    int

	project *Project
	files   []string // that its options stand for, as they are written
}

// object is a JSON object of options. It is untyped because the service may know options that this package does not.
type object = map[string]any

func decodeObject(text []byte) object {
	options := object{}
	_ = json.Unmarshal(text, &options) // anything but an object holds no options
	if options == nil {
		return object{}
	}
	return options
}

// overlaid lays over on top of base, object within object, and changes neither.
func overlaid(base, over object) object {
	merged := object{}
	maps.Copy(merged, base)
	for key, value := range over {
		below, _ := merged[key].(object)
		if above, isObject := value.(object); isObject {
			value = overlaid(below, above)
		}
		merged[key] = value
	}
	return merged
}

var checkName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// overlayChecks returns base with the checks of a checks: key added, changed or, by false, taken out.
func (p *Project) overlayChecks(base []Check, list field) ([]Check, error) {
	fields, err := list.fields("contract: {}")
	if err != nil {
		return nil, err
	}
	checks := slices.Clone(base)
	for _, f := range fields {
		if !checkName.MatchString(f.key) {
			return nil, mistakeAt(f.line, "%q cannot name a check; use letters, digits and hyphens, and a space after the colon", f.key)
		}
		at := slices.IndexFunc(checks, func(c Check) bool { return c.Name == f.key })
		wanted := true
		isSwitch := f.value.Kind == yaml.ScalarNode && f.value.Decode(&wanted) == nil
		if !isSwitch && f.value.Kind != yaml.MappingNode {
			return nil, mistakeAt(f.line, "%s must have options, such as {} or {class: wide}, or be false", f.key)
		}
		if !wanted {
			if at < 0 && len(base) > 0 {
				return nil, mistakeAt(f.line, "%s is not among the common checks, so it cannot be switched off; correct the name or delete it", f.key)
			} else if at >= 0 {
				checks = slices.Delete(checks, at, at+1)
			}
			continue
		}
		if at < 0 {
			at, checks = len(checks), append(checks, Check{Name: f.key, Kind: f.key, project: p})
		}
		if err := checks[at].overlay(f); err != nil {
			return nil, err
		}
		if !slices.Contains(p.Columns, f.key) {
			p.Columns = append(p.Columns, f.key)
		}
	}
	return checks, nil
}

func (c *Check) overlay(f field) error {
	options := object{}
	if f.value.Kind == yaml.MappingNode {
		value, err := plainValue(f)
		if err != nil {
			return err
		}
		options, _ = value.(object)
	}
	if kind, given := options["check"]; given {
		c.Kind, _ = kind.(string)
		if !checkName.MatchString(c.Kind) {
			return mistakeAt(f.line, "check must name one of the service's checks, such as smoke; vernier checks lists them")
		}
		delete(options, "check")
	}
	if source, given := options["source"]; given {
		source, isObject := source.(object)
		if !isObject || source["file"] != nil || source["url"] != nil || source["html"] != nil {
			return mistakeAt(f.line, "the subject says what to load; under source, give only headers, storage_state or init_script")
		}
	}
	options = overlaid(decodeObject(c.Options), options)
	c.Options, c.Line, c.files = canonical.JSON(options), f.line, filesNamedIn(options)
	return nil
}

// plainValue is a YAML value as JSON would hold it.
func plainValue(f field) (any, error) {
	switch f.value.Kind {
	case yaml.MappingNode:
		fields, err := f.fields("")
		if err != nil {
			return nil, err
		}
		values := object{}
		for _, next := range fields {
			if values[next.key], err = plainValue(next); err != nil {
				return nil, err
			}
		}
		return values, nil
	case yaml.SequenceNode:
		values := []any{}
		for _, item := range f.items() {
			value, err := plainValue(item)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
		return values, nil
	}
	var value any
	if err := f.value.Decode(&value); err != nil || value == nil {
		return nil, mistakeAt(f.line, "%s has no value; put a space after the colon, and quotes round a value that begins with #", f.key)
	}
	if number, isFloat := value.(float64); isFloat && (math.IsInf(number, 0) || math.IsNaN(number)) {
		return nil, mistakeAt(f.line, "%s must be a finite number; to lift a limit, skip its rule", f.key)
	}
	return value, nil
}

func sameChecks(a, b []Check) bool {
	return slices.EqualFunc(a, b, func(a, b Check) bool {
		return a.Name == b.Name && a.Kind == b.Kind && string(a.Options) == string(b.Options)
	})
}
