// Package flagset derives a command's flags from the options of the HTTP API, and builds a request from them. It is not meant for users.
package flagset

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/request"
)

// Request builds a request: what --request gives, with every other flag laid over it.
type Request struct {
	set   *pflag.FlagSet
	base  string
	edits []edit
	read  []string // the files that flags named, which no output may replace
}

// edit is what one flag does to the request, if it is given.
type edit struct {
	flag  string
	apply func(request.Options) (request.Options, error)
}

// NewRequest adds --request to a command.
func NewRequest(cmd *cobra.Command) *Request {
	f := &Request{set: cmd.Flags()}
	f.set.SortFlags = false
	f.set.StringVar(&f.base, "request", "", "any options of the HTTP API, as a `JSON` object or @FILE; other flags win")
	return f
}

// Field adds the flag for the option at a dotted path, named after it: view.full_page is --full-page.
func Field[T any](f *Request, define func(name string, value T, usage string) *T, path, usage string) {
	var zero T
	name := flagName(path)
	value := define(name, zero, usage)
	f.edits = append(f.edits, edit{name, func(r request.Options) (request.Options, error) {
		if _, err := json.Marshal(*value); err != nil {
			return nil, errors.New("must be a finite number")
		}
		return r.With(path, *value), nil
	}})
}

// fileField adds a flag that names a file, whose converted text is the option at path.
func (f *Request) fileField(path, usage string, convert func(text []byte) (any, error)) {
	name := flagName(path)
	file := f.set.String(name, "", usage)
	f.edits = append(f.edits, edit{name, func(r request.Options) (request.Options, error) {
		text, err := f.ReadFile(*file)
		if err != nil {
			return nil, err
		}
		value, err := convert(text)
		return r.With(path, value), err
	}})
}

// repeated adds a flag that may be given many times, each of which edits the request.
func (f *Request) repeated(name, usage string, apply func(r request.Options, argument string) (request.Options, error)) {
	arguments := f.set.StringArray(name, nil, usage)
	f.edits = append(f.edits, edit{name, func(r request.Options) (_ request.Options, err error) {
		for _, argument := range *arguments {
			if r, err = apply(r, argument); err != nil {
				return nil, fmt.Errorf("%q: %w", argument, err)
			}
		}
		return r, nil
	}})
}

// appendJSON adds to the list at name the item, or the list of items, that an argument gives as JSON.
func (f *Request) appendJSON(r request.Options, name, argument string) (request.Options, error) {
	value, err := f.readJSON(argument)
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		r = r.Appended(name, item)
	}
	return r, err
}

// AddAudio adds --audio, which takes a track as JSON or just the name of its file.
func (f *Request) AddAudio() {
	f.repeated("audio", "a sound `FILE` to mix in, or JSON with file, at_ms, volume, loop and so on; repeatable",
		func(r request.Options, argument string) (request.Options, error) {
			return f.appendItem(r, "audio", reflect.TypeFor[api.Track](), argument)
		})
}

var startOfJSON = regexp.MustCompile(`^\s*(@|\[\s*[\]{"]|\{\s*["}])`)

// appendItem adds to a list of objects of some type. Where that has a file, the name of one stands for the whole item.
func (f *Request) appendItem(r request.Options, name string, item reflect.Type, argument string) (request.Options, error) {
	if _, isList := r[name].([]any); r[name] != nil && !isList {
		return nil, errors.New("--request gives this option too, and not as a list")
	}
	if item.Kind() == reflect.String {
		return r.Appended(name, argument), nil
	}
	if item.Kind() == reflect.Struct && !startOfJSON.MatchString(argument) && !strings.ContainsAny(argument, `":`) {
		if _, hasFile := item.FieldByName("File"); hasFile {
			return r.Appended(name, map[string]any{"file": argument}), nil
		}
	}
	return f.appendJSON(r, name, argument)
}

func flagName(path string) string {
	return strings.ReplaceAll(path[strings.LastIndex(path, ".")+1:], "_", "-")
}

// ReadFile gives the text of a file that a flag names, which no output may then replace.
func (f *Request) ReadFile(path string) ([]byte, error) {
	f.read = append(f.read, path)
	return readText(path)
}

// readJSON takes an argument that is JSON, or @ and the name of a file of it.
func (f *Request) readJSON(argument string) (value any, err error) {
	text := []byte(argument)
	if path, ok := strings.CutPrefix(argument, "@"); ok {
		if text, err = f.ReadFile(path); err != nil {
			return nil, err
		}
	}
	if err := request.DecodeJSON(text, &value); err != nil {
		return nil, fmt.Errorf("give one JSON object, or @ and the name of a file that holds one: %w", err)
	}
	return value, nil
}

func (f *Request) build() (request.Options, error) {
	r, err := f.baseRequest()
	if err != nil {
		return nil, exit.Usagef("--request: %w", err)
	}
	for _, e := range f.edits {
		if !f.set.Changed(e.flag) {
			continue
		}
		if r, err = e.apply(r); err != nil {
			return nil, exit.Usagef("--%s: %w", e.flag, err)
		}
	}
	return r, nil
}

func (f *Request) baseRequest() (r request.Options, err error) {
	if !f.set.Changed("request") {
		return request.Options{}, nil
	}
	value, err := f.readJSON(f.base)
	if err != nil {
		return nil, err
	}
	r, _ = value.(map[string]any)
	if r == nil {
		return nil, errors.New("give one JSON object, in braces")
	}
	// Laying a flag over a value of the wrong type would drop that value without a word.
	for _, key := range []string{"source", "view", "limits", "regions", "values"} {
		if r[key] != nil && r.Object(key) == nil {
			return nil, fmt.Errorf("%s must be an object", key)
		}
	}
	for _, key := range []string{"steps", "skip"} {
		if _, isList := r[key].([]any); r[key] != nil && !isList {
			return nil, fmt.Errorf("%s must be a list", key)
		}
	}
	return r, nil
}

func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return text, err
}
