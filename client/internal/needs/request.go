package needs

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// InRequest lists the uploads that a JSON request names, or refers to in its own HTML and CSS.
// It goes by the names of fields, so that it also serves checks newer than this package.
func InRequest(request []byte) []string {
	var tree any
	if json.Unmarshal(request, &tree) != nil {
		return nil
	}
	return inField("", tree)
}

// HasSource reports whether a JSON request says what to load.
func HasSource(request []byte) bool {
	var scene struct {
		Source struct{ HTML, URL, File string }
	}
	return json.Unmarshal(request, &scene) == nil && scene.Source.HTML+scene.Source.URL+scene.Source.File != ""
}

// ForRoute lists the names under which a build may have written the page of a JSON request's source.path.
func ForRoute(request []byte) []string {
	var scene struct {
		Source struct{ URL, File, Path string }
	}
	if json.Unmarshal(request, &scene) != nil || scene.Source.URL != "" {
		return nil
	}
	file, _, _ := strings.Cut(scene.Source.File, "?")
	if name, ok := resolve(file, "."+scene.Source.Path); ok && scene.Source.Path != "" {
		return []string{name, name + ".html"}
	}
	return nil
}

// UserKeyed reports a field whose keys the user chooses, so that a key called "file" means nothing there.
func UserKeyed(field string) bool {
	return slices.Contains([]string{"headers", "values", "regions", "limits"}, field)
}

func inField(field string, value any) []string {
	var names []string
	switch value := value.(type) {
	case map[string]any:
		if UserKeyed(field) || field == "storage_state" { // a site's stored records may have any keys
			return nil
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			names = append(names, inField(key, value[key])...)
		}
	case []any:
		for _, item := range value {
			names = append(names, inField(field, item)...)
		}
	case string:
		switch field {
		case "file", "files", "baseline":
			return []string{value}
		case "html", "css":
			for _, ref := range inMarkup(value) {
				if name, ok := resolve("", ref.address); ok {
					names = append(names, name)
				}
			}
		}
	}
	return names
}
