package states

import (
	"errors"
	"slices"

	"github.com/vernier/vernier/client/api"
)

// missedError says that one state could not be reached, which is no reason to give up on the others.
type missedError struct{ *api.Problem }

// Missed marks an error of a step as one that only keeps its state from being reached. Others pass through.
func Missed(err error) error {
	if problem, ok := errors.AsType[*api.Problem](err); ok && slices.Contains([]api.Code{api.StepFailed, api.LoadFailed, api.Blocked}, problem.Code) {
		return &missedError{problem}
	}
	return err
}

// IsMissed says whether an error is one that Missed marked.
func IsMissed(err error) bool {
	_, is := errors.AsType[*missedError](err)
	return is
}
