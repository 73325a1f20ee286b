package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vernier/vernier/client/api"
)

// largeJSONBytes is the size from which requests take turns to be decoded.
const largeJSONBytes = 64 << 10

func (s *Server) decode(text []byte, request any) error {
	if len(text) >= largeJSONBytes {
		s.decoding.Lock()
		defer s.decoding.Unlock()
	}
	return decode(text, request, s.config.Limits.JSONValues)
}

// decode fills the struct that request points to. No text at all asks for every default.
// encoding/json alone would not say where a fault lies, so the value is first held against the type.
func decode(text []byte, request any, maxValues int) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), text)
	if err != nil {
		return api.Problemf(api.Malformed, "the request is not UTF-8 text; save it as UTF-8, and send files as files parts of a multipart body")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	if !json.Valid(text) {
		syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
		before := text[:max(0, syntax.Offset-1)]
		return api.Problemf(api.Malformed, "the request is not JSON: %v at line %d, column %d; send a JSON object, and files as files parts of a multipart body",
			syntax, bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n'))
	}
	if err := refuseManyValues(text, maxValues); err != nil {
		return err
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	if value, err = conform("", value, reflect.TypeOf(request)); err != nil {
		return err
	}
	return convert("", value, request)
}

func convert(path string, value, into any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // or a page's text could swell to six times its size
	err := encoder.Encode(value)
	if err == nil {
		err = json.Unmarshal(text.Bytes(), into)
	}
	if err != nil {
		return api.Problemf(api.Invalid, "%s cannot be read: %v", placeName(path), err)
	}
	return nil
}

// conform refuses a JSON value that does not fit t, and gives it back with 300.0 as 300 where t needs a whole number.
func conform(path string, value any, t reflect.Type) (any, error) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	number, isNumber := value.(json.Number)
	fits := false
	switch zero := reflect.Zero(t); {
	case value == nil, t.Kind() == reflect.Interface:
		fits = true
	case isObject && (t.Kind() == reflect.Struct || t.Kind() == reflect.Map):
		return object, conformMembers(path, object, t)
	case decodesItself(t):
		fits = convert(path, value, reflect.New(t).Interface()) == nil
	case isList && (t.Kind() == reflect.Slice || (t.Kind() == reflect.Array && t.Len() == len(list))):
		return list, conformItems(path, list, t.Elem())
	case isNumber && zero.CanInt():
		if _, err := number.Int64(); err == nil {
			return number, nil
		}
		if real, err := number.Float64(); err == nil && real == math.Trunc(real) && math.Abs(real) < 1<<53 {
			return int64(real), nil
		}
	case isNumber:
		_, err := number.Float64()
		fits = err == nil && (zero.CanFloat() || zero.CanUint())
	case !isList:
		fits = reflect.TypeOf(value).Kind() == t.Kind()
	}
	if !fits {
		return nil, api.Problemf(api.Invalid, "%s is %s; give %s", placeName(path), describeValue(value), describeType(t))
	}
	return value, nil
}

func conformItems(path string, list []any, t reflect.Type) (err error) {
	for i := range list {
		if list[i], err = conform(fmt.Sprintf("%s[%d]", path, i), list[i], t); err != nil {
			return err
		}
	}
	return nil
}

func conformMembers(path string, object map[string]any, t reflect.Type) (err error) {
	if path != "" {
		path += "."
	}
	fields := fieldsOf(t)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		member, known := fields[name]
		if t.Kind() == reflect.Map {
			member = t.Elem()
		} else if !known {
			return unknownField(path, name, fields)
		}
		if object[name], err = conform(path+name, object[name], member); err != nil {
			return err
		}
	}
	return nil
}

func unknownField(prefix, name string, fields map[string]reflect.Type) error {
	names := slices.Sorted(maps.Keys(fields))
	hint := suggestion(name, names)
	for _, parent := range names {
		if _, belongsThere := fieldsOf(fields[parent])[name]; belongsThere {
			hint = fmt.Sprintf("did you mean %q? If not, ", prefix+parent+"."+name)
		}
	}
	return api.Problemf(api.Invalid, "unknown field %.200q; %sthe fields here are %s", prefix+name, hint, strings.Join(names, ", "))
}

// knownFields holds what fieldsOf has found, by type.
var knownFields sync.Map

// fieldsOf gives a struct's fields by their JSON names, those of embedded structs included. Do not change them.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	if known, ok := knownFields.Load(t); ok {
		return known.(map[string]reflect.Type)
	}
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	knownFields.Store(t, fields)
	return fields
}

func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func placeName(path string) string {
	if path == "" {
		return "the request"
	}
	return path
}

func describeValue(value any) string {
	switch value := value.(type) {
	case map[string]any:
		return "an object"
	case []any:
		return "a list"
	case string:
		return fmt.Sprintf("the string %.60q", value)
	}
	return fmt.Sprintf("%.60s", fmt.Sprint(value))
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct:
		object := "an object with any of " + strings.Join(slices.Sorted(maps.Keys(fieldsOf(t))), ", ")
		if decodesItself(t) {
			return "a string, or " + object
		}
		return object
	case reflect.Map:
		return "an object"
	case reflect.Slice:
		return "a list, in square brackets"
	case reflect.Array:
		return fmt.Sprintf("a list of %d", t.Len())
	case reflect.String:
		return "a string, in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
