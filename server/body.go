package server

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/vernier/vernier/client/api"
)

// maxJSONBytes bounds the one part of a body that is held in memory.
const maxJSONBytes = 32 << 20

// body is a request's stream, bounded in size and in slowness. Its errors are problems.
type body struct {
	ctx        context.Context
	stream     io.Reader
	connection net.Conn
	limits     api.ServiceLimits
	read       int64
	// The body must have come as far as owed by the time due. Bytes that come early earn no time, so a quick start buys no slow end.
	owed int64
	due  time.Time
}

func (b *body) Read(p []byte) (int, error) {
	if b.read >= b.owed {
		b.owed = b.read + max(1, b.limits.UploadRate*b.limits.UploadWaitMS/1000)
		b.due = time.Now().Add(time.Duration(b.limits.UploadWaitMS) * time.Millisecond)
	}
	_ = b.connection.SetReadDeadline(b.due)
	if b.ctx.Err() != nil {
		return 0, context.Cause(b.ctx)
	}
	n, err := b.stream.Read(p[:min(int64(len(p)), b.owed-b.read)]) // a chunked stream returns only once it has filled what it is given
	switch b.read += int64(n); {
	case b.read > b.limits.BodyBytes:
		return 0, bodyTooLarge(b.limits.BodyBytes)
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case b.ctx.Err() != nil:
		return n, context.Cause(b.ctx)
	case time.Now().After(b.due):
		return n, api.Problemf(api.Malformed, "after %d bytes the body came slower than %d bytes a second for %d ms; send it again, or lower --min-upload-rate",
			b.read, b.limits.UploadRate, b.limits.UploadWaitMS)
	}
	return n, api.Problemf(api.Malformed, "the body stopped arriving after %d bytes; send it again", b.read)
}

func bodyTooLarge(limit int64) error {
	return api.Problemf(api.TooLarge, "the body is larger than %d bytes; send less, or raise --max-body-bytes", limit)
}

// readBody streams the files to c.uploads, and gives the JSON. Whatever is not multipart is taken for JSON,
// since curl -d calls it a form.
func (c *call) readBody() ([]byte, error) {
	limit, connection := c.server.config.Limits.BodyBytes, c.http.Context().Conn()
	if int64(c.http.Request().Header.ContentLength()) > limit {
		return nil, bodyTooLarge(limit)
	}
	if encoding := c.http.Get(fiber.HeaderContentEncoding); encoding != "" && encoding != "identity" {
		return nil, api.Problemf(api.Malformed, "Content-Encoding is %.40q; send the body uncompressed", encoding)
	}
	stream := c.http.Context().RequestBodyStream()
	if stream == nil {
		return nil, nil
	}
	defer context.AfterFunc(c.server.jobs, func() { _ = connection.SetReadDeadline(time.Now()) })()
	content := &body{ctx: c.server.jobs, stream: stream, connection: connection, limits: c.server.config.Limits}
	mediaType, parameters, _ := mime.ParseMediaType(c.http.Get(fiber.HeaderContentType))
	if !strings.HasPrefix(mediaType, "multipart/") {
		return readJSON(content)
	}
	text, err := c.readParts(multipart.NewReader(content, parameters["boundary"]))
	if err == nil {
		_, err = io.Copy(io.Discard, content) // whatever follows the last part would hide a hang-up
	}
	_, isProblem := errors.AsType[*api.Problem](err)
	_, isDisk := errors.AsType[*fs.PathError](err)
	if err == nil || isProblem || isDisk {
		return text, err
	}
	return nil, api.Problemf(api.Malformed,
		"the multipart body cannot be read (%.200v); send it whole, and let the HTTP library set Content-Type with its boundary", err)
}

func (c *call) readParts(parts *multipart.Reader) (text []byte, err error) {
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut short
			return text, nil
		}
		if err != nil {
			return nil, err
		}
		// part.FileName would drop the folders.
		_, disposition, _ := mime.ParseMediaType(part.Header.Get(fiber.HeaderContentDisposition))
		switch name, filename := disposition["name"], disposition["filename"]; {
		case name == "request" && text == nil:
			text, err = readJSON(part)
		case name == "request":
			err = api.Problemf(api.Invalid, "the body has two request parts; join them into one")
		case name == "files" && filename != "":
			err = c.uploads.Add(filename, part)
		case name == "files":
			err = api.Problemf(api.Invalid, "a files part has no filename; give it one (curl: -F files=@page.html, with the @)")
		default:
			err = api.Problemf(api.Invalid, "unknown part %.100q; %sname each file's part files, and put options as JSON in a part named request",
				name, suggestion(name, []string{"files", "request"}))
		}
		if err != nil {
			return nil, err
		}
	}
}

func readJSON(content io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(content, maxJSONBytes+1))
	if len(text) > maxJSONBytes {
		return nil, api.Problemf(api.TooLarge, "the JSON is larger than %d bytes; send a large page or video as a files part of a multipart body", maxJSONBytes)
	}
	return text, err
}
