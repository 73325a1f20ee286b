// Package exit turns a command's errors into exit codes, and into words that name the remedy. It is not meant for users.
package exit

import (
	"errors"
	"fmt"
	"net"
	"net/url"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/ledger"
)

// Code is the error of a command that has already said all there is to say.
type Code int

// The exit codes.
const (
	Holds Code = iota
	Failed
	Usage
	Unproven
	CouldNotRun
)

func (c Code) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// OfVerdict is the code of a command that judged one thing.
func OfVerdict(verdict api.Verdict) Code {
	switch verdict {
	case api.Fail:
		return Failed
	case api.NoVerdict:
		return Unproven
	}
	return Holds
}

// usageError is a mistake in the command line, or in a file of options.
type usageError struct{ error }

// Usagef describes a mistake in the command line.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// AsUsage marks err as a mistake in the command line.
func AsUsage(err error) error { return usageError{err} }

// ErrInterrupted is why work was dropped after Ctrl-C.
var ErrInterrupted = errors.New("interrupted")

// HaltedError is given to each job that was dropped because its whole batch stopped. The batch says why, once.
type HaltedError struct{ Cause error }

func (e HaltedError) Error() string { return e.Cause.Error() }
func (e HaltedError) Unwrap() error { return e.Cause }

// CodeOf counts options that the service finds invalid as bad usage, like those that this program does.
func CodeOf(err error) Code {
	if _, ok := errors.AsType[usageError](err); ok || errors.Is(err, output.ErrIsInput) {
		return Usage
	}
	if _, ok := errors.AsType[*ledger.Mistake](err); ok || errors.Is(err, ledger.ErrNoProject) {
		return Usage
	}
	if _, ok := errors.AsType[*ledger.LooserError](err); ok {
		return Failed
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Code == api.Invalid {
		return Usage
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Code == api.PageFaulty {
		return Failed
	}
	return CouldNotRun
}

// Explain adds the remedy that this program knows of.
func Explain(err error) string {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		text := fmt.Sprintf("%s: %s", problem.Code, problem.Detail)
		if problem.Code == api.Unauthorized {
			text += " Give --token or set VERNIER_TOKEN."
		}
		if len(problem.Missing) > 0 {
			text += fmt.Sprintf(" Not among the files sent from the root: %q.", problem.Missing)
		}
		return text
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if Unreachable(err) {
			return fmt.Sprintf("no service answers (%v); start vernierd, or check --server and VERNIER_SERVER", failure.Err)
		}
		return fmt.Sprintf("the request broke off: %v", failure.Err)
	}
	return err.Error()
}

// Unreachable says that no connection to the service could be made.
func Unreachable(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}
