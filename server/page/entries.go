package page

import (
	"maps"
	"slices"
)

// A page that throws in every frame must not fill the service's memory.
const (
	maxEntries    = 1000
	maxEntryRunes = 500
)

// entries is a bounded list. Once it is long, repeats are only counted, so that they cannot crowd out an entry that is new.
type entries[T any] struct {
	list []T
	// unlisted has every different entry's key, with the number of its repeats that are not in list.
	unlisted map[string]int
	// overflowed says that there were more than maxEntries different ones.
	overflowed bool
}

func (e *entries[T]) add(key string, entry T) {
	_, known := e.unlisted[key]
	switch {
	case known && len(e.list) >= maxEntries:
		e.unlisted[key]++
	case known:
		e.list = append(e.list, entry)
	case len(e.unlisted) == maxEntries:
		e.overflowed = true
	default:
		if e.unlisted == nil {
			e.unlisted = map[string]int{}
		}
		e.list, e.unlisted[key] = append(e.list, entry), 0
	}
}

func (e *entries[T]) clone() entries[T] {
	return entries[T]{list: append([]T{}, e.list...), unlisted: maps.Clone(e.unlisted), overflowed: e.overflowed}
}

// remove takes an entry back. key names one as add was told.
func (e *entries[T]) remove(gone func(T) bool, key func(T) string) {
	at := slices.IndexFunc(e.list, gone)
	if at < 0 {
		return
	}
	removed := key(e.list[at])
	e.list = slices.Delete(e.list, at, at+1)
	if !slices.ContainsFunc(e.list, func(entry T) bool { return key(entry) == removed }) {
		delete(e.unlisted, removed)
	}
}

func clip(text string) string {
	if runes := []rune(text); len(runes) > maxEntryRunes {
		return string(runes[:maxEntryRunes]) + "…"
	}
	return text
}
