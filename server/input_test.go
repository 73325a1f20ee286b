package server_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/servertest"
)

func blankPNG(t *testing.T, width, height int) string {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}

func TestInvalidRequestNamesTheFieldAndTheRemedy(t *testing.T) {
	page, picture := files{"a.html": square}, files{"a.png": blankPNG(t, 4, 4)}
	for _, c := range []struct {
		route, request string
		uploads        files
		says           string
	}{
		{"render", `{"view":{"widht":3}}`, page, `"view.widht"; did you mean "width"?`},
		{"render", `{"width":3}`, page, `did you mean "view.width"?`},
		{"render", `{"view":{"fullPage":true}}`, page, `did you mean "full_page"?`},
		{"render", `{"duration":3}`, page, `did you mean "duration_ms"?`},
		{"render", `{"view":{"width":"300"}}`, page, `view.width is the string "300"; give a whole number`},
		{"render", `{"view":{"width":1.5}}`, page, `view.width is 1.5; give a whole number`},
		{"render", `{"at_ms":1e999}`, page, `at_ms is 1e999; give a number`},
		{"render", `{"source":"a.html"}`, page, `source is the string "a.html"; give an object with any of file,`},
		{"render", `{"steps":[{"click":"a"},{"click":{"selecter":"a"}}]}`, page, `"steps[1].click.selecter"; did you mean "selector"?`},
		{"render", `{"steps":[{"click":3}]}`, page, `steps[0].click is 3; give a string, or an object`},
		{"render", `[]`, page, `the request is a list`},
		{"measure", `{"regions":{"road":{"x":true}}}`, page, `regions.road.x is true; give a number`},
		{"render?format=mp4", ``, page, `"format"; this route takes none`},
		{"checks/contract?stict=true", ``, page, `"stict"; the only one here is strict`},
		{"checks/contract?strict=yes", ``, page, `give true or false`},
		{"checks/contract", ``, nil, `source is not given`},
		{"checks/stages", ``, files{"a.html": square, "b.html": square}, `source is not given`},
		{"render", ``, files{"../a.html": square}, `leads out of the uploads`},
		{"render", `{"source":{"file":"../a.html"}}`, page, `source.file: the path "../a.html" leads out`},
		{"render", `{"view":{"scale":16}}`, page, `the limit is 8192 px a side`},
		{"render", `{"steps":[{"wait_ms":1}]}`, picture, `steps need a page`},
		{"render", `{"view":{"selector":"p"}}`, picture, `view.selector needs a page`},
	} {
		t.Run(c.route+c.request, func(t *testing.T) {
			wantProblem(t, post(t, servertest.URL(t)+"/v1/"+c.route, c.request, c.uploads), 422, api.Invalid, c.says)
		})
	}
}

func TestOtherRefusals(t *testing.T) {
	base := servertest.URL(t)
	raw := func(contentType, body string) answer {
		return send(newRequest(t.Context(), http.MethodPost, base+"/v1/render", contentType, strings.NewReader(body)))
	}
	const parts, part = "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name="
	wantProblem(t, raw("application/json", "{\n  'a': 1}"), 400, api.Malformed, "line 2, column 3")
	wantProblem(t, raw("application/json", "{} {}"), 400, api.Malformed, "not JSON")
	wantProblem(t, raw("image/png", blankPNG(t, 4, 4)), 400, api.Malformed, "files parts")
	wantProblem(t, raw("multipart/form-data", "x"), 400, api.Malformed, "boundary")
	wantProblem(t, raw(parts, part+"files; filename=a.html\r\n\r\n<p>cut sho"), 400, api.Malformed, "send it whole")
	wantProblem(t, raw(parts, part+"files\r\n\r\na.html\r\n--b--\r\n"), 422, api.Invalid, "with the @")
	wantProblem(t, raw(parts, part+"file; filename=a.html\r\n\r\n<p>\r\n--b--\r\n"), 422, api.Invalid, `did you mean "files"?`)
	wantProblem(t, post(t, base+"/v1/checks/contrakt", "", nil), 404, api.NotFound, `did you mean "contract"?`)
	wantProblem(t, post(t, base+"/render", "", nil), 404, api.NotFound, `did you mean "/v1/render"?`)
	wantProblem(t, get(t, base+"/v1/render"), 405, api.Malformed, "takes POST")
	wantProblem(t, post(t, base+"/v1/render", "", files{"film.mp4": "<h1>Not found</h1>"}), 422, api.UnreadableMedia, "film.mp4")
	problem := wantProblem(t, post(t, base+"/v1/render", `{"source":{"file":"b.html?x"}}`, files{"a.html": square}), 422, api.Invalid, "(a.html)")
	if !slices.Equal(problem.Missing, []string{"b.html"}) {
		t.Errorf("missing is %q", problem.Missing)
	}
}

