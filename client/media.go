package client

import (
	"context"

	"github.com/vernier/vernier/client/api"
)

// Look says whether anything is wrong with a whole page, and shows it in one picture.
func (c *Client) Look(ctx context.Context, request api.LookRequest, uploads ...Upload) (*api.Look, error) {
	return post[api.Look](ctx, c, "/v1/look", request, uploads)
}

// Measure reports numbers about a scene at some moments.
func (c *Client) Measure(ctx context.Context, request api.MeasureRequest, uploads ...Upload) (*api.Measurement, error) {
	return post[api.Measurement](ctx, c, "/v1/measure", request, uploads)
}

// Render makes a picture or a film of a scene. The caller closes the stream.
func (c *Client) Render(ctx context.Context, request api.RenderRequest, uploads ...Upload) (*Stream, error) {
	return postForStream(ctx, c, "/v1/render", request, uploads)
}

// Frames makes pictures of a scene at many moments: a zip with an [api.FrameIndex], or one contact sheet.
// The caller closes the stream.
func (c *Client) Frames(ctx context.Context, request api.FramesRequest, uploads ...Upload) (*Stream, error) {
	return postForStream(ctx, c, "/v1/frames", request, uploads)
}

// Compare says how two pages, images or films differ.
func (c *Client) Compare(ctx context.Context, request api.CompareRequest, uploads ...Upload) (*api.Comparison, error) {
	return post[api.Comparison](ctx, c, "/v1/compare", request, uploads)
}

// Probe decodes the whole of a video, image or audio file and describes it.
func (c *Client) Probe(ctx context.Context, request api.ProbeRequest, uploads ...Upload) (*api.Probe, error) {
	return post[api.Probe](ctx, c, "/v1/media/probe", request, uploads)
}

// Retag gives an H.264 or HEVC film with its colour tags mended, and nothing re-encoded. The caller closes the stream.
func (c *Client) Retag(ctx context.Context, request api.RetagRequest, uploads ...Upload) (*Stream, error) {
	return postForStream(ctx, c, "/v1/media/retag", request, uploads)
}
