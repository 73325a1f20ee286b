package ledger

import "slices"

// filter returns a new list of the items that keep accepts.
func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// without returns a new list of the items that are not among the unwanted.
func without[T comparable](items, unwanted []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(unwanted, item) })
}

// firstOfEach returns a new list of the first item with each key.
func firstOfEach[T any](items []T, key func(T) string) []T {
	seen := map[string]bool{}
	return filter(items, func(item T) bool {
		first := !seen[key(item)]
		seen[key(item)] = true
		return first
	})
}
