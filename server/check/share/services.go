package share

import (
	"cmp"
	"fmt"
	"image"
	"strings"

	"github.com/vernier/vernier/server/check/site"
)

const megabyte = 1 << 20

// service holds the limits that one publishes for the images of its previews.
type service struct {
	name      string
	least     image.Point
	mostSide  int // px; 0 for no limit
	mostBytes int
}

var (
	facebook   = service{name: "Facebook", least: image.Pt(200, 200), mostBytes: 8 * megabyte}
	xSummary   = service{name: "X", least: image.Pt(144, 144), mostSide: 4096, mostBytes: 5 * megabyte}
	xLargeCard = service{name: "X's large card", least: image.Pt(300, 157), mostSide: 4096, mostBytes: 5 * megabyte}
)

// servicesOf gives those that would show the image under a tag.
func servicesOf(page *site.Page, tag string) (services []service) {
	if tag == openGraphImage {
		services = append(services, facebook)
	}
	switch shownByX := cmp.Or(content(page, xImage), content(page, openGraphImage)); {
	case shownByX != content(page, tag):
		return services
	case strings.EqualFold(page.First("twitter:card"), "summary_large_image"):
		return append(services, xLargeCard)
	}
	return append(services, xSummary)
}

// sizeFaults has at most one fault for an image's sides and one for its weight, however many services refuse it.
func sizeFaults(services []service, found *preview) (faults []string) {
	var sides, weight []string
	for _, s := range services {
		if found.size.X < s.least.X || found.size.Y < s.least.Y {
			sides = append(sides, fmt.Sprintf("%s needs at least %d×%d", s.name, s.least.X, s.least.Y))
		} else if s.mostSide > 0 && max(found.size.X, found.size.Y) > s.mostSide {
			sides = append(sides, fmt.Sprintf("%s takes at most %[2]d×%[2]d", s.name, s.mostSide))
		}
		if found.bytes > s.mostBytes {
			weight = append(weight, fmt.Sprintf("%s takes at most %d MB", s.name, s.mostBytes/megabyte))
		}
	}
	if sides != nil {
		faults = append(faults, fmt.Sprintf("is %d×%d px: %s", found.size.X, found.size.Y, strings.Join(sides, ", and ")))
	}
	if weight != nil {
		faults = append(faults, fmt.Sprintf("is %.2f MB: %s", float64(found.bytes)/megabyte, strings.Join(weight, ", and ")))
	}
	return faults
}
