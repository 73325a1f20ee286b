package checklist

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/vernier/vernier/client/internal/shell"
	"github.com/vernier/vernier/client/tail"
)

// Outcome is what became of an item. It has exactly one.
type Outcome string

// The outcomes.
const (
	Proven       Outcome = "proven"
	Conflict     Outcome = "conflict"      // ticked, and a proof fails
	Open         Outcome = "open"          // not ticked, and a proof fails
	NotEvaluated Outcome = "not_evaluated" // it names no proof, or one could not tell
)

// Finding is an item with its outcome.
type Finding struct {
	Item
	Outcome Outcome `json:"outcome"`
	Why     string  `json:"why,omitempty"`
	Output  string  `json:"output,omitempty"` // the end of what a proof that did not succeed printed
}

// Prover runs proofs in the working folder.
type Prover struct {
	Timeout time.Duration // for each command
	Env     []string      // nil for this process's
}

// Prove runs an item's proofs. One that fails outweighs one that could not tell.
func (p Prover) Prove(ctx context.Context, item Item) Finding {
	found := Finding{Item: item, Outcome: Proven}
	if len(item.Proofs) == 0 {
		found.Outcome, found.Why = NotEvaluated, "it names no proof; add one as Proof: `command`"
	}
	for _, command := range item.Proofs {
		output, answered, err := p.run(ctx, command)
		if err == nil {
			continue
		}
		found.Outcome, found.Why, found.Output = NotEvaluated, fmt.Sprintf("%s: %v", command, err), output
		if answered {
			found.Outcome = Open
			if item.Ticked {
				found.Outcome = Conflict
			}
			break
		}
	}
	return found
}

var runsVernier = regexp.MustCompile(`(^|[\s/;&|])vernier\s`)

// run also says whether an error is the command's own answer.
func (p Prover) run(parent context.Context, command string) (output string, answered bool, err error) {
	ctx, cancel := context.WithTimeout(parent, p.Timeout)
	defer cancel()
	const keptBytes = 1000
	end := tail.New(keptBytes)
	process := shell.Command(ctx, command)
	process.Env, process.Stdout, process.Stderr, process.WaitDelay = p.Env, end, end, time.Second
	err = process.Run()
	output = strings.TrimSpace(strings.ToValidUTF8(end.String(), ""))
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output, true, nil
	case parent.Err() != nil:
		return output, false, errors.New("interrupted")
	case ctx.Err() != nil:
		return output, false, fmt.Errorf("no answer within %v", p.Timeout)
	case !exited:
		return output, false, err
	}
	// A shell says 126 or 127 of a command that it cannot run; vernier says 3 or 4 where it could not tell.
	code := exit.ExitCode()
	return output, code > 0 && code != 126 && code != 127 && (code != 3 && code != 4 || !runsVernier.MatchString(command)), err
}
