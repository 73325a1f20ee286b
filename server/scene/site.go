package scene

import (
	"strings"

	"github.com/vernier/vernier/client/api"
)

// IsWholePage tells a page that visitors open from a scene that a host embeds. A site's folder ends in a slash.
func IsWholePage(s api.Scene) bool {
	source := s.Source
	file, _ := CutQuery(source.File)
	return source.URL != "" || source.Path != "" || source.SPA || strings.HasSuffix(file, "/") || s.View.Device != ""
}

// CutQuery parts an address from its ?query and #fragment.
func CutQuery(address string) (bare, query string) {
	if cut := strings.IndexAny(address, "?#"); cut >= 0 {
		return address[:cut], address[cut:]
	}
	return address, ""
}
