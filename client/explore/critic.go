package explore

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/vernier/vernier/client/internal/shell"
	"github.com/vernier/vernier/client/ledger"
)

const (
	criticTimeoutMS = 120_000
	mostAnswerBytes = 1 << 20
)

// Critic is the user's command that reviews a contact sheet.
type Critic struct {
	Command   commandLine `json:"command"`
	Model     string      `json:"model"` // whose review it is, unless the answer says
	Kind      string      `json:"kind"`
	TimeoutMS int         `json:"timeout_ms"`
}

// commandLine is for a shell. In the project file it may also be a list of words.
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var words []string
	if json.Unmarshal(data, &words) == nil {
		*c = commandLine(strings.TrimPrefix(ledger.Command(words...), "vernier"))
		return nil
	}
	return json.Unmarshal(data, (*string)(c))
}

// UnmarshalJSON takes the command alone, or an object.
func (c *Critic) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, &c.Command)
	}
	type fields Critic
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*fields)(c))
}

var sheetPlaceholder = regexp.MustCompile(`["']?\$?\{\{?sheet\}\}?["']?`)

// ask runs the critic in the project's folder. The sheet's path and the id reach the shell as variables, never as text.
func (c *Critic) ask(parent context.Context, dir, id, sheet string) (ledger.Review, error) {
	timeout := time.Duration(cmp.Or(c.TimeoutMS, criticTimeoutMS)) * time.Millisecond
	ctx, cancel := context.WithTimeout(parent, timeout)
	defer cancel()
	line := sheetPlaceholder.ReplaceAllLiteralString(strings.TrimSpace(string(c.Command)), shell.Variable("VERNIER_SHEET"))
	if !strings.Contains(line, "VERNIER_SHEET") {
		line += " " + shell.Variable("VERNIER_SHEET")
	}
	picture, err := os.Open(sheet)
	if err != nil {
		return ledger.Review{}, err
	}
	defer func() { _ = picture.Close() }()
	var answer, complaint cappedBuffer
	command := shell.Command(ctx, line)
	command.Dir, command.Env = dir, append(os.Environ(), "VERNIER_SHEET="+sheet, "VERNIER_SUBJECT="+id)
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = picture, &answer, &complaint, time.Second
	if err := command.Run(); ctx.Err() != nil {
		return ledger.Review{}, fmt.Errorf("it gave no answer within %v", timeout)
	} else if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return ledger.Review{}, fmt.Errorf("it failed (%w) and said %.200q", err, bytes.TrimSpace(complaint))
	}
	review, err := parseAnswer(string(answer))
	review.By, review.Kind, review.Model = cmp.Or(review.By, c.Model, c.program()), cmp.Or(c.Kind, "visual"), true
	return review, err
}

// program is the name of the script or program that the command runs, and so none of its arguments or secrets.
func (c *Critic) program() string {
	for word := range strings.FieldsSeq(string(c.Command)) {
		name := filepath.Base(strings.Trim(word, `"'`))
		if !strings.Contains(word, "=") && !interpreter.MatchString(name) {
			return name
		}
	}
	return "critic"
}

var (
	interpreter = regexp.MustCompile(`^(-.*|env|(ba|z)?sh|python[\d.]*|node|ruby|perl)$`)
	plainAnswer = regexp.MustCompile(`(?is)^(accept|object)\s*(?::|\n| - )\s*(.+)`)
	codeFence   = regexp.MustCompile("^```(json)?")
)

// parseAnswer takes {"verdict", "reason", "model"}, or "accept: why" or "object: why".
func parseAnswer(text string) (ledger.Review, error) {
	var answer struct{ Verdict, Reason, Model string }
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if plain := plainAnswer.FindStringSubmatch(text); plain != nil {
		answer.Verdict, answer.Reason = plain[1], plain[2]
	} else if json.NewDecoder(strings.NewReader(codeFence.ReplaceAllString(text, ""))).Decode(&answer) != nil {
		answer.Verdict = ""
	}
	review := ledger.Review{Verdict: strings.ToLower(answer.Verdict), Reason: fmt.Sprintf("%.2000s", strings.TrimSpace(answer.Reason)), By: answer.Model}
	if review.Verdict != ledger.Accept && review.Verdict != ledger.Object || review.Reason == "" {
		return review, fmt.Errorf(`it answered %.200q, and not {"verdict": "accept" or "object", "reason": "…"}`, text)
	}
	return review, nil
}

// cappedBuffer keeps the beginning of what is written to it.
type cappedBuffer []byte

func (h *cappedBuffer) Write(data []byte) (int, error) {
	*h = append(*h, data[:min(len(data), mostAnswerBytes-len(*h))]...)
	return len(data), nil
}
