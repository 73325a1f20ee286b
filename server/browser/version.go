package browser

import (
	"context"
	"os/exec"
	"regexp"
	"time"
)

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
