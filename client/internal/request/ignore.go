package request

import (
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// shareIgnored leaves each check the entries of ignore that are meant for it. CHECK/SELECTOR is for that check alone.
// Some checks take selectors there and others patterns, so where both kinds run, a plain entry is a pattern.
func shareIgnored(requests map[string]Options, names []string) {
	anyTakesPatterns := slices.ContainsFunc(names, func(name string) bool { return requests[name]["ignore"] != nil && !takesSelectors(name) })
	for _, name := range names {
		entries, isList := requests[name]["ignore"].([]any)
		if !isList {
			continue
		}
		own := []any{}
		for _, entry := range entries {
			text, _ := entry.(string)
			owner, rest, hasSlash := strings.Cut(text, "/")
			switch named := hasSlash && slices.Contains(names, owner) && takesSelectors(owner); {
			case named && owner == name:
				own = append(own, rest)
			case !named && (!anyTakesPatterns || !takesSelectors(name)):
				own = append(own, entry)
			}
		}
		requests[name] = requests[name].With("ignore", own)
	}
}

func takesSelectors(check string) bool {
	_, takes := api.NewCheckRequest(check).(interface{ IgnoringOf() *api.Ignoring })
	return takes
}
