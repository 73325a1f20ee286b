package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"os"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/needs"
)

// form is the body of one call. It can be sent any number of times, and grow in between.
type form struct {
	request []byte
	parts   []part
	roots   []*needs.Finder // where further files may come from
	known   []string
	// exhausted says that the roots had none of the files that a page last missed.
	exhausted bool
}

type part struct {
	name string
	open func() (io.ReadCloser, error)
}

func diskPart(name, path string) part {
	return part{name, func() (io.ReadCloser, error) { return os.Open(path) }}
}

func newForm(request any, uploads []Upload) (*form, error) {
	if request == nil {
		request = struct{}{}
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	f := &form{request: encoded}
	for _, upload := range uploads {
		if upload.addTo == nil {
			return nil, errors.New("an Upload is empty: make it with File, Bytes, Folder, FS or Needed")
		}
		if err := upload.addTo(f); err != nil {
			return nil, err
		}
	}
	if len(f.roots) > 0 {
		named := needs.InRequest(encoded)
		if len(named) == 0 && len(f.parts) == 0 && !needs.HasSource(encoded) {
			named = []string{"index.html"}
		}
		f.supply(slices.Concat(named, needs.ForRoute(encoded), f.known))
	}
	return f, nil
}

// supply adds those of the named files that the roots hold, with what they refer to, and says if any was new.
func (f *form) supply(names []string) bool {
	sent := make(map[string]bool, len(f.parts))
	for _, p := range f.parts {
		sent[p.name] = true
	}
	before := len(f.parts)
	for _, root := range f.roots {
		for _, file := range root.Find(names) {
			if !sent[file.Name] {
				sent[file.Name] = true
				f.parts = append(f.parts, diskPart(file.Name, file.Path))
			}
		}
	}
	return len(f.parts) > before
}

// attach makes the form the request's body: plain JSON, or with files a stream of multipart.
func (f *form) attach(request *http.Request) {
	if len(f.roots) > 0 && !f.exhausted {
		request.Header.Set(api.HasMoreHeader, "true")
	}
	open := func() io.ReadCloser { return io.NopCloser(bytes.NewReader(f.request)) }
	if len(f.parts) == 0 {
		request.Header.Set("Content-Type", "application/json")
		request.ContentLength = int64(len(f.request))
	} else {
		framing := multipart.NewWriter(nil)
		request.Header.Set("Content-Type", framing.FormDataContentType())
		parts := f.parts // the writer may outlive an early answer, after which the form grows
		open = func() io.ReadCloser {
			reader, writer := io.Pipe()
			go func() { writer.CloseWithError(writeParts(writer, framing.Boundary(), f.request, parts)) }()
			return reader
		}
	}
	request.Body = open()
	request.GetBody = func() (io.ReadCloser, error) { return open(), nil }
}

func writeParts(w io.Writer, boundary string, request []byte, parts []part) error {
	body := multipart.NewWriter(w)
	if err := body.SetBoundary(boundary); err != nil {
		return err
	}
	if err := body.WriteField("request", string(request)); err != nil {
		return err
	}
	for _, p := range parts {
		if err := p.writeTo(body); err != nil {
			return err
		}
	}
	return body.Close()
}

func (p part) writeTo(body *multipart.Writer) error {
	file, err := p.open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// CreateFormFile would change a name that has a line break in it; this encoding keeps any name.
	w, err := body.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {mime.FormatMediaType("form-data", map[string]string{"name": "files", "filename": p.name})},
		"Content-Type":        {"application/octet-stream"},
	})
	if err != nil {
		return err
	}
	_, err = io.Copy(w, file)
	return err
}
