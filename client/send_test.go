package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// received is what one request carried: each file's text by its name.
type received map[string]string

func (r received) names() []string { return slices.Sorted(maps.Keys(r)) }

// scripted starts a stand-in for the service, which records each request and lets answer reply to it.
func scripted(t *testing.T, answer func(w http.ResponseWriter, round int)) (*client.Client, *[]received) {
	t.Helper()
	var rounds []received
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		files := received{}
		if parts, err := r.MultipartReader(); err == nil {
			for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
				_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
				if data, _ := io.ReadAll(part); params["name"] == "files" {
					files[params["filename"]] = string(data)
				}
			}
		}
		rounds = append(rounds, files)
		answer(w, len(rounds))
	}))
	t.Cleanup(server.Close)
	return client.New(server.URL), &rounds
}

func passes(w http.ResponseWriter, missing ...string) {
	result := api.Result{Verdict: api.Pass}
	for _, path := range missing {
		result.Loaded = append(result.Loaded, api.Loaded{Path: path, Missing: true})
	}
	_ = json.NewEncoder(w).Encode(result)
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestBusyServiceGetsTheFilesAgainAfterTheDelay(t *testing.T) {
	c, rounds := scripted(t, func(w http.ResponseWriter, round int) {
		if round == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		passes(w)
	})
	start := time.Now()
	result, err := c.Check(t.Context(), "contract", nil, client.Bytes("a.html", []byte("page")))
	must(t, err)
	if waited := time.Since(start); waited < time.Second || result.Verdict != api.Pass || (*rounds)[1]["a.html"] != "page" {
		t.Errorf("after %v: %+v, having sent %v", waited, result, *rounds)
	}
}

func TestWaitingEndsWithTheContext(t *testing.T) {
	c, _ := scripted(t, func(w http.ResponseWriter, _ int) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := c.Info(ctx)
	if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Code != api.Busy || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want both the deadline and a busy problem", err)
	}
}

func TestAnAnswerFromSomethingElseIsAProblem(t *testing.T) {
	for _, status := range []int{http.StatusBadGateway, http.StatusOK} {
		c, _ := scripted(t, func(w http.ResponseWriter, _ int) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "<h1>gateway</h1>")
		})
		_, err := c.Check(t.Context(), "contract", nil)
		if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Status != status || !strings.Contains(problem.Detail, "<h1>gateway") {
			t.Errorf("status %d gave %#v", status, err)
		}
	}
}

func TestARequestThatALostReplicaDroppedIsSentTwiceMore(t *testing.T) {
	for failures, served := range map[int]bool{2: true, 3: false} {
		sent := 0
		c, _ := scripted(t, func(w http.ResponseWriter, _ int) {
			sent++
			if sent <= failures {
				w.WriteHeader(http.StatusBadGateway)
			}
			_, _ = io.WriteString(w, `{"verdict": "pass"}`)
		})
		if _, err := c.Check(t.Context(), "contract", nil); (err == nil) != served || sent != 3 {
			t.Errorf("with %d failures it was sent %d times and gave %v", failures, sent, err)
		}
	}
}

func TestARequestThatMeetsAnUnavailableReplicaIsSentTwiceMore(t *testing.T) {
	sent := 0
	c, _ := scripted(t, func(w http.ResponseWriter, _ int) {
		sent++
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(http.StatusServiceUnavailable)
		_, _ = io.WriteString(w, `{"code": "unavailable", "detail": "no room"}`)
	})
	_, err := c.Check(t.Context(), "contract", nil)
	if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Code != api.Unavailable || sent != 3 {
		t.Errorf("it was sent %d times and gave %v", sent, err)
	}
}

func TestAFileCutShortFailsToRead(t *testing.T) {
	c, _ := scripted(t, func(w http.ResponseWriter, _ int) {
		w.Header().Set("Content-Length", "100")
		w.Header().Set(api.NotesHeader, "one%2C+two,three")
		_, _ = io.WriteString(w, "half")
	})
	stream, err := c.Render(t.Context(), api.RenderRequest{})
	must(t, err)
	defer func() { _ = stream.Close() }()
	if _, err := io.ReadAll(stream); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("reading gave %v", err)
	}
	if want := []string{"one, two", "three"}; !slices.Equal(stream.Notes, want) {
		t.Errorf("notes are %q, want %q", stream.Notes, want)
	}
}
