// Package share checks the preview that a link gets. It is not meant for users.
package share

import (
	"cmp"
	"context"
	"embed"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/site"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

// Check is the share check.
var Check = check.New(check.Definition[api.ShareRequest]{
	Name:        "share",
	About:       "A link to the page gets a whole and current preview.",
	RuleVersion: 2,
	Rules:       rulesFor(&api.ShareRequest{}),
	Proofs:      proofFiles,
	Validate:    validate,
	RulesFor:    rulesFor,
	Run:         run,
})

func rulesFor(request *api.ShareRequest) []check.Rule {
	fresh := check.Rule{Name: "fresh", Unit: "%", Limit: check.AtMost(0.6), About: "With preview: pixels of the image that are over 40 levels from that scene."}
	if request.Preview == nil {
		fresh.Off = "It applies only where preview is given."
	}
	return []check.Rule{
		{Name: "tags", Unit: "count", Limit: check.AtMost(0), About: "Open Graph titles, descriptions and images that a page lacks."},
		{
			Name: "image", Unit: "count", Limit: check.AtMost(0),
			About: "Images that do not load, are blank, are too small or large for Facebook or X, or are not of the type and size that the tags state.",
		},
		fresh,
	}
}

func validate(request *api.ShareRequest, limits api.ServiceLimits) error {
	err := cmp.Or(site.Validate(request.Crawling), scene.OneOf("scope", request.Scope, api.ScopePage, api.ScopeSite))
	if request.Preview == nil {
		return err
	}
	return cmp.Or(err, scene.Validate("preview.", previewOf(request), limits), scene.ValidateTime("preview.at_ms", request.Preview.AtMS))
}

func previewOf(request *api.ShareRequest) api.Scene {
	preview := request.Preview
	subject := api.Scene{Source: preview.Source, View: scene.Inherit(preview.View, request.View), Steps: preview.Steps}
	if !scene.Named(preview.Source) {
		subject.Source = request.Source
		subject.Source.Path = cmp.Or(preview.Source.Path, request.Source.Path)
	}
	return subject
}

func run(ctx context.Context, job scene.Job, request *api.ShareRequest, sheet *check.Sheet) error {
	// No service that draws previews runs scripts, so tags that a script adds do not count.
	crawler, err := site.Open(ctx, job, request.Scene, request.Crawling, false)
	if err != nil {
		return err
	}
	if request.Scope == api.ScopeSite || (request.Scope == "" && slices.Contains([]string{"/", "/index.html"}, crawler.Pages[0].Path)) {
		err = crawler.Crawl(ctx)
	}
	defer crawler.LeaveOpen(sheet, "tags", "image")
	first := crawler.Pages[0]
	pages := slices.DeleteFunc(slices.Clone(crawler.Pages), func(page *site.Page) bool { return page != first && crawler.Unindexed(page) != "" })
	judgeTags(sheet.Rule("tags"), pages)
	if err != nil {
		return err
	}
	sheet.Rule("tags").Done()
	images := gallery{job: job, crawler: crawler, found: map[string]*preview{}}
	if gauge := sheet.Rule("image"); gauge.Wanted() {
		for _, page := range pages {
			for _, tag := range imageTags(page) {
				found, err := images.get(ctx, page, tag)
				if err != nil {
					return err
				}
				judgeImage(gauge, page, tag, found)
			}
		}
		gauge.Done()
	}
	if gauge := sheet.Rule("fresh"); gauge.Wanted() {
		return images.compare(ctx, gauge, first, previewOf(request), request.Preview.AtMS)
	}
	return nil
}
