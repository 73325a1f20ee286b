//go:build unix

// Package shell runs the commands that users write. It is not meant for users.
package shell

import (
	"context"
	"os/exec"
	"syscall"
)

// Command has a process group of its own, so that ending it also ends what it started, and nothing else.
func Command(ctx context.Context, line string) *exec.Cmd {
	shell := exec.CommandContext(ctx, "sh", "-c", line)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	return shell
}

// Variable is an environment variable as one word of a command.
func Variable(name string) string { return `"$` + name + `"` }
