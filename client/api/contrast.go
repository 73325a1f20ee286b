package api

// ContrastRequest asks whether every text stands out from the pixels behind it.
type ContrastRequest struct {
	Scene
	Judging
	Exploring
	Ignoring
	Themes []Theme `json:"themes,omitempty" ratchet:"replaces" doc:"The hosts to show the page in. Default: a dark one and a light one; none for a whole page."`
	Level  string  `json:"level,omitempty" ratchet:"keep=AAA" enum:"AA,AAA" doc:"The WCAG level that sets the limits. Default: AA."`
}

// The values of ContrastRequest.Level.
const (
	LevelAA  = "AA"
	LevelAAA = "AAA"
)

// Theme is the colours that a host gives a page that has none of its own.
type Theme struct {
	Name        string `json:"name" doc:"What where.stage calls it."`
	Background  string `json:"background,omitempty" doc:"An opaque CSS colour behind the page. Default: the view's."`
	Color       string `json:"color,omitempty" doc:"The CSS colour that text inherits. Default: the browser's."`
	ColorScheme string `json:"color_scheme,omitempty" enum:"light,dark" doc:"Sets prefers-color-scheme and the root's color-scheme. Default: the view's."`
}
