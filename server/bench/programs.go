package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/vernier/vernier/client"
)

// program is a child that speaks in lines, and ends when its stdin does.
type program struct {
	command *exec.Cmd
	stdin   io.WriteCloser
	lines   *bufio.Scanner
}

func start(command *exec.Cmd) (*program, error) {
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &program{command, stdin, bufio.NewScanner(stdout)}, command.Start()
}

func (p *program) stop() {
	_ = p.stdin.Close()
	_ = p.command.Wait()
}

// service is a vernierd with its default settings, whose pages can reach only the loopback.
type service struct {
	*program
	*client.Client
}

func startService(path string) (*service, error) {
	started, err := start(exec.Command(path, "--listen", "127.0.0.1:0", "--offline", "--allow", "127.0.0.1", "--exit-with-stdin"))
	if err != nil {
		return nil, err
	}
	started.lines.Scan()
	url, listens := strings.CutPrefix(started.lines.Text(), "vernierd listening on ")
	if !listens {
		started.stop()
		return nil, fmt.Errorf("%s did not start; run it by hand to see why", path)
	}
	return &service{started, client.New(url)}, nil
}

// peerJob is a line of peers/peer.mjs's input.
type peerJob struct {
	Work     string `json:"work"`
	Scene    string `json:"scene"`
	Scripted bool   `json:"scripted"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	Frames   int    `json:"frames"`
	Out      string `json:"out"`
}

func startPeer(script, kind, chromium string) (*program, error) {
	command := exec.Command("node", script, kind, chromium)
	command.Stderr = os.Stderr
	return start(command)
}

func (p *program) do(job peerJob) error {
	if err := json.NewEncoder(p.stdin).Encode(job); err != nil {
		return err
	}
	if p.lines.Scan(); p.lines.Text() != "done" {
		return fmt.Errorf("%s failed: %s", p.command.Args[2], p.lines.Text())
	}
	return nil
}
