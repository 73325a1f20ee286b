package api

// LookRequest asks whether anything is wrong with a whole page, as a visitor gets it. It needs no options.
type LookRequest struct {
	Scene
	UseControls *bool `json:"use_controls,omitempty" doc:"Also uses the buttons and fields, to see whether they throw. Default: true, but false for a URL, where a click can change data."`
	NoPicture   bool  `json:"no_picture,omitempty" doc:"Leaves the picture out of the answer."`
}

// Look is what one look at a page found.
type Look struct {
	Verdict     Verdict   `json:"verdict" enum:"pass,fail,no_verdict" doc:"fail if there is a finding; else no_verdict if the look did not finish."`
	Reason      *Reason   `json:"reason,omitempty" doc:"Why it did not finish."`
	Summary     string    `json:"summary" doc:"All of this in under 2 kB of text, with a line for each finding."`
	Findings    []Finding `json:"findings" doc:"The worst first, with those that are alike folded into one."`
	NotExamined []string  `json:"not_examined" doc:"What a pass says nothing about."`
	Picture     *Evidence `json:"picture,omitempty" doc:"The page's screens with the findings numbered on them, over a strip of moments if it moves."`
	Viewport    *Viewport `json:"viewport,omitempty" doc:"In which the page was judged."`
	Loaded      []Loaded  `json:"loaded" doc:"The files and URLs that the page read or looked for."`
	Notes       []string  `json:"notes" doc:"What else bears on the answer."`
	ElapsedMS   int64     `json:"elapsed_ms" doc:"How long the work took, not counting the queue."`
}

// Finding is one thing that is wrong, or several that are alike.
type Finding struct {
	Number   int      `json:"number" doc:"As drawn on the picture, from 1."`
	Rule     string   `json:"rule" doc:"CHECK/RULE, such as contrast/text, whose manual says more."`
	Selector string   `json:"selector,omitempty" doc:"The element, if it is about one."`
	Message  string   `json:"message" doc:"What is wrong."`
	Measured *float64 `json:"measured,omitempty" doc:"The rule's number, where it has one for each element."`
	Count    int      `json:"count" doc:"How many are folded into it, itself included."`
	Others   []string `json:"others,omitempty" doc:"The selectors, or else the messages, of up to 10 of the rest."`
}
