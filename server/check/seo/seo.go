// Package seo checks a whole site, found by its sitemap and links. It is not meant for users.
package seo

import (
	"context"
	"embed"
	"fmt"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/site"
	"github.com/vernier/vernier/server/scene"
)

//go:embed proofs
var proofFiles embed.FS

var rules = []check.Rule{
	{
		Name: "title", Unit: "characters", Limit: check.Between(1, 70),
		About: "The length of each page's title. One that is missing, or that another page has too, counts as 0.",
	},
	{Name: "description", Unit: "characters", Limit: check.Between(50, 165), About: "The same for its description."},
	{Name: "canonical", Unit: "count", Limit: check.AtMost(0), About: "Pages without one canonical link to themselves, or to the page that they are a copy of."},
	{Name: "headings", Unit: "count", Limit: check.AtMost(0), About: "Pages without exactly one h1, and headings that skip a level."},
	{Name: "lang", Unit: "count", Limit: check.AtMost(0), About: "Pages that do not state a valid language."},
	{Name: "json-ld", Unit: "count", Limit: check.AtMost(0), About: "Blocks of structured data that do not parse."},
	{Name: "links", Unit: "count", Limit: check.AtMost(0), About: "Links within the site that lead nowhere."},
	{Name: "sitemap", Unit: "count", Limit: check.AtMost(0), About: "Indexable pages that the sitemap lacks, and entries that are not indexable pages."},
}

// Check is the seo check.
var Check = check.New(check.Definition[api.SEORequest]{
	Name:        "seo",
	About:       "Every page of the site can be found, and says what it is.",
	RuleVersion: 2,
	Rules:       rules,
	Proofs:      proofFiles,
	Validate:    func(request *api.SEORequest, _ api.ServiceLimits) error { return site.Validate(request.Crawling) },
	Run: func(ctx context.Context, job scene.Job, request *api.SEORequest, sheet *check.Sheet) error {
		crawler, err := site.Open(ctx, job, request.Scene, request.Crawling, request.RunScripts)
		if err != nil {
			return err
		}
		err = crawler.Crawl(ctx)
		if exempt := len(crawler.Pages) - len(crawler.Indexable()); exempt > 0 {
			job.Note(fmt.Sprintf("%d of the %d pages are not for search engines, and were judged only for their links; sitemap lists them",
				exempt, len(crawler.Pages)))
		}
		judge(&crawler.Site, sheet)
		return err
	},
})
