package client

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// Stream is a file on its way from the service. Reading fails if it arrives cut short.
type Stream struct {
	io.ReadCloser
	// MediaType is the file's Content-Type.
	MediaType string
	// Size is in bytes, or -1 where the service did not say.
	Size int64
	// Notes holds what the service remarked on while it made the file.
	Notes []string
	// Uploaded lists the paths of the files that went with the request.
	Uploaded []string
	// Missing lists the paths that the page asked for and did not get.
	Missing []string
}

func readStream(response *http.Response) (*Stream, []string, error) {
	stream := &Stream{
		ReadCloser: response.Body,
		MediaType:  response.Header.Get("Content-Type"),
		Size:       response.ContentLength,
		Notes:      headerList(response.Header, api.NotesHeader),
		Missing:    headerList(response.Header, api.MissingHeader),
	}
	return stream, slices.Concat(stream.Missing, headerList(response.Header, api.RoutesHeader)), nil
}

func headerList(header http.Header, name string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.Join(header.Values(name), ","), ",") {
		if text, err := url.QueryUnescape(strings.TrimSpace(item)); err == nil && text != "" {
			items = append(items, text)
		}
	}
	return items
}

func readJSON[T any](response *http.Response) (*T, []string, error) {
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the service's answer: %w", err)
	}
	answer := new(T)
	var job struct{ Loaded []api.Loaded }
	for _, target := range []any{answer, &job} {
		if err := json.Unmarshal(data, target); err != nil {
			return nil, nil, foreignProblem(response, data)
		}
	}
	var missing []string
	for _, file := range job.Loaded {
		if file.Missing || file.Route {
			missing = append(missing, file.Path)
		}
	}
	return answer, missing, nil
}

func readProblem(response *http.Response) *api.Problem {
	defer func() { _ = response.Body.Close() }()
	// A body that breaks off still leaves a status to report.
	data, _ := io.ReadAll(io.LimitReader(response.Body, 4<<20))
	var problem api.Problem
	if json.Unmarshal(data, &problem) != nil || problem.Code == "" || problem.Detail == "" {
		return foreignProblem(response, data)
	}
	problem.Status = response.StatusCode
	return &problem
}

var codeOfStatus = map[int]api.Code{
	http.StatusBadRequest:            api.Malformed,
	http.StatusUnauthorized:          api.Unauthorized,
	http.StatusNotFound:              api.NotFound,
	http.StatusRequestEntityTooLarge: api.TooLarge,
	http.StatusTooManyRequests:       api.Busy,
	http.StatusGatewayTimeout:        api.Timeout,
}

// foreignProblem describes an answer that Vernier did not write, such as a proxy's error page.
func foreignProblem(response *http.Response, body []byte) *api.Problem {
	code, known := codeOfStatus[response.StatusCode]
	if !known {
		code = api.Internal
	}
	problem := api.Problemf(code, "The answer (%s) is not Vernier's; check the address and any proxy on the way. It begins %.200q.",
		response.Status, body)
	problem.Title, problem.Status = http.StatusText(response.StatusCode), response.StatusCode
	return problem
}
