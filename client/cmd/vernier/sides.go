package main

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/source"
)

// compareRequest gives the scene's options to each side, under whatever the options say of that side alone.
func compareRequest(options request.Options, a, b source.Source) (api.CompareRequest, error) {
	whole, shared := request.Options{}, maps.Clone(options)
	for _, key := range []string{"a", "b", "threshold", "duration_ms", "fps", "evidence", "timeout_ms"} {
		if value, given := shared[key]; given {
			whole[key] = value
			delete(shared, key)
		}
	}
	for name, from := range map[string]source.Source{"a": a, "b": b} {
		if whole[name] != nil && whole.Object(name) == nil {
			return api.CompareRequest{}, exit.Usagef("--request: %s must be an object", name)
		}
		side := shared
		if !isPage(from) && (isPage(a) || isPage(b)) {
			side = forMediaBesidePage(shared)
		}
		for key, value := range whole.Object(name) {
			if entries, isObject := value.(map[string]any); isObject {
				side = side.Merged(key, entries)
			} else {
				side = side.With(key, value)
			}
		}
		whole[name] = side.For(from)
	}
	return request.Typed[api.CompareRequest](whole)
}

// forMediaBesidePage keeps the options that a file can take. A scale or a selector without a size describes the
// page that the file was made from, and so does the size around a selector.
func forMediaBesidePage(options request.Options) request.Options {
	view, keys := options.Object("view"), []string{"background"}
	if (view["width"] != nil || view["height"] != nil) && view["selector"] == nil && view["full_page"] != true {
		keys = append(keys, "width", "height", "scale")
	}
	kept := request.Options{}.With("at_ms", options["at_ms"])
	for _, key := range keys {
		kept = kept.With("view."+key, view[key])
	}
	return kept
}

// isPage tells by content, as the service does: pages are text.
func isPage(s source.Source) bool {
	file, err := os.Open(s.Path)
	if err != nil {
		return true // a URL, or a file whose upload will say what is wrong
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 512))
	return strings.HasPrefix(http.DetectContentType(head), "text/")
}

// compareRendered holds the page b against a lossless file of the page a.
func compareRendered(ctx context.Context, service *client.Client, wanted api.CompareRequest, a, b source.Source) (*api.Comparison, error) {
	render := api.RenderRequest{Scene: wanted.A.Scene, AtMS: wanted.A.AtMS, Format: "png", DurationMS: wanted.DurationMS, FPS: wanted.FPS}
	render.TimeoutMS = cmp.Or(wanted.TimeoutMS, render.TimeoutMS)
	if wanted.DurationMS != 0 || wanted.FPS != 0 {
		render.Format = "apng"
	}
	folder, err := os.MkdirTemp("", "vernier-compare-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	stream, err := service.Render(ctx, render, client.Needed(a.Root))
	if err != nil {
		return nil, err
	}
	path, name := filepath.Join(folder, "a"), fileName(a.Label)+"."+render.Format
	if err := saveStream(stream, path, nil); err != nil {
		return nil, err
	}
	wanted.A = api.Moment{Scene: api.Scene{Source: api.Source{File: name}}}
	found, err := service.Compare(ctx, wanted, client.FileAs(name, path), client.Needed(b.Root))
	if err != nil {
		return nil, err
	}
	found.Notes = append(found.Notes, stream.Notes...)
	for _, name := range stream.Uploaded {
		found.Loaded = append(found.Loaded, api.Loaded{Path: name})
	}
	for _, name := range stream.Missing {
		found.Loaded = append(found.Loaded, api.Loaded{Path: name, Missing: true})
	}
	return found, nil
}