func TestRequestsAsPeopleSendThem(t *testing.T) {
	address := servertest.URL(t) + "/v1/measure"
	const request = `{"source":{"html":"<p>é"},"view":{"width":120.0,"height":null},"values":{"text":"document.body.textContent"}}`
	utf16 := "\xff\xfe"
	for _, r := range request {
		utf16 += string([]byte{byte(r), 0})
	}
	var asFile bytes.Buffer
	parts := multipart.NewWriter(&asFile)
	part, _ := parts.CreateFormFile("request", "request.json")
	_, _ = io.WriteString(part, request)
	_ = parts.Close()
	for _, c := range []struct{ name, contentType, body string }{
		{"curl -d", "application/x-www-form-urlencoded", request},
		{"BOM", "application/json", "\uFEFF" + request + "\r\n"},
		{"UTF-16", "application/json", utf16},
		{"a file", parts.FormDataContentType(), asFile.String()},
	} {
		chunked := io.MultiReader(strings.NewReader(c.body))
		got := decoded[api.Measurement](t, send(newRequest(t.Context(), http.MethodPost, address, c.contentType, chunked)), 200)
		if got.Width != 120 || got.Height != 800 || textOf(t, got, "text") != "é" {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte(" "), len(p))), nil }

func TestTokenAndLimits(t *testing.T) {
	base := servertest.Start(t, func(c *server.Config) { c.Token, c.Limits.BodyBytes, c.Limits.Files = "sesame", 10_000, 1 })
	with := func(token string, request *http.Request) answer {
		request.Header.Set("Authorization", "Bearer "+token)
		return send(request)
	}
	render := func(uploads files) *http.Request { return form(t.Context(), base+"/v1/render", "{"+small+"}", uploads) }
	for _, path := range []string{"/v1/info", "/docs", "/openapi.json", "/metrics", "/nowhere"} {
		wantProblem(t, get(t, base+path), 401, api.Unauthorized, "Authorization: Bearer")
	}
	wantProblem(t, with("sesam", render(files{"a.html": square})), 401, api.Unauthorized, "--token")
	if alive, ready, right := get(t, base+"/healthz"), get(t, base+"/readyz"),
		with("sesame", render(files{"a.html": square})); alive.status != 200 || ready.status != 200 || right.status != 200 {
		t.Errorf("got %d, %d and %d", alive.status, ready.status, right.status)
	}
	wantProblem(t, with("sesame", render(files{"a": "", "b": ""})), 413, api.TooLarge, "--max-files")
	wantProblem(t, with("sesame", render(files{"a": strings.Repeat("x", 4<<20)})), 413, api.TooLarge, "--max-body-bytes")
	unannounced := newRequest(t.Context(), http.MethodPost, base+"/v1/render", "application/json", io.LimitReader(endless{}, 1<<20))
	wantProblem(t, with("sesame", unannounced), 413, api.TooLarge, "--max-body-bytes")
}

func TestWithoutATokenOtherSitesAreRefused(t *testing.T) {
	base := servertest.URL(t)
	from := func(origin, host string) answer {
		request := newRequest(t.Context(), http.MethodGet, base+"/v1/info", "", nil)
		request.Header.Set("Origin", origin)
		request.Host = host
		return send(request)
	}
	wantProblem(t, from("https://elsewhere.example", ""), 403, api.Blocked, "Origin")
	wantProblem(t, from("", "elsewhere.example"), 403, api.Blocked, "Host")
	if info := decoded[api.Info](t, from(base, ""), 200); len(info.Fonts) != 16 || info.Chromium == "" || info.FFmpeg == "" || info.Limits.Browsers != 2 {
		t.Errorf("got %+v", info)
	}
	base = servertest.Start(t, func(c *server.Config) { c.NoAuth, c.LazyBrowsers = true, true })
	wantProblem(t, from("", "elsewhere.example"), 403, api.Blocked, "Host")
	config := server.DefaultConfig()
	config.Listen, config.Chromium = ":0", "/no/browser" // so that a broken guard still serves nothing
	if _, err := server.Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), "--no-auth") {
		t.Errorf("listening beyond loopback without a token gave %v", err)
	}
}

func TestOpenAPIAndItsPageCoverEveryCheck(t *testing.T) {
	base := servertest.URL(t)
	source, page := get(t, base+"/openapi.json"), string(get(t, base+"/docs").body)
	document := decoded[any](t, source, 200)
	for _, check := range decoded[api.CheckList](t, get(t, base+"/v1/checks"), 200).Checks {
		if !holds(lookUp(document, "paths./v1/checks/"+check.Name+".post.parameters.0.name"), "strict") || !strings.Contains(page, "POST /v1/checks/"+check.Name) {
			t.Errorf("%s is not described", check.Name)
		}
	}
	for _, reference := range regexp.MustCompile(`#/components/schemas/(\w+)`).FindAllSubmatch(source.body, -1) {
		if name := string(reference[1]); lookUp(document, "components.schemas."+name) == (absent{}) || !strings.Contains(page, `id="`+name+`"`) {
			t.Errorf("%s is referred to and not defined", name)
		}
	}
	for path, want := range map[string]string{
		"openapi":                                "3.1.0",
		"components.schemas.Target.oneOf.0.type": "string",
		"components.schemas.Typing.oneOf.1.properties.text.type":   "string",
		"components.schemas.RenderRequest.properties.view.$ref":    "#/components/schemas/View",
		"components.schemas.Ink.properties.solid.oneOf.1.type":     "null",
		"components.schemas.ContractRequest.properties.class.type": "string",
	} {
		if got, _ := json.Marshal(lookUp(document, path)); string(got) != `"`+want+`"` {
			t.Errorf("%s is %s, want %q", path, got, want)
		}
	}
	if strings.Contains(page, "<script") || strings.Contains(strings.ReplaceAll(page, base, ""), "//") { // its examples have the service's own address
		t.Error("the page needs a script or the network")
	}
}
