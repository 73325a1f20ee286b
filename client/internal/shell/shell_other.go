//go:build !unix

// Package shell runs the commands that users write. It is not meant for users.
package shell

import (
	"context"
	"os/exec"
)

// Command runs a line in the system's shell.
func Command(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "cmd", "/C", line)
}

// Variable is an environment variable as one word of a command.
func Variable(name string) string { return `"%` + name + `%"` }
