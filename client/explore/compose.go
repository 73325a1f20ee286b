package explore

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"net/url"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/explore/grid"
	"github.com/vernier/vernier/client/ledger"
)

//go:embed locate.js
var locateScript string

const defaultSelector = `:is([data-part="{id}"], [data-id="{id}"], [id="{id}"])`

// pageComposer uses the user's own page, which is given the ids and the seed.
type pageComposer struct{ *Explorer }

// composeFile is the compose page's path from the root, or empty if it is a URL.
func (s settings) composeFile() string {
	if strings.Contains(s.Compose, "://") || strings.HasPrefix(s.Compose, "${") {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(s.Compose, "/"), "?")
	return name
}

func (c pageComposer) request(a Arrangement) (ledger.Request, error) {
	ids := a.Parts()
	for i, id := range ids {
		ids[i] = strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(id))
	}
	address := fillIn(c.settings.Compose, map[string]string{"ids": strings.Join(ids, ","), "seed": fmt.Sprint(a.Seed)})
	subject := ledger.Subject{URL: address}
	if c.settings.composeFile() != "" {
		subject = ledger.Subject{File: strings.TrimPrefix(address, "/")}
	}
	return subject.Request(ledger.Check{})
}

func (c pageComposer) scene(a Arrangement) (s scene, err error) {
	request, err := c.request(a)
	if err != nil {
		return s, err
	}
	s.View = api.View{FullPage: true, Clock: api.ClockVirtual, Now: "2025-01-01T10:10:00Z"}
	if c.settings.composeFile() != "" {
		var known []string
		for _, id := range a.Parts() {
			known = append(known, c.parts[id].Files...)
		}
		s.uploads = []client.Upload{c.status.Project.Needed(known...)}
	}
	return s, json.Unmarshal(request.Body, &s.Scene)
}

// withoutScenery leaves flat colour behind the parts, since what their containers paint depends on how many there are.
func withoutScenery(selectors ...string) string {
	return fmt.Sprintf(`html, body { background-image: none !important }
body :has(%s) { background: none !important; border-color: transparent !important; box-shadow: none !important }`, strings.Join(selectors, ", "))
}

// located has a twin in locate.js.
type located struct {
	Selector string  `json:"selector"`
	Box      api.Box `json:"box"`
}

func (l located) rectangle() image.Rectangle {
	// Whole pixels inside the box: its rim is shared with its neighbours.
	return image.Rect(int(math.Ceil(l.Box.X)), int(math.Ceil(l.Box.Y)), int(l.Box.X+l.Box.Width), int(l.Box.Y+l.Box.Height))
}

func (c pageComposer) locate(ctx context.Context, s scene, selectors []string) ([]located, error) {
	given, _ := json.Marshal(selectors) // texts
	return evaluate[[]located](ctx, c.Explorer, s, fmt.Sprintf("(() => { %s\nreturn locate(%s); })()", locateScript, given))
}

func (c pageComposer) place(ctx context.Context, a Arrangement) (places [grid.Slots]place, err error) {
	s, err := c.scene(a)
	if err != nil {
		return places, err
	}
	var selectors []string
	for _, id := range a.Parts() {
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "<", `\3c `).Replace(id)
		selectors = append(selectors, fillIn(cmp.Or(c.settings.Selector, defaultSelector), map[string]string{"id": quoted}))
	}
	found, err := c.locate(ctx, s, selectors)
	if err != nil {
		return places, err
	} else if len(found) != len(selectors) {
		return places, cannotJudgef(`the parts cannot be told apart on the compose page; give each one's element data-part="ID", or set explore.selector`)
	}
	for i, slot := range a.filled() {
		places[slot] = place{found[i].rectangle(), found[i].Selector, found[i].Box}
	}
	return places, nil
}

// alone pins the part's element where it stood among the others, since the page lays one part out differently.
func (c pageComposer) alone(ctx context.Context, a Arrangement, slot int, at place) (scene, error) {
	s, err := c.scene(a.only(slot))
	if err != nil {
		return s, err
	}
	s.View.CSS = withoutScenery(at.selector) + fmt.Sprintf(`html { min-width: %dpx !important; min-height: %dpx !important }
%s { position: fixed !important; inset: %gpx auto auto %gpx !important; margin: 0 !important; box-sizing: border-box !important;
  width: %gpx !important; height: %gpx !important; max-width: none !important; max-height: none !important }`,
		at.box.Max.X, at.box.Max.Y, at.selector, at.exact.Y, at.exact.X, at.exact.Width, at.exact.Height)
	found, err := c.locate(ctx, s, []string{at.selector})
	if err == nil && (len(found) != 1 || found[0].rectangle() != at.box) {
		err = cannotJudgef("alone on the compose page, %s cannot be held in the same place; its element (%s) and those around it must have no transform",
			a.Slots[slot], at.selector)
	}
	return s, err
}

func (pageComposer) reaches(context.Context, Arrangement) ([]grid.Reach, error) { return nil, nil }

// The limit of the isolation check: a pinned element is not drawn to the byte as it was.
func (pageComposer) tolerance(size image.Point) (levels, pixels int) {
	return 24, size.X * size.Y / 400
}

func (c pageComposer) conceal(message string) string {
	request, _ := c.request(Arrangement{}) // a secret that is not set has stopped the run before
	return request.Conceal(message)
}
