//go:build unix

// Package shell runs the commands that users write. It is not meant for users.
package shell

import (
	"context"
	"os"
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

// watched runs its argument beside a watcher, which ends the process group when the input ends. That happens however
// this program dies. While the watcher lives, the group's id cannot pass to another process.
const watched = `exec 3<&0
(trap '' TERM; cat <&3; kill -TERM 0; sleep 2; kill -KILL 0) >/dev/null 2>&1 &
exec sh -c "$1" 3<&-`

func jobCommand(line string) *exec.Cmd {
	shell := exec.Command("sh", "-c", watched, "sh", line)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return shell
}

func endJob(leader *os.Process, byForce bool) {
	signal := syscall.SIGTERM
	if byForce {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-leader.Pid, signal) // it fails only where nothing is left to end
}
