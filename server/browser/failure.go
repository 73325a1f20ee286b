package browser

import (
	"errors"
	"fmt"
	"strings"
)

// keptStderrBytes are enough for a browser's last words.
const keptStderrBytes = 2048

// launchFailure leaves err unwrapped: ErrGone would pass for a crash, and hide the browser's own words.
func launchFailure(config Config, err error, stderr string) error {
	message := fmt.Sprintf("%s did not start: %v", config.Path, err)
	stderr = strings.TrimSpace(strings.ToValidUTF8(stderr, ""))
	if stderr != "" {
		message += "\nIt said:\n" + stderr
	}
	said := strings.ToLower(stderr)
	if config.Sandbox && (strings.Contains(said, "sandbox") || strings.Contains(said, "namespace")) {
		message += "\nChromium's sandbox cannot start here. Allow unprivileged user namespaces, install chromium-sandbox, or pass --no-sandbox."
	}
	return errors.New(message)
}
