package server_test

import (
	"encoding/json"
	"html"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

func TestEveryFieldIsDescribed(t *testing.T) {
	type schema struct {
		Description string
		OneOf       []schema
		Properties  map[string]schema
	}
	document := decoded[struct {
		Components struct{ Schemas map[string]schema }
	}](t, get(t, servertest.URL(t)+"/openapi.json"), 200)
	fields := 0
	for name, whole := range document.Components.Schemas {
		for _, form := range append(whole.OneOf, whole) {
			for field, about := range form.Properties {
				if fields++; about.Description == "" {
					t.Errorf("%s.%s has no doc tag", name, field)
				}
			}
		}
	}
	if fields < 500 {
		t.Errorf("only %d fields were seen", fields)
	}
}

const (
	styledPage  = `<link rel=stylesheet href=css/site.css><div></div>`
	centredRule = `div { position: fixed; inset: 0; margin: auto; width: 50vmin; height: 50vmin; background: teal }`
)

func TestTheDocsExamplePassesASoundPage(t *testing.T) {
	base := servertest.Start(t, func(c *server.Config) { c.Token = "a-long-enough-secret" })
	request := newRequest(t.Context(), http.MethodGet, base+"/docs", "", nil)
	request.Header.Set("Authorization", "Bearer a-long-enough-secret")
	example := regexp.MustCompile(`(?s)<pre id="curl">(.*?)</pre>`).FindSubmatch(send(request).body)[1]
	shell := exec.CommandContext(t.Context(), "sh", "-c", html.UnescapeString(string(example)))
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "VERNIER_TOKEN=a-long-enough-secret")
	for name, text := range (files{"index.html": styledPage, "css/site.css": centredRule}) {
		path := filepath.Join(shell.Dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	var result api.Result
	if printed, err := shell.Output(); err != nil || json.Unmarshal(printed, &result) != nil || result.Verdict != api.Pass || len(result.Notes) > 0 {
		t.Errorf("%s gave %v and %s", example, err, printed)
	}
}

func TestAMissedFileIsNotedOrEndsTheJobEarly(t *testing.T) {
	address, flattened := servertest.URL(t)+"/v1/checks/contract", files{"index.html": styledPage, "site.css": centredRule}
	if notes := decoded[api.Result](t, post(t, address, "{}", flattened), 200).Notes; !strings.Contains(strings.Join(notes,
		" "), "went without them: css/site.css") {
		t.Errorf("the notes are %q", notes)
	}
	request := form(t.Context(), address, "{}", flattened)
	request.Header.Set(api.HasMoreHeader, "true")
	if problem := wantProblem(t, send(request), 422, api.FilesMissing, "not sent"); len(problem.Missing) != 1 || problem.Missing[0] != "css/site.css" {
		t.Errorf("it missed %q", problem.Missing)
	}
}
