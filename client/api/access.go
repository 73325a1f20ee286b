package api

// AccessRequest asks whether a page holds still when asked to, and whether its controls can be named, reached and clicked.
type AccessRequest struct {
	Scene
	Judging
	Exploring
	Ignoring
}
