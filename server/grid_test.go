package server_test

import (
	"image"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/explore/grid"
	"github.com/vernier/vernier/server/servertest"
)

// The grid finds controls with the page toolkit, so this holds the two together.
func TestTheGridClicksTheFirstControlsThatTheToolkitFinds(t *testing.T) {
	const part = `<!doctype html><body>
		<button name=hidden hidden>a</button><button name=disabled disabled>b</button><a name=away href="/away">c</a><input name=text>
		<span name=listener>d</span><button name=button>e</button><input name=box type=checkbox><b name=role role=menuitem>f</b><button name=fifth>g</button>
		<script>
			document.currentScript.parentElement.querySelector("span").addEventListener("click", () => {});
			addEventListener("click", event => (self.clicked ??= []).push(event.target.getAttribute("name")));
		</script>`
	page, err := grid.Parse("part.html", []byte(part))
	if err != nil {
		t.Fatal(err)
	}
	text, files := grid.Grid{Pages: [grid.Slots]*grid.Page{page, nil, nil, page}, Slot: image.Pt(300, 100), PressAtMS: 50}.Document()
	uploads := []client.Upload{client.Bytes("grid.html", []byte(text))}
	for name, data := range files {
		uploads = append(uploads, client.Bytes(name, data))
	}
	seen, err := client.New(servertest.URL(t)).Measure(t.Context(), api.MeasureRequest{
		Scene:   api.Scene{Source: api.Source{File: "grid.html"}, View: api.View{Width: 300, Height: 100}},
		TimesMS: []float64{100},
		Values:  map[string]string{"clicked": `clicked.join(" ")`, "queries": grid.Reaches + `.filter(reach => reach.kind === "query").length`},
	}, uploads...)
	if err != nil {
		t.Fatal(err)
	}
	values := seen.Frames[0].Values
	if got, want := string(values["clicked"]), `"listener button box role listener button box role"`; got != want {
		t.Errorf("clicked %s, want %s", got, want)
	}
	if got := string(values["queries"]); got != "0" {
		t.Errorf("the search for controls was taken for %s reaches of one page into another", got)
	}
}
