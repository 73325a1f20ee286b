package ledger

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/vernier/vernier/client/internal/devserver"
)

// devServer is what a serve: key says.
type devServer struct {
	command, url string
	timeout      time.Duration
	reuse        bool // whether a server that answers already is taken for this one
	line         int
}

func readDevServer(serve field) (*devServer, error) {
	const example = "{command: npm run dev, url: http://localhost:5173/}"
	server := &devServer{timeout: time.Minute, line: serve.line}
	fields, err := serve.fields(example, "command", "url", "timeout_ms", "reuse")
	if err != nil {
		return nil, err
	}
	for _, f := range fields {
		switch f.key {
		case "command":
			server.command, err = f.text()
		case "url":
			server.url, err = f.text()
		case "reuse":
			server.reuse, err = f.boolean()
		case "timeout_ms":
			server.timeout, err = f.milliseconds()
		}
		if err != nil {
			return nil, err
		}
	}
	if server.command == "" || !isAddress(server.url) {
		return nil, mistakeAt(serve.line, "serve needs a command, and the url at which it answers, with http:// or https://, as in %s", example)
	}
	return server, nil
}

// origin goes by the text, in which a ${NAME} may stand for any part.
var origin = regexp.MustCompile(`^(https?://)?[^/?#]*`)

// serverOf gives the server at the top of the project file if an address is one of its, and else nil.
func (p *Project) serverOf(address string) *devServer {
	if p.server != nil && origin.FindString(address) == origin.FindString(p.server.url) {
		return p.server
	}
	return nil
}

// devServers are those that one gate has started.
type devServers struct {
	dir     string
	say     func(string)
	running map[[2]string]*devserver.Server // by command and url; nil for one that was running already
}

func (s *devServer) key() [2]string { return [2]string{s.command, s.url} }

// serves reports whether the subject can be loaded without starting anything.
func (d *devServers) serves(subject *Subject) bool {
	if subject.server == nil {
		return true
	}
	_, running := d.running[subject.server.key()]
	return running
}

// start returns once the subject's server, if it has one, answers.
func (d *devServers) start(ctx context.Context, subject *Subject) error {
	if d.serves(subject) {
		return nil
	}
	wanted, secrets := subject.server, Request{}
	address, err := secrets.expand(wanted.url, wanted.line)
	if err != nil {
		return err
	}
	if devserver.Listens(ctx, address) {
		if !wanted.reuse {
			// Its results would be recorded as those of this project's files.
			return mistakeAt(wanted.line, "something answers at %s already, and may be another application; stop it, or add reuse: true to serve", wanted.url)
		}
		d.running[wanted.key()] = nil
		return nil
	}
	d.say(fmt.Sprintf("Starting %s, for %s.", wanted.command, wanted.url))
	server, err := devserver.Start(ctx, devserver.Config{Dir: d.dir, Command: wanted.command, URL: address, Timeout: wanted.timeout, Conceal: secrets.Conceal})
	if err == nil {
		d.running[wanted.key()] = server
	}
	return err
}

// death is nil unless a server that was started for the subject has stopped by itself.
func (d *devServers) death(ctx context.Context, subject *Subject) error {
	if subject.server == nil || d.running[subject.server.key()] == nil {
		return nil
	}
	return d.running[subject.server.key()].Death(ctx)
}

func (d *devServers) stop() {
	for _, server := range d.running {
		if server != nil {
			server.Stop()
		}
	}
}
