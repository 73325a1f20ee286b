package api

// ScrollRequest asks how a long page loads, and how it behaves when scrolled to its end and back.
type ScrollRequest struct {
	Scene
	Judging
	Scroller string `json:"scroller,omitempty" ratchet:"same" doc:"A selector of the element to scroll. Default: the document, or if that fits the viewport, its largest scrolling element."`
}
