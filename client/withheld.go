package client

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// withheld has a sentence for each of the missed names whose file is on disk, and may not be sent.
func (f *form) withheld(missing []string) []string {
	var sentences []string
	for _, name := range missing {
		for _, root := range f.roots {
			if sentence := root.Withheld(name); sentence != "" {
				sentences = append(sentences, sentence)
			}
		}
	}
	return sentences
}

// tellWithheld adds to an answer, or to the problem in its place, what the service could not know.
func tellWithheld(sentences []string, answer any, err error) {
	if len(sentences) == 0 {
		return
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		problem.Detail = strings.TrimSuffix(problem.Detail, ".") + ". " + sentences[0]
		return
	}
	switch answer := answer.(type) {
	case *api.Result:
		reason := &api.Reason{Code: api.NotSent, Message: sentences[0]}
		if len(sentences) > 1 {
			reason.Message += fmt.Sprintf(" It is the first of %d such files.", len(sentences))
		}
		withdrawVerdict(answer, reason)
		answer.Notes = append(answer.Notes, sentences[1:]...)
	case *api.Look: // what it found was read from another page than the one on disk
		answer.Verdict, answer.Reason, answer.Findings = api.NoVerdict, &api.Reason{Code: api.NotSent, Message: sentences[0]}, []api.Finding{}
		answer.Summary, answer.Picture = fmt.Sprintf("NO VERDICT.\nDid not finish (%s): %.1000s", api.NotSent, sentences[0]), nil
		answer.Notes = append(answer.Notes, sentences[1:]...)
	case *api.Measurement:
		answer.Notes = append(answer.Notes, sentences...)
	case *api.Comparison:
		answer.Notes = append(answer.Notes, sentences...)
	case *Stream:
		answer.Notes = append(answer.Notes, sentences...)
	}
}

// withdrawVerdict takes back failures as well as passes: both were read from another page than the one on disk.
func withdrawVerdict(result *api.Result, reason *api.Reason) {
	result.Verdict, result.Reason = api.NoVerdict, reason
	result.Evidence, result.Screenshots = []api.Evidence{}, nil // no picture of that page may become a baseline
	for i, reading := range result.Readings {
		if reading.Verdict != api.Skipped {
			result.Readings[i] = api.Reading{Rule: reading.Rule, Verdict: api.NoVerdict, Limit: reading.Limit, Unit: reading.Unit, Reason: reason}
		}
	}
}
