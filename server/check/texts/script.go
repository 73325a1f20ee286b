package texts

import (
	"embed"

	"github.com/vernier/vernier/client/bundle"
	"github.com/vernier/vernier/server/scene"
)

//go:embed scripts/*.js
var scriptFiles embed.FS

var script = scene.Script{
	Name: "texts",
	Source: "(() => {'use strict';\n" +
		bundle.Join(scriptFiles, "scripts", "places.js", "glyphs.js", "words.js", "find.js", "boxes.js", "settings.js", "paint.js") +
		"return textTools})()",
}
