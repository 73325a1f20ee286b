package client

import (
	"context"
	"net/url"
	"slices"

	"github.com/vernier/vernier/client/api"
)

// Check runs the named check. The request is a type from package api, a json.RawMessage, or nil for the defaults.
func (c *Client) Check(ctx context.Context, name string, request any, uploads ...Upload) (*api.Result, error) {
	if api.TraitsOf(name).ReadsWholeSite {
		uploads = append(slices.Clip(uploads), wholeSite)
	}
	return post[api.Result](ctx, c, "/v1/checks/"+url.PathEscape(name), request, uploads)
}

// Each check has a method that is named after it and takes its request. The command line derives its flags from these.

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

// Media checks a video, image or audio file on its own.
func (c *Client) Media(ctx context.Context, request api.MediaRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "media", request, uploads...)
}

// Smoke checks that a page works at all.
func (c *Client) Smoke(ctx context.Context, request api.SmokeRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "smoke", request, uploads...)
}

// Expect holds a scene to measurements that the request names.
func (c *Client) Expect(ctx context.Context, request api.ExpectRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "expect", request, uploads...)
}

// Contrast checks that every text stands out from the pixels behind it.
func (c *Client) Contrast(ctx context.Context, request api.ContrastRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "contrast", request, uploads...)
}

// Isolation checks that a page looks the same under a host's stylesheet.
func (c *Client) Isolation(ctx context.Context, request api.IsolationRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "isolation", request, uploads...)
}

// Motion films a scene, and asks for review of flicker, pops, a seam in its loop and controls that do nothing.
func (c *Client) Motion(ctx context.Context, request api.MotionRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "motion", request, uploads...)
}

// Access checks that a page honours reduced motion, and that its controls can be named, reached and clicked.
func (c *Client) Access(ctx context.Context, request api.AccessRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "access", request, uploads...)
}

// Layout checks that text and ink stay where they belong.
func (c *Client) Layout(ctx context.Context, request api.LayoutRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "layout", request, uploads...)
}

// Budget checks how much a page draws, and how fast.
func (c *Client) Budget(ctx context.Context, request api.BudgetRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "budget", request, uploads...)
}

// Scroll checks how a long page loads, and how it behaves when scrolled to its end and back.
func (c *Client) Scroll(ctx context.Context, request api.ScrollRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "scroll", request, uploads...)
}

// Share checks the preview that a link to a page, or to each page of a site, gets.
func (c *Client) Share(ctx context.Context, request api.ShareRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "share", request, uploads...)
}

// SEO checks a whole site, found by its sitemap and links.
func (c *Client) SEO(ctx context.Context, request api.SEORequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "seo", request, uploads...)
}

// Selftest has the service show that each rule of the named checks, or of all, catches a copy broken on purpose
// and passes its sound twin.
func (c *Client) Selftest(ctx context.Context, checks ...string) (*api.Selftest, error) {
	return post[api.Selftest](ctx, c, "/v1/selftest", api.SelftestRequest{Checks: checks}, nil)
}

// Visual checks that a page looks as it does in its baselines, which are among the uploads.
func (c *Client) Visual(ctx context.Context, request api.VisualRequest, uploads ...Upload) (*api.Result, error) {
	return c.Check(ctx, "visual", request, uploads...)
}
