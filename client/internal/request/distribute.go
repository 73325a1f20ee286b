package request

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/internal/exit"
)

// Distribute gives each check the options that it takes, so that --class can go with contract,export.
func Distribute(ctx context.Context, service *client.Client, names []string, options Options) (map[string]Options, error) {
	requests := map[string]Options{}
	if len(names) == 1 {
		requests[names[0]] = options
		shareIgnored(requests, names)
		return requests, nil
	}
	document, err := service.OpenAPI(ctx)
	if err != nil {
		return nil, err
	}
	var routes openAPI
	if err := json.Unmarshal(document, &routes); err != nil {
		return nil, fmt.Errorf("reading the service's OpenAPI document: %w", err)
	}
	unused := maps.Clone(options)
	for _, name := range names {
		requests[name] = Options{}
		for option := range routes.optionsOf("/v1/checks/" + name) {
			if value, given := options[option]; given {
				requests[name][option] = value
				delete(unused, option)
			}
		}
	}
	if len(unused) > 0 {
		return nil, exit.Usagef("none of these checks takes the option %q", slices.Sorted(maps.Keys(unused))[0])
	}
	shareIgnored(requests, names)
	return requests, nil
}

// openAPI is as much of that document as names a route's options.
type openAPI struct {
	Paths map[string]struct {
		Post struct {
			RequestBody struct {
				Content map[string]struct{ Schema schema }
			}
		}
	}
	Components struct{ Schemas map[string]schema }
}

type schema struct {
	Ref        string `json:"$ref"`
	Properties map[string]json.RawMessage
}

func (d openAPI) optionsOf(route string) map[string]json.RawMessage {
	body := d.Paths[route].Post.RequestBody.Content["application/json"].Schema
	if body.Ref != "" {
		body = d.Components.Schemas[path.Base(body.Ref)]
	}
	return body.Properties
}
