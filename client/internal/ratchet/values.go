package ratchet

import (
	"maps"
	"reflect"
	"slices"

	"github.com/vernier/vernier/client/internal/canonical"
)

// object is a JSON object of options. It is untyped because the service may know options that package api does not.
type object = map[string]any

// changedKeys lists, in order, the keys under which two objects differ.
func changedKeys(a, b object) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return reflect.DeepEqual(a[key], b[key]) })
}

// entriesOnlyIn gives the entries of a list that the other lacks. A lone value in place of the list counts as its entry.
func entriesOnlyIn(list, other any) []any {
	entries, isList := list.([]any)
	if !isList && list != nil {
		entries = []any{list}
	}
	others, _ := other.([]any)
	return slices.DeleteFunc(slices.Clone(entries), func(entry any) bool {
		return slices.ContainsFunc(others, func(other any) bool { return reflect.DeepEqual(entry, other) })
	})
}

// asNumber is nil for anything else.
func asNumber(value any) *float64 {
	if number, ok := value.(float64); ok {
		return &number
	}
	return nil
}

// show gives a value's name if it has one, and else the start of its JSON.
func show(value any) string {
	if named, ok := value.(object); ok && named["name"] != nil {
		value = named["name"]
	}
	const longest = 80
	text := []rune(string(canonical.JSON(value)))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}
