// Package devserver runs a project's development server for as long as a gate needs it. It is not meant for users.
package devserver

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/vernier/vernier/client/internal/shell"
	"github.com/vernier/vernier/client/tail"
)

const (
	keptOutputBytes = 4 << 10
	pollInterval    = 50 * time.Millisecond
	// briefWait is for what should come at once: a refusal where nothing listens, or the end of a command whose server has died.
	briefWait = 2 * time.Second
)

// Config says what to start, and how to tell that it is ready.
type Config struct {
	Dir, Command, URL string
	Timeout           time.Duration
	// Conceal takes the secrets out of a message.
	Conceal func(string) string
}

// Server is a command that answers at its URL.
type Server struct {
	config Config
	job    *shell.Job
	output *tail.Writer
}

// Start runs the command and waits until the URL answers with a status below 500. After an error nothing is left running.
func Start(ctx context.Context, config Config) (*Server, error) {
	s := &Server{config: config, output: tail.New(keptOutputBytes)}
	var err error
	// BROWSER=none keeps a server from opening a window.
	s.job, err = shell.Start(config.Command, config.Dir, append(os.Environ(), "BROWSER=none"), s.output)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", config.Command, err)
	}
	if err := s.awaitAnswer(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Server) awaitAnswer(parent context.Context) error {
	ctx, cancel := context.WithTimeout(parent, s.config.Timeout)
	defer cancel()
	last := "did not answer"
	for {
		status := statusAt(ctx, s.config.URL)
		if status >= http.StatusInternalServerError {
			last = fmt.Sprintf("answered only with status %d", status)
		} else if status != 0 {
			return nil
		}
		select {
		case <-s.job.Ended():
			return s.failure("%s ended (%s) before %s answered; give a command that goes on running", s.config.Command, s.job.Outcome(), s.config.URL)
		case <-ctx.Done():
			if parent.Err() != nil {
				return parent.Err()
			}
			return s.failure("%s is running, but %s %s within %v; correct serve's url, or raise its timeout_ms", s.config.Command, s.config.URL, last, s.config.Timeout)
		case <-time.After(pollInterval):
		}
	}
}

// Death is nil while the server listens. The address tells sooner than the process, since npm outlives what it runs.
func (s *Server) Death(ctx context.Context) error {
	if Listens(context.WithoutCancel(ctx), s.config.URL) {
		return nil
	}
	const remedy = "while its pages were being checked; the next gate goes on from here"
	select {
	case <-s.job.Ended():
		return s.failure("%s ended (%s) %s", s.config.Command, s.job.Outcome(), remedy)
	case <-time.After(briefWait):
		return s.failure("%s stopped answering at %s %s", s.config.Command, s.config.URL, remedy)
	}
}

// Stop ends the command and all that it started.
func (s *Server) Stop() { s.job.Stop() }

var terminalCodes = regexp.MustCompile(`\x1b(\[[0-9;?]*[A-Za-z]|c)|\r`)

func (s *Server) failure(format string, args ...any) error {
	said := ". It printed nothing."
	if output := strings.TrimSpace(terminalCodes.ReplaceAllString(strings.ToValidUTF8(s.output.String(), ""), "")); output != "" {
		said = ". It printed:\n  " + strings.ReplaceAll(output, "\n", "\n  ")
	}
	return errors.New(s.config.Conceal(fmt.Sprintf(format, args...) + said))
}

// Listens reports whether some server answers at the URL, with any status, or is too busy to.
func Listens(ctx context.Context, url string) bool {
	ctx, cancel := context.WithTimeout(ctx, briefWait)
	defer cancel()
	return statusAt(ctx, url) != 0 || errors.Is(ctx.Err(), context.DeadlineExceeded)
}

// probe follows no redirect and uses no proxy. It takes a development server's own certificate, as it reads only the status.
var probe = &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}

// statusAt is 0 where nothing answers.
func statusAt(ctx context.Context, url string) int {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0
	}
	request.Header.Set("Accept", "text/html")
	response, err := probe.RoundTrip(request)
	if err != nil {
		return 0
	}
	_ = response.Body.Close()
	return response.StatusCode
}
