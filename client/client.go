// Package client calls a Vernier service. It is meant for users, and needs the standard library alone.
//
// A check that ran returns a result, whatever its verdict. An error means that it did not run:
// it is an [*api.Problem] if anything answered, and otherwise says why nothing did.
package client

import (
	"context"
	"encoding/json"
	"net/http"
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
