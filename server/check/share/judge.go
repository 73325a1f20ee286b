package share

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/site"
)

// leastPainted is the percent of pixels, unlike the commonest colour, under which an image is blank.
const leastPainted = 0.2

// wantedTags are Open Graph's. X has tags of its own, and falls back on these.
var wantedTags = []string{"og:title", "og:description", openGraphImage}

const (
	openGraphImage = "og:image"
	xImage         = "twitter:image"
)

// content also takes the other names of the image tags.
func content(page *site.Page, name string) string {
	if at := slices.IndexFunc(page.Tags, func(tag site.Tag) bool { return gives(tag, name) }); at >= 0 {
		return page.Tags[at].Content
	}
	return ""
}

func gives(tag site.Tag, name string) bool {
	return tag.Content != "" && (tag.Name == name || tag.Name == name+":url" || tag.Name == name+":src")
}

// stated is what a page says of the first image under a tag, such as its width. What follows another image is about that one.
func stated(page *site.Page, name, property string) string {
	first := content(page, name)
	for _, tag := range page.Tags {
		if gives(tag, name) && tag.Content != first {
			break
		}
		if tag.Name == name+":"+property && tag.Content != "" {
			return tag.Content
		}
	}
	return ""
}

func selectorOf(name string) string {
	return fmt.Sprintf(`meta:is([property=%[1]q], [name=%[1]q])`, name)
}

func judgeTags(gauge *check.Gauge, pages []*site.Page) {
	var items []api.Item
	for _, page := range pages {
		for _, name := range wantedTags {
			if content(page, name) == "" {
				items = append(items, site.Finding(page, "head", "The page has no %s.", name))
			}
		}
		for _, name := range []string{openGraphImage, xImage} {
			if written := content(page, name); written != "" && !site.IsWeb(site.Parse(written)) {
				items = append(items, site.Finding(page, selectorOf(name), "%s is %.100q, and services need a whole address, with its host.", name, written))
			}
		}
		if page.First("twitter:card") == "" {
			items = append(items, site.Remark(page, "head", "The page has no twitter:card, which chooses the size of the preview."))
		}
	}
	gauge.Count(check.Tally{
		Examined: len(pages) * len(wantedTags), Items: items, Message: "Tags that are missing or unusable: " + check.Amount, Evidence: site.Card(items),
	})
}

// imageTags names the tags that give a page's images, each image once.
func imageTags(page *site.Page) []string {
	tags := slices.DeleteFunc([]string{openGraphImage, xImage}, func(name string) bool { return content(page, name) == "" })
	return slices.CompactFunc(tags, func(a, b string) bool { return content(page, a) == content(page, b) })
}

// preview is what an image's address gave.
type preview struct {
	// fault ends a sentence about an image that cannot be shown. doubt says why that cannot be told.
	fault string
	doubt *api.Reason

	path           string // on disk
	servedAs, kind string // media types: by the server's word, and by content
	size           image.Point
	bytes          int
	paintedPercent float64
	thumbnail      *image.NRGBA
}

func judgeImage(gauge *check.Gauge, page *site.Page, tag string, found *preview) {
	if found.doubt != nil {
		gauge.Omit(check.Gap{Count: 1, What: "image(s) that could not be fetched"})
		gauge.Undecided(*found.doubt, nil)
		return
	}
	tally := check.Tally{Examined: 1, Message: "Faults in preview images: " + check.Amount}
	for _, fault := range imageFaults(page, tag, found) {
		tally.Items = append(tally.Items, site.Finding(page, selectorOf(tag), "The image %.200s %s.", content(page, tag), fault))
	}
	tally.Evidence = site.Card(tally.Items)
	if found.thumbnail != nil {
		tally.Evidence = func() *image.NRGBA {
			if card := site.Card(tally.Items)(); card != nil {
				return picture.Grid(1, picture.OnChecker(found.thumbnail), card)
			}
			return picture.OnChecker(found.thumbnail)
		}
	}
	gauge.Count(tally)
}

func imageFaults(page *site.Page, tag string, found *preview) (faults []string) {
	if found.fault != "" {
		return []string{found.fault}
	}
	if kind := stated(page, tag, "type"); kind != "" && !sameType(kind, found.kind) {
		faults = append(faults, fmt.Sprintf("is %s, and %s:type says %s", found.kind, tag, kind))
	} else if !sameType(found.servedAs, found.kind) {
		faults = append(faults, fmt.Sprintf("is %s, and is served as %q", found.kind, found.servedAs))
	}
	width, height := cmp.Or(stated(page, tag, "width"), strconv.Itoa(found.size.X)), cmp.Or(stated(page, tag, "height"), strconv.Itoa(found.size.Y))
	if width != strconv.Itoa(found.size.X) || height != strconv.Itoa(found.size.Y) {
		faults = append(faults, fmt.Sprintf("is %d×%d px, and the tags say %s×%s", found.size.X, found.size.Y, width, height))
	}
	if found.paintedPercent < leastPainted {
		faults = append(faults, fmt.Sprintf("is blank: %.2g%% of it is unlike its commonest colour, and at least %g%% must be", found.paintedPercent, leastPainted))
	}
	return append(faults, sizeFaults(servicesOf(page, tag), found)...)
}

var otherSpellings = strings.NewReplacer("/jpg", "/jpeg", "/apng", "/png")

func sameType(a, b string) bool {
	return otherSpellings.Replace(site.MediaType(a)) == otherSpellings.Replace(b)
}
