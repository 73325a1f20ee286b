// Package request holds the options that the command line sends to the service, as JSON. It is not meant for users.
package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"strings"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/source"
)

// Options is a JSON object of options. It is untyped because the service may know options that this program does not.
type Options map[string]any

// With returns a copy that has value at a dotted path. The original is shared by other jobs, and stays as it is.
func (r Options) With(path string, value any) Options {
	changed := Options{}
	maps.Copy(changed, r)
	key, rest, nested := strings.Cut(path, ".")
	if nested {
		value = map[string]any(r.Object(key).With(rest, value))
	}
	changed[key] = value
	return changed
}

// Merged returns a copy with entries added to the object at key.
func (r Options) Merged(key string, entries map[string]any) Options {
	object := map[string]any{}
	maps.Copy(object, r.Object(key))
	maps.Copy(object, entries)
	return r.With(key, object)
}

// Object is empty unless key holds one.
func (r Options) Object(key string) Options {
	object, _ := r[key].(map[string]any)
	return object
}

// Appended returns a copy with item at the end of the list at key.
func (r Options) Appended(key string, item any) Options {
	list, _ := r[key].([]any)
	return r.With(key, append(list[:len(list):len(list)], item))
}

// For returns the request for one source.
func (r Options) For(s source.Source) Options {
	if s.URL != "" {
		return r.With("source.url", s.URL)
	}
	return r.With("source.file", s.File)
}

// Typed converts a request to one of package api's.
func Typed[T any](r Options) (T, error) {
	var target T
	data, err := json.Marshal(r)
	if err == nil {
		err = DecodeJSON(data, &target)
	}
	if err != nil {
		return target, exit.Usagef("the options are not valid: %w", err)
	}
	return target, nil
}

// DecodeJSON reads exactly one value, refuses unknown fields and keeps every digit of a number.
func DecodeJSON(data []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(target); err != nil {
		return err
	}
	if _, err := decoder.Token(); err != io.EOF {
		return errors.New("more text follows the JSON value")
	}
	return nil
}
