// Package shell runs the commands that users write. It is not meant for users.
package shell

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Command runs a line in the system's shell.
func Command(ctx context.Context, line string) *exec.Cmd {
	shell := exec.CommandContext(ctx, "cmd")
	shell.SysProcAttr = &syscall.SysProcAttr{CmdLine: CmdLine(line)}
	return shell
}

// Variable is an environment variable as one word of a command.
func Variable(name string) string { return `"%` + name + `%"` }

func jobCommand(line string) *exec.Cmd { return Command(context.Background(), line) }

// endJob does all at the first call: a console program here cannot be asked to end, and afterwards its id may be another's.
func endJob(leader *os.Process, byForce bool) {
	if byForce {
		_ = leader.Kill()
		return
	}
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run() // it fails where nothing is left to end
}
