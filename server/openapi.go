package server

import (
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gofiber/fiber/v2"

	"github.com/vernier/vernier/client/api"
)

const schemaPrefix = "#/components/schemas/"

func (c *call) openAPI() error {
	return c.http.JSON(describe(c.server.routes, c.server.config.Version))
}

// describe derives the OpenAPI document from the routes and their Go types.
func describe(routes []route, version string) *huma.OpenAPI {
	types := huma.NewMapRegistry(schemaPrefix, huma.DefaultSchemaNamer)
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info:    &huma.Info{Title: "Vernier", Version: version, Description: "Looks at web pages and videos from the outside, and answers with numbers."},
		Components: &huma.Components{Schemas: types, SecuritySchemes: map[string]*huma.SecurityScheme{
			"token": {Type: "http", Scheme: "bearer", Description: "Needed if the service was started with --token."},
		}},
	}
	for _, r := range routes {
		document.AddOperation(operation(r, types))
	}
	for name, schema := range types.Map() {
		if decodesItself(types.TypeFromRef(schemaPrefix + name)) {
			object := *schema
			*schema = huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeString}, &object}}
		}
	}
	allowNullInk(types.Map()["Ink"])
	return document
}

// allowNullInk says what huma cannot: that a pointer to a struct may be null.
func allowNullInk(ink *huma.Schema) {
	for name, box := range ink.Properties {
		if box.Ref != "" {
			ink.Properties[name] = &huma.Schema{Description: box.Description, OneOf: []*huma.Schema{{Ref: box.Ref}, {Type: "null"}}}
		}
	}
}

func operation(r route, types huma.Registry) *huma.Operation {
	content := func(mediaType string, t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{mediaType: {Schema: types.Schema(t, true, "")}}
	}
	answer := &huma.Response{Description: "The answer.", Content: map[string]*huma.MediaType{}}
	op := &huma.Operation{
		Method: r.method, Path: r.path, Summary: r.summary,
		OperationID: strings.NewReplacer("/v1/", "", "/", "-", ".", "-").Replace(r.path),
		Responses: map[string]*huma.Response{"200": answer, "default": {
			Description: "A problem, with a stable code and a detail that names the cause and the remedy.",
			Content:     content(problemMediaType, reflect.TypeFor[api.Problem]()),
		}},
	}
	op.OperationID = strings.TrimPrefix(op.OperationID, "-")
	if !r.public {
		op.Security = []map[string][]string{{"token": {}}, {}}
	}
	if r.answer != nil {
		answer.Content = content(fiber.MIMEApplicationJSON, r.answer)
	}
	for _, mediaType := range r.mediaTypes {
		answer.Content[mediaType] = &huma.MediaType{}
	}
	if r.request != nil {
		op.RequestBody = requestBody(types.Schema(r.request, true, ""))
	}
	if r.request != nil && len(r.mediaTypes) > 0 {
		list := &huma.Schema{Type: huma.TypeString}
		answer.Headers = map[string]*huma.Param{
			api.RoutesHeader:  {Schema: list, Description: "Paths at which a file would have answered a route: query-escaped, with commas between."},
			api.MissingHeader: {Schema: list, Description: "Paths looked for among the uploads and not found: query-escaped, with commas between."},
			api.NotesHeader:   {Schema: list, Description: "The job's notes: query-escaped, with commas between."},
		}
	}
	if r.judges {
		op.Parameters = []*huma.Param{{
			Name: "strict", In: "query", Schema: &huma.Schema{Type: huma.TypeBoolean}, Description: "Answer 409 for fail and no_verdict.",
		}}
		op.Responses["409"] = &huma.Response{Description: "With strict, the verdict is fail or no_verdict.", Content: answer.Content}
	}
	return op
}

func requestBody(request *huma.Schema) *huma.RequestBody {
	return &huma.RequestBody{Content: map[string]*huma.MediaType{
		fiber.MIMEApplicationJSON: {Schema: request},
		fiber.MIMEMultipartForm: {
			Schema: &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{
				"request": request,
				"files": {
					Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"},
					Description: "Each part's filename is its relative path, folders included.",
				},
			}},
			Encoding: map[string]*huma.Encoding{"request": {ContentType: fiber.MIMEApplicationJSON}},
		},
	}}
}
