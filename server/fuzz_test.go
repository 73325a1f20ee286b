package server

import (
	"bytes"
	"errors"
	"io/fs"
	"mime/multipart"
	"reflect"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/all"
	"github.com/vernier/vernier/server/output"
	"github.com/vernier/vernier/server/scene"
	"github.com/vernier/vernier/server/upload"
)

// FuzzRequest reads a text as every route's request. Whatever it is, the answer is never a 500.
func FuzzRequest(f *testing.F) {
	for _, seed := range []string{
		``, `null`, `[`, "\xff\xfe{\x00}\x00", `{"view":{"width":3e2,"height":1e400,"scale":0.5,"background":"#fff8","now":"2025-01-01T00:00:00Z"}}`,
		`{"source":{"url":"http://a/","headers":{"a":"b"},"storage_state":{"cookies":[{"name":"a","value":"b","domain":"a"}]}},"timeout_ms":9223372036854775807}`,
		`{"steps":[{"click":"a"},{"hover":{"x":1,"y":2}},{"press":"Control+a"},{"wait_ms":1},null],"format":"mp4","fps":30,"duration_ms":100}`,
		`{"limits":{"height":{"min":1}},"skip":["edge"],"states":[{"name":"a"}],"stages":[{"name":"a"}],"exports":[{"format":"gif"}]}`,
		`{"times_ms":[0,1],"regions":{"a":{"x":0,"y":0,"width":1,"height":1}},"values":{"a":"1"}}`,
	} {
		f.Add([]byte(seed))
	}
	routes := allRoutes()
	f.Fuzz(func(t *testing.T, text []byte) {
		blamesTheRequest := func(name string, err error) bool {
			if _, isProblem := errors.AsType[*api.Problem](err); err != nil && !isProblem {
				t.Errorf("%s: %v", name, err)
			}
			return err != nil
		}
		for _, r := range routes {
			if r.request == nil || r.judges {
				continue
			}
			request := reflect.New(r.request).Interface()
			if blamesTheRequest(r.path, decode(text, request, scene.DefaultLimits.JSONValues)) {
				continue
			}
			switch request := request.(type) {
			case *api.RenderRequest:
				blamesTheRequest(r.path, output.ValidateRender(*request, scene.DefaultLimits))
			case *api.MeasureRequest:
				blamesTheRequest(r.path, output.ValidateMeasure(*request, scene.DefaultLimits))
			}
		}
		for _, which := range all.Checks {
			if request := which.NewRequest(); !blamesTheRequest(which.Name, decode(text, request, scene.DefaultLimits.JSONValues)) {
				_, err := which.Prepare(request, scene.DefaultLimits)
				blamesTheRequest(which.Name, err)
			}
		}
	})
}

func FuzzParts(f *testing.F) {
	const part = "--b\r\nContent-Disposition: form-data; name="
	f.Add([]byte(part + "request\r\n\r\n{}\r\n" + part + "files; filename=\"a/b.html\"\r\n\r\nx\r\n--b--"))
	f.Add([]byte(part + "files; filename*=UTF-8''..%2Fa\r\n\r\n\r\n" + part + "file\r\n\r\n"))
	f.Fuzz(func(t *testing.T, body []byte) {
		uploads, err := upload.NewSet(t.TempDir(), 2)
		if err != nil {
			t.Fatal(err)
		}
		text, err := (&call{uploads: uploads}).readParts(multipart.NewReader(bytes.NewReader(body), "b"))
		if _, onDisk := errors.AsType[*fs.PathError](err); onDisk || len(uploads.Files()) > 2 || (err != nil && text != nil) {
			t.Errorf("got %q, %d files and %v", text, len(uploads.Files()), err)
		}
	})
}
