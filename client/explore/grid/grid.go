// Package grid puts up to four ordinary pages in one document. It serves package explore, and is not meant for users.
//
// What a page has to itself by being a page stays its own: its html and body, its viewport, its folder, its
// random numbers. All else is shared, as in any host, so that selectors, keyframes, ids and globals can collide.
//
// The viewport is the size of one slot and the grid overflows it. That makes vw, media queries and innerWidth
// right with no rewriting; a picture of the whole grid is one of the full page.
//
// A grid clicks controls only when the service opens it, as it finds them with the service's page toolkit.
package grid

import (
	"embed"
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/vernier/vernier/client/bundle"
)

// Slots is how many pages a grid holds, in rows of two.
const Slots = 4

// Expressions for a measurement of a grid.
const (
	// UsedRandom is whether any page has asked for a random number.
	UsedRandom = "vernierGrid.usedRandom()"
	// Reaches lists what in one page can reach into another, as a list of Reach.
	Reaches = "vernierGrid.reaches()"
)

// Reach is one way in which the page in one slot touches that in another.
type Reach struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Kind string `json:"kind"` // selector, query, keyframes, global or id
	Name string `json:"name"`
}

//go:embed grid.css *.js
var assets embed.FS

var (
	gridStyles = bundle.Join(assets, ".", "grid.css")
	gridScript = bundle.Join(assets, ".", "owner.js", "styles.js", "window.js", "addresses.js", "reaches.js", "main.js")
)

// Grid is a composition.
type Grid struct {
	Pages     [Slots]*Page // nil for an empty slot
	Slot      image.Point  // in CSS px
	Seed      uint32
	PressAtMS float64 // when every page's first controls are clicked; 0 for never
}

// Box is where a slot lies.
func Box(slot int, size image.Point) image.Rectangle {
	return image.Rectangle{Max: size}.Add(image.Pt(slot%2*size.X, slot/2*size.Y))
}

// settings has a twin in types.d.ts.
type settings struct {
	Seed      uint32              `json:"seed"`
	PressAtMS float64             `json:"pressAtMS"`
	Parts     [Slots]*partSetting `json:"parts"`
}

type partSetting struct {
	Base  string   `json:"base"`
	Files []string `json:"files"`
}

// Document gives the grid's text, and the files that it needs beside the pages' own.
func (g Grid) Document() (text string, files map[string][]byte) {
	var head, body strings.Builder
	files, given := map[string][]byte{}, settings{Seed: g.Seed, PressAtMS: g.PressAtMS}
	for slot, page := range g.Pages {
		if page == nil {
			continue
		}
		maps.Copy(files, page.lifted)
		given.Parts[slot] = &partSetting{page.base.String(), append([]string{}, page.Files...)}
		for _, style := range page.styles {
			write(&head, inSlot(style, slot, html.Attribute{Key: "data-vernier-sheet", Val: strconv.Itoa(slot)}))
		}
		box := Box(slot, g.Slot)
		fmt.Fprintf(&body, `<vernier-slot data-vernier-frame data-vernier-slot="%d" style="left: %dpx; top: %dpx">`, slot, box.Min.X, box.Min.Y)
		write(&body, page.standIn(slot))
		fmt.Fprintf(&body, `</vernier-slot><script>vernierGrid.parsed(%d)</script>`, slot)
	}
	encoded, _ := json.Marshal(given) // plain values, with < escaped
	return fmt.Sprintf(`<!doctype html><html data-vernier-frame><meta charset="utf-8"><link rel="icon" href="data:,">
<style>%s:root { --vernier-width: %dpx; --vernier-height: %dpx }</style>
<script>(() => { const settings = %s;
%s})()</script>%s<script>vernierGrid.headsLoaded()</script>
<body data-vernier-frame><vernier-grid data-vernier-frame>%s</vernier-grid>`,
		gridStyles, g.Slot.X, g.Slot.Y, encoded, gridScript, &head, &body), files
}

// standIn is the page with vernier-html, vernier-head and vernier-body in place of the three that a document has once.
func (p *Page) standIn(slot int) *html.Node {
	mark := html.Attribute{Key: "data-vernier-frame", Val: strconv.Itoa(slot)}
	attributes := append(slices.Clone(p.root.Attr), mark, html.Attribute{Key: "data-vernier-root", Val: mark.Val})
	root := &html.Node{Type: html.ElementNode, Data: "vernier-html", Attr: attributes}
	if p.quirks {
		root.Attr = append(root.Attr, html.Attribute{Key: "data-vernier-quirks"})
	}
	head := &html.Node{Type: html.ElementNode, Data: "vernier-head", Attr: []html.Attribute{{Key: mark.Key}}}
	for _, script := range p.scripts {
		head.AppendChild(inSlot(script, slot))
	}
	body := inSlot(p.body, slot, mark)
	body.Data, body.DataAtom = "vernier-body", 0
	root.AppendChild(head)
	root.AppendChild(body)
	return root
}

// inSlot copies a tree, with the slot in the address of each of its scripts: a module that two pages share then
// runs for both.
func inSlot(node *html.Node, slot int, more ...html.Attribute) *html.Node {
	copied := &html.Node{Type: node.Type, DataAtom: node.DataAtom, Data: node.Data, Namespace: node.Namespace, Attr: slices.Concat(node.Attr, more)}
	for i, a := range copied.Attr {
		if node.Data == "script" && a.Key == "src" && strings.HasPrefix(a.Val, "/") && !strings.HasPrefix(a.Val, "//") {
			path, _, _ := strings.Cut(a.Val, "#")
			copied.Attr[i].Val = fmt.Sprintf("%s%svernier-slot=%d", path, map[bool]string{false: "?", true: "&"}[strings.Contains(path, "?")], slot)
		}
	}
	for child := range node.ChildNodes() {
		copied.AppendChild(inSlot(child, slot))
	}
	return copied
}

func write(text *strings.Builder, node *html.Node) {
	_ = html.Render(text, node) // a parsed tree renders, and a builder takes it
}

var marks = regexp.MustCompile(`(\.inline-\d+\.js)?([?&]vernier-slot=\d)|\.inline-\d+\.js`)

// Unmark gives the addresses in a message as the pages' author knows them.
func Unmark(message string) string { return marks.ReplaceAllString(message, "") }
