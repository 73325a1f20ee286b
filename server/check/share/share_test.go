package share_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check/checktest"
	"github.com/vernier/vernier/server/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// card is 480×240 and white, with a black box of 120×120 at so many px from the left.
func card(left int) *image.NRGBA {
	p := image.NewNRGBA(image.Rect(0, 0, 480, 240))
	picture.Fill(p, p.Rect, color.NRGBA{R: 255, G: 255, B: 255, A: 255})
	picture.Fill(p, image.Rect(left, 0, left+120, 120), color.NRGBA{A: 255})
	return p
}

func corner(of *image.NRGBA, side int) (png string) {
	return string(picture.PNG(of.SubImage(image.Rect(0, 0, side, side)).(*image.NRGBA)))
}

func page(imageURL, more string) string {
	return fmt.Sprintf(`<!doctype html><meta property=og:title content=T><meta property=og:description content=D><meta property=og:image content=%[1]q>
		<meta name=twitter:title content=T><meta name=twitter:description content=D><meta name=twitter:image content=%[1]q>%s`, imageURL, more)
}

func run(t *testing.T, request api.ShareRequest, files map[string]string) *api.Result {
	t.Helper()
	var uploads []client.Upload
	for name, content := range files {
		uploads = append(uploads, client.Bytes(name, []byte(content)))
	}
	result, err := client.New(servertest.URL(t)).Share(t.Context(), request, uploads...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestImages(t *testing.T) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, card(0), nil); err != nil {
		t.Fatal(err)
	}
	sound := string(picture.PNG(card(0)))
	for name, c := range map[string]struct{ file, content, more, fault string }{
		"sound":             {"a.png", sound, `<meta property=og:image:width content=480><meta property=og:image:height content=240>`, ""},
		"a JPEG":            {"a.jpg", photo.String(), `<meta property=og:image:type content=image/jpg>`, ""},
		"another type":      {"a.jpg", photo.String(), `<meta property=og:image:type content=image/png>`, "is image/jpeg, and og:image:type says image/png"},
		"misnamed":          {"a.png", photo.String(), "", `is served as "image/png"`},
		"another size":      {"a.png", sound, `<meta property=og:image:height content=630>`, "is 480×240 px, and the tags say 480×630"},
		"blank":             {"a.png", string(picture.PNG(card(480))), "", "is blank"},
		"cut off":           {"a.png", sound[:len(sound)/2], "", "cannot be decoded"},
		"the second's size": {"a.png", sound, `<meta property=og:image content=https://bakery.example/b.png><meta property=og:image:width content=9>`, ""},
		"an icon":           {"a.png", corner(card(16), 32), "", "is 32×32 px: Facebook needs at least 200×200"},
		"too heavy":         {"a.jpg", photo.String() + strings.Repeat("\x00", 5<<20), "", "MB: X takes at most 5 MB"},
		"an SVG":            {"a.svg", "<svg/>", "", "no PNG, JPEG, GIF or WebP"},
		"not published":     {"a.png", "", `<meta property=og:url content=https://bakery.example/>`, "is not among the uploads"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"index.html": page("https://bakery.example/img/"+c.file+"?v=2", c.more)}
			if c.content != "" {
				files["img/"+c.file] = c.content
			}
			if result := run(t, api.ShareRequest{}, files); c.fault == "" {
				checktest.Expect(t, result, api.Pass, checktest.Is("image", api.Pass), checktest.Is("fresh", api.NotApplicable))
			} else {
				checktest.Expect(t, result, api.Fail, checktest.Is("tags", api.Pass))
				checktest.Offenders(t, result, "image", c.fault)
			}
		})
	}
}

func TestOpenGraphAloneWillDo(t *testing.T) {
	tags, _, _ := strings.Cut(page("https://bakery.example/a.png", ""), "<meta name=twitter")
	files := map[string]string{"index.html": tags + "<meta name=twitter:card content=summary_large_image>", "a.png": string(picture.PNG(card(0)))}
	checktest.Expect(t, run(t, api.ShareRequest{}, files), api.Pass)
	files["a.png"] = corner(card(0), 240)
	checktest.Offenders(t, run(t, api.ShareRequest{}, files), "image", "X's large card needs at least 300×157")
}

func TestASiteIsJudgedFromItsHomePage(t *testing.T) {
	const address = "https://bakery.example/a.png"
	files := map[string]string{
		"index.html": page(address, `<link rel=canonical href=https://bakery.example/><a href=menu.html></a><a href=cart.html></a>`),
		"menu.html": strings.Replace(page("/a.png", `<script>document.write('<meta property=og:title content=T>')</script>`),
			"og:title content=T", `og:title content=" "`, 1),
		"cart.html": `<meta name=robots content=noindex>`,
		"a.png":     string(picture.PNG(card(0))),
	}
	result := run(t, api.ShareRequest{}, files)
	checktest.Expect(t, result, api.Fail, checktest.Is("image", api.Pass))
	checktest.Offenders(t, result, "tags", "/menu.html head The page has no og:title", `og:image is "/a.png"`, `twitter:image is "/a.png"`)
	checktest.Expect(t, run(t, api.ShareRequest{Scope: api.ScopePage}, files), api.Pass)
	checktest.Expect(t, run(t, api.ShareRequest{Crawling: api.Crawling{MaxPages: 1}}, files), api.NoVerdict,
		checktest.Is("tags", api.NoVerdict), checktest.Is("image", api.NoVerdict))
}

func TestALivePageWithItsImageElsewhere(t *testing.T) {
	images := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "" {
			t.Error("the source's header went to another origin")
		}
		_, _ = w.Write(picture.PNG(card(0)))
	}))
	defer images.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, page(images.URL+"/a.png", `<style>@keyframes k { to { left: 30px } }</style>
			<div style="position: absolute; left: 0; top: 0; width: 30px; height: 30px; background: black; animation: k 1s linear">`))
	}))
	defer site.Close()
	request := api.ShareRequest{Preview: &api.Preview{View: api.View{Width: 120}}}
	request.Source = api.Source{URL: site.URL + "/post", Headers: map[string]string{"X-Key": "k"}}
	result := run(t, request, nil)
	checktest.Expect(t, result, api.Pass, checktest.Passes("fresh", 0, 0.01))
	if !slices.Contains(result.Loaded, api.Loaded{URL: images.URL + "/a.png"}) {
		t.Errorf("loaded is %v", result.Loaded)
	}
	request.Preview.AtMS = 500 // the box has moved by half its width: two strips of 60×120 in 480×240
	checktest.Expect(t, run(t, request, nil), api.Fail, checktest.Fails("fresh", 12.5, 0.5))

	images.Close()
	checktest.Expect(t, run(t, request, nil), api.NoVerdict, checktest.Is("tags", api.Pass), checktest.Is("image", api.NoVerdict))
}
