package api

// IsolationRequest asks whether a page looks the same whatever CSS its host has.
type IsolationRequest struct {
	Scene
	Judging
	Exploring
	Hosts []Host `json:"hosts,omitempty" ratchet:"longer" doc:"More stylesheets to try, each as a rule of its name."`
}

// Host is a stylesheet that may stand ahead of a page's own.
type Host struct {
	Name string `json:"name" doc:"What where.stage calls it."`
	CSS  string `json:"css" doc:"The stylesheet that the page is put under."`
}
