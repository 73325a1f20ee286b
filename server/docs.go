package server

import (
	_ "embed"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gofiber/fiber/v2"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/all"
)

//go:embed docs.html
var docsSource string

// docsPage is drawn here and runs no script, so it needs no network and no second request with the token.
var docsPage = template.Must(template.New("docs").Funcs(template.FuncMap{
	"typeName": func(ref string) string { return strings.TrimPrefix(ref, schemaPrefix) },
	"has":      slices.Contains[[]string],
	"asSchema": func(additional any) *huma.Schema {
		schema, _ := additional.(*huma.Schema)
		return schema
	},
}).Parse(docsSource))

type docsContent struct {
	Info       *huma.Info
	Address    string // at which the reader reached the service
	HasToken   bool
	Operations []*huma.Operation
	Rules      map[string][]api.RuleInfo // by path
	Types      map[string]*huma.Schema
}

var plainHost = regexp.MustCompile(`^[\w.:\[\]-]+$`)

// ownAddress goes into commands, so it takes from the request only what can be nothing but a host and a port.
func (c *call) ownAddress() string {
	if host := string(c.http.Request().Host()); plainHost.MatchString(host) {
		return "http://" + host
	}
	return c.server.URL()
}

func (c *call) docs() error {
	document := describe(c.server.routes, c.server.config.Version)
	content := docsContent{
		Info: document.Info, Address: c.ownAddress(), HasToken: c.server.config.Token != "",
		Types: document.Components.Schemas.Map(), Rules: map[string][]api.RuleInfo{},
	}
	for _, r := range c.server.routes {
		item := document.Paths[r.path]
		content.Operations = append(content.Operations, map[string]*huma.Operation{fiber.MethodGet: item.Get, fiber.MethodPost: item.Post}[r.method])
	}
	for _, which := range all.Checks {
		content.Rules[checkRoute(which).path] = which.Info().Rules
	}
	c.http.Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
	return docsPage.Execute(c.http, content)
}
