// Package client calls a Vernier service. It needs the standard library alone.
//
// A check that ran returns a result, whatever its verdict. An error means that it did not run:
// it is an [*api.Problem] if anything answered, and otherwise says why nothing did.
package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// Client talks to one service, or to a fleet behind one address. It is safe for concurrent use.
// While the service is busy a call waits and tries again, until its context ends.
type Client struct {
	base  string
	token string
	http  *http.Client
}

// Option configures a Client.
type Option func(*Client)

// WithToken sends a bearer token with every request.
func WithToken(token string) Option { return func(c *Client) { c.token = token } }

// WithHTTPClient replaces http.DefaultClient.
func WithHTTPClient(h *http.Client) Option { return func(c *Client) { c.http = h } }

// New returns a client of the service at address, such as http://localhost:8787.
func New(address string, options ...Option) *Client {
	c := &Client{base: strings.TrimRight(address, "/"), http: http.DefaultClient}
	for _, option := range options {
		option(c)
	}
	return c
}

// Check runs the named check. The request is a type from package api, a json.RawMessage, or nil for the defaults.
func (c *Client) Check(ctx context.Context, name string, request any, uploads ...Upload) (*api.Result, error) {
	if api.TraitsOf(name).ReadsWholeSite {
		uploads = append(slices.Clip(uploads), wholeSite)
	}
	return post[api.Result](ctx, c, "/v1/checks/"+url.PathEscape(name), request, uploads)
}

// Contract checks that a scene is centred, in its size band and finished at rest.
func (c *Client) Contract(ctx context.Context, request api.ContractRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "contract", request, uploads...)
}

// Stages checks that a scene is the same in every place that shows it.
func (c *Client) Stages(ctx context.Context, request api.StagesRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "stages", request, uploads...)
}

// Export checks that exported files show what the screen shows.
func (c *Client) Export(ctx context.Context, request api.ExportRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "export", request, uploads...)
}

// Measure reports numbers about a scene at some moments.
func (c *Client) Measure(ctx context.Context, request api.MeasureRequest, uploads ...Upload) (*api.Measurement, error) {
	return post[api.Measurement](ctx, c, "/v1/measure", request, uploads)
}

// Render makes a picture or a film of a scene. The caller closes the stream.
func (c *Client) Render(ctx context.Context, request api.RenderRequest, uploads ...Upload) (*Stream, error) {
	return postForStream(ctx, c, "/v1/render", request, uploads)
}

// Info describes the service and its limits.
func (c *Client) Info(ctx context.Context) (*api.Info, error) {
	return get[api.Info](ctx, c, "/v1/info")
}

// Checks lists the service's checks, with their rules and default limits.
func (c *Client) Checks(ctx context.Context) ([]api.CheckInfo, error) {
	list, err := get[api.CheckList](ctx, c, "/v1/checks")
	if err != nil {
		return nil, err
	}
	return list.Checks, nil
}

// OpenAPI returns the service's description of its routes and their options.
func (c *Client) OpenAPI(ctx context.Context) (json.RawMessage, error) {
	document, err := get[json.RawMessage](ctx, c, "/openapi.json")
	if err != nil {
		return nil, err
	}
	return *document, nil
}
