package scene

import (
	"fmt"
	"slices"
	"strings"
)

// Exception is something that a page's script threw, and nothing caught.
type Exception struct {
	Text string
	// State ends a sentence, such as: in the state "using #save". It is empty for a page that nothing was done to.
	State string
}

// ExceptionNotes words the first few different exceptions, each with the state in which it first came.
func ExceptionNotes(thrown []Exception) (notes []string) {
	const most = 3
	told := map[string]bool{}
	for _, e := range thrown {
		if !told[e.Text] {
			told[e.Text], notes = true, append(notes, strings.TrimSpace("a script threw "+e.Text+" "+e.State))
		}
	}
	if len(notes) > most {
		return append(slices.Clip(notes[:most]), fmt.Sprintf("scripts threw %d other errors, which the smoke check lists", len(notes)-most))
	}
	return notes
}

// BrokenMedium is an image or a video that cannot be shown.
type BrokenMedium struct {
	// URL is as a failed request's.
	URL      string `json:"url"`
	Selector string `json:"selector"`
	// Fault follows the address in a sentence.
	Fault string `json:"fault"`
}
