package ledger

import (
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
}

// Request joins a check's options with the subject's source, and reads each ${NAME} from the environment.
func (s *Subject) Request(check Check) (Request, error) {
	source := object{"file": s.File}
	if s.URL != "" {
		source = object{"url": s.URL}
	}
	var secrets []secret
	var unset error
	body := variable.ReplaceAllStringFunc(string(canonical.JSON(overlaid(decodeObject(check.Options), object{"source": source}))), func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		name := written[2 : len(written)-1]
		value := os.Getenv(name)
		if value == "" {
			line := check.Line
			if strings.Contains(s.URL, written) {
				line = s.Line
			}
			unset = mistakeAt(line, "%s is not set, or empty; set it in the environment, or write $%s for the text itself", name, written)
		}
		quoted := canonical.JSON(value)
		escaped := string(quoted[1 : len(quoted)-1])
		if len(value) >= shortestSecret {
			secrets = append(secrets, newSecret(written, value))
		}
		return escaped
	})
	return Request{json.RawMessage(body), secrets}, unset
}
