package ledger

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"strings"

	"github.com/vernier/vernier/client/internal/canonical"
)

// Only capitals name a variable, which leaves JavaScript's ${x} alone. $${NAME} stands for itself.
var variable = regexp.MustCompile(`\$?\$\{([A-Z_][A-Z0-9_]*)\}`)

// Request is what the service is asked for one check of one subject.
type Request struct {
	// Body has the secrets in it: send it, and never keep it.
	Body json.RawMessage

	secrets []secret
	files   map[string]string // the digests of the files that were read into it
}

// Request joins a check's options with the subject's source. It reads each ${NAME} from the environment, and each file
// that an option stands for. Neither the name of the subject's file nor the text of a file is searched for ${NAME}.
func (s *Subject) Request(check Check) (Request, error) {
	r := Request{files: map[string]string{}}
	var mistake error
	expand := func(text string, line int) string {
		expanded, err := r.expand(text, line)
		mistake = cmp.Or(mistake, err)
		return expanded
	}
	options, _ := mapTexts("", decodeObject(check.Options), func(option, text string) any {
		if check.project == nil || !namesFile(option, text) {
			return expand(text, check.Line)
		}
		value, err := r.readOptionFile(check, option, text)
		mistake = cmp.Or(mistake, err)
		return value
	}).(object)
	source := object{"file": s.Path() + expand(strings.TrimPrefix(s.File, s.Path()), s.Line)}
	if s.URL != "" {
		source = object{"url": expand(s.URL, s.Line)}
	}
	route := s.Route
	if s.Site != "" {
		source["file"], route = s.entrance()
	}
	if route != "" {
		source["path"] = expand(route, s.Line)
	}
	r.Body = canonical.JSON(overlaid(options, object{"source": source}))
	return r, mistake
}

// expand puts each variable's value into a text from this line of the project file, and notes it as a secret.
func (r *Request) expand(text string, line int) (expanded string, unset error) {
	expanded = variable.ReplaceAllStringFunc(text, func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		name := written[2 : len(written)-1]
		value := os.Getenv(name)
		if value == "" {
			unset = mistakeAt(line, "%s is not set, or empty; set it in the environment, or write $%s for the text itself", name, written)
		}
		if len(value) >= shortestSecret {
			r.secrets = append(r.secrets, newSecret(written, value))
		}
		return value
	})
	return expanded, unset
}
