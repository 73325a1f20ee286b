package browser

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// leastMajor is the first Chromium with all that the page scripts call. The newest of that is Element.currentCSSZoom.
const leastMajor = 128

// checkVersion passes a version that cannot be read, which is that of a program that does not run.
func checkVersion(path, version string) error {
	first, _, _ := strings.Cut(version, ".")
	if major, unread := strconv.Atoi(first); unread == nil && major < leastMajor {
		return fmt.Errorf("%s is Chromium %s, and Vernier needs %d or later; update it, or name another with --chromium", path, version, leastMajor)
	}
	return nil
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+){3}`)

// installedVersion asks the program for its version, which starts no browser. It is empty for a program that does not run.
func installedVersion(ctx context.Context, path string) string {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, path, "--version")
	command.Env, command.WaitDelay = inheritedEnvironment(), time.Second
	said, _ := command.Output() // the first page to need a browser is told why there is none
	return versionNumber.FindString(string(said))
}
