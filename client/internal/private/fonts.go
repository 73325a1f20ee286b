package private

import (
	"slices"

	"github.com/vernier/vernier/client/api"
)

// Work is what a service is started for, as kinds of check.
type Work struct {
	// Named are those on the command line, and Project those of the project around the working folder.
	Named, Project []string
	// OpensNoPage spares the start of a browser. One is launched all the same if a page does come.
	OpensNoPage bool
}

// fonts is a value for vernierd's --fonts. Baselines travel between machines, so they need the pinned set.
// Another project stays with the machine's fonts, on which its recorded results rest.
func (w Work) fonts() string {
	switch {
	case slices.ContainsFunc(slices.Concat(w.Named, w.Project), func(check string) bool { return api.TraitsOf(check).HasBaselines }):
		return "pinned"
	case len(w.Project) > 0:
		return "system"
	}
	return ""
}
