package deploy_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// These are the faults that both the quick tests and the soak make. Those that ask a question give nil for its known answer.

// wantProblem gives nil for a problem that has this code and says this.
func wantProblem(err error, code api.Code, says string) error {
	problem, _ := errors.AsType[*api.Problem](err)
	switch {
	case err == nil:
		return wrongf("what should end in %s was answered", code)
	case problem != nil && problem.Code == code && strings.Contains(problem.Detail, says):
		return nil
	}
	return err
}

// problemIn gives nil for a 200.
func problemIn(answer *http.Response, err error) error {
	if err != nil {
		return err
	}
	defer func() { _ = answer.Body.Close() }()
	if answer.StatusCode == http.StatusOK {
		return nil
	}
	problem := new(api.Problem)
	if err := json.NewDecoder(answer.Body).Decode(problem); err != nil {
		return err
	}
	return problem
}

func (s *service) readiness() error { return problemIn(http.Get(s.url + "/readyz")) }

var manySteps = sync.OnceValue(func() string {
	return `{"source":{"html":"a"},"steps":[` + strings.Repeat("{},", 1_300_000) + `{}]}`
})

func (s *service) askManySteps(ctx context.Context) error {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/v1/render", strings.NewReader(manySteps()))
	request.Header.Set("Authorization", "Bearer "+token)
	return wantProblem(problemIn(http.DefaultClient.Do(request)), api.Invalid, `200000 JSON values, a limit that it passes in "steps"`)
}

func measuring(regions, times int) api.MeasureRequest {
	request := api.MeasureRequest{Scene: sceneOf("a"), Regions: map[string]api.Region{}}
	for n := range regions {
		request.Regions[strconv.Itoa(n)] = api.Region{Selector: "body"}
	}
	for n := range times {
		request.TimesMS = append(request.TimesMS, float64(n))
	}
	return request
}

func (s *service) askManyReadings(ctx context.Context) error {
	_, err := s.client.Measure(ctx, measuring(1000, 1000))
	return wantProblem(err, api.Invalid, "1000000 readings; the limit is 250000")
}

func (s *service) askHugeValue(ctx context.Context) error {
	_, err := s.client.Measure(ctx, api.MeasureRequest{Scene: sceneOf("a"), Values: map[string]string{"huge": `"x".repeat(40e6)`}})
	return wantProblem(err, api.Invalid, "--max-value-bytes")
}

// askSavingPage has a page measured that saves a file of 4 MiB at each of its clicks, and still does as its job ends.
func (s *service) askSavingPage(ctx context.Context, shape square) error {
	scene := sceneOf(shape.html() + `<script>const href = URL.createObjectURL(new Blob([new Uint8Array(4 << 20)]))
		const save = () => { for (let i = 0; i < 10; i++) Object.assign(document.createElement("a"), {href, download: "a.bin"}).click() }</script>`)
	got, err := s.client.Measure(ctx, api.MeasureRequest{Scene: scene, Values: map[string]string{"saved": "save()"}})
	return shape.judgeInk(got, err)
}

// upload sends a film in pieces with a pause after each, the first of which is larger. It is not a film that can be read.
func (s *service) upload(ctx context.Context, pieces, pieceBytes int, pause time.Duration) error {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", s.address())
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	start, end := "--b\r\nContent-Disposition: form-data; name=files; filename=a.mp4\r\n\r\n"+strings.Repeat("x", 256<<10), "\r\n--b--\r\n"
	go func() {
		_, err := fmt.Fprintf(connection, "POST /v1/media/probe HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"+
			"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: %d\r\n\r\n%s", token, len(start)+pieces*pieceBytes+len(end), start)
		for n := 0; n < pieces && err == nil; n++ {
			time.Sleep(pause)
			_, err = connection.Write(make([]byte, pieceBytes))
		}
		_, _ = io.WriteString(connection, end)
	}()
	return problemIn(http.ReadResponse(bufio.NewReader(connection), nil))
}

// trickle is never silent for long, and would go on for ten minutes.
func (s *service) trickle(ctx context.Context) error {
	return wantProblem(s.upload(ctx, 6000, 1, 100*time.Millisecond), api.Malformed, "--min-upload-rate")
}

// limit sets one of the service's own limits, and gives the means to set it back.
func (s *service) limit(resource int, to uint64) (lift func() error, err error) {
	var before unix.Rlimit
	if err := unix.Prlimit(s.process.Pid, resource, nil, &before); err != nil {
		return nil, err
	}
	lift = func() error { return unix.Prlimit(s.process.Pid, resource, &before, nil) }
	return lift, unix.Prlimit(s.process.Pid, resource, &unix.Rlimit{Cur: to, Max: before.Max}, nil)
}

// crowd opens connections that say nothing.
func (s *service) crowd(count int) (leave func(), err error) {
	var idle []net.Conn
	leave = func() {
		for _, connection := range idle {
			_ = connection.Close()
		}
	}
	for range count {
		connection, err := net.Dial("tcp", s.address())
		if err != nil {
			leave()
			return nil, err
		}
		idle = append(idle, connection)
	}
	return leave, nil
}

func (s *service) killWorkers() (killed int) {
	for pid, command := range s.processes() {
		if strings.HasPrefix(command, "vernier-media-worker") && syscall.Kill(pid, syscall.SIGKILL) == nil {
			killed++
		}
	}
	return killed
}

func (s square) film(ctx context.Context, service *client.Client, frames int) ([]byte, error) {
	stream, err := service.Render(ctx, api.RenderRequest{Scene: sceneOf(s.html()), Format: "mp4", FPS: 20, DurationMS: float64(50 * frames)})
	if err != nil {
		return nil, err
	}
	film, err := io.ReadAll(stream)
	return film, errors.Join(err, stream.Close())
}
