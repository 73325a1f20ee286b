package site

import (
	"bytes"
	"compress/gzip"
	"slices"
	"strings"
	"testing"
)

func TestAlign(t *testing.T) {
	for _, c := range [][4]string{
		{"/", "", "/", "/"},
		{"/", "/index.html", "/", "/"},
		{"/", "/repo/", "/", "/repo/"},
		{"/", "/repo", "/", "/repo/"},
		{"/dist/", "/", "/dist/", "/"},
		{"/blog/post.html", "/blog/post", "/", "/"},
		{"/dist/blog/post.html", "/repo/blog/post/", "/dist/", "/repo/"},
		{"/", "/about.html", "/", "/"},
		{"/draft.html", "/products/kettle", "/", "/"},
	} {
		if served, public := align(c[0], c[1]); served != c[2] || public != c[3] {
			t.Errorf("%q published at %q: got %q and %q", c[0], c[1], served, public)
		}
	}
}

func TestWithin(t *testing.T) {
	layout := Layout{Served: Parse("http://localhost:3000/"), Public: Parse("https://a.example/repo/")}
	for written, want := range map[string]string{
		"next.html#top":                   "/blog/next.html",
		" ../café au lait/?q=a b\n":       "/caf%C3%A9%20au%20lait/?q=a%20b",
		"100%.html":                       "/blog/100%25.html",
		"a%2Fb":                           "/blog/a%2Fb",
		"HTTPS://A.example:443/repo":      "/",
		"http://localhost:3000/x":         "/x",
		"/repository/":                    "",
		"../../x":                         "",
		"http://localhost:3001/x":         "",
		"//a.example.other.example/repo/": "",
		"mailto:a@a.example":              "",
	} {
		if got, inside := layout.Within(layout.Resolve(&Page{Path: "/blog/post.html"}, written)); got != want || inside != (want != "") {
			t.Errorf("%q is %q, want %q", written, got, want)
		}
	}
}

func TestRobots(t *testing.T) {
	parsed := parseRobots([]byte("\uFEFFUser-agent: *\r\nDisallow: /admin # staff\r\nAllow: /admin/help\r\nDisallow: /*.pdf$\r\n" +
		"Disallow: /café\rDisallow: /%7Eann\rDisallow: /a%2Fb\rDisallow: /tie\rAllow: /tie\rDisallow: /robots\r" +
		"User-agent: other\r\nDisallow: /\r\nSitemap: https://a.example/map.xml"))
	for path, want := range map[string]bool{
		"/": false, "/admin/users": true, "/admin/help": false, "/Admin": false, "/a/b.pdf": true, "/a/b.pdf.html": false,
		"/caf%c3%a9/menu": true, "/~ann": true, "/a%2Fb": true, "/a/b": false, "/tie": false, "/robots.html": true, "/robots.txt": false,
	} {
		if parsed.forbids(ownAgent, path) != want {
			t.Errorf("forbids(%s) is not %v", path, want)
		}
	}
	if !slices.Equal(parsed.sitemaps, []string{"https://a.example/map.xml"}) {
		t.Errorf("the sitemaps are %q", parsed.sitemaps)
	}
}

func TestEachCrawlerHasItsOwnGroups(t *testing.T) {
	for text, want := range map[string][2]bool{ // whether /x is forbidden to us, and to Google
		"User-agent: *\nDisallow: /\nUser-agent: Googlebot\nDisallow:":                              {true, false},
		"User-agent: Googlebot/2.1\nDisallow: /":                                                    {false, true},
		"User-agent: Googlebot-Image\nDisallow: /":                                                  {false, false},
		"User-agent: VERNIER\nAllow: /\nUser-agent: *\nDisallow: /":                                 {false, true},
		"User-agent: a\n\nUser-agent: Vernier\nSitemap: /s\nUser-agent: googlebot\nDisallow: /x":    {true, true},
		"User-agent: *\nDisallow: /y\nUser-agent: other\nDisallow: /z\nUser-agent: *\nDisallow: /x": {true, true},
		"Disallow: /x\nUser-agent: *\nDisallow: /y":                                                 {false, false},
	} {
		parsed := parseRobots([]byte(text))
		if got := [2]bool{parsed.forbids(ownAgent, "/x"), parsed.forbids(searchAgent, "/x")}; got != want {
			t.Errorf("%q forbids %v, want %v", text, got, want)
		}
	}
}

func TestCanonicalsInLinkHeaders(t *testing.T) {
	got := canonicalsIn([]string{
		`</a.css>; rel=preload; title="x, </no>; rel=canonical", </a,b>; REL="alternate Canonical"`, `</c>; anchor="/d"; rel=canonical, </e>;rel=canonical`,
	})
	if !slices.Equal(got, []string{"/a,b", "/e"}) {
		t.Errorf("got %q", got)
	}
}

func TestNoindex(t *testing.T) {
	for directives, want := range map[string]bool{
		"NOINDEX, follow": true, "nofollow noindex": true, "max-snippet:5, none": true, "googlebot: noindex": true,
		"index, max-image-preview: none": false, "otherbot: nofollow, noindex": false, "noimageindex": false,
	} {
		if saysNoindex(directives) != want {
			t.Errorf("%q is not %v", directives, want)
		}
	}
}

func TestSitemapsAsPeopleSaveThem(t *testing.T) {
	const plain = `<urlset xmlns:image="i"><url><loc> https://a.example/é?a&amp;b </loc><image:image><image:loc>x</image:loc></image:image></url></urlset>`
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(plain))
	_ = zipper.Close()
	for _, content := range []string{
		"\uFEFF\n" + plain, zipped.String(), "https://a.example/é?a&b\r\n",
		`<rss version="2.0"><channel><link>https://a.example/</link><item><link>https://a.example/é?a&amp;b</link></item></channel></rss>`,
		`<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry><link rel="replies" href="/c"/><link href="https://a.example/é?a&amp;b"/></entry></feed>`,
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(plain, "é", "\xe9", 1),
	} {
		if pages, _, err := parseSitemap([]byte(content)); err != nil || !slices.Equal(pages, []string{"https://a.example/é?a&b"}) {
			t.Errorf("%.40q gave %q, %v", content, pages, err)
		}
	}
	for _, content := range []string{"", "<html></html>", plain[:50]} {
		if _, _, err := parseSitemap([]byte(content)); err == nil {
			t.Errorf("%q was read", content)
		}
	}
}

func TestAPageIsWhatACrawlerTakesFromIt(t *testing.T) {
	page, err := ParsePage(strings.NewReader(`<title> Fish &amp;
		chips </title><META NAME=Description CONTENT="Hot"><body><svg><title>Icon</title></svg><template><h1>Later</h1></template>
		<div hidden><h1>Hidden</h1></div><!-- <h1>Old</h1> --><main><p></p><h1>Main</h1><h3>One</h3><h3>Two</h3></main>`))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(page.Titles, []string{"Fish & chips"}) || page.First("description") != "Hot" ||
		len(page.Headings) != 3 || page.Headings[2] != (Heading{Element{"body > main > h3:nth-of-type(2)", "Two"}, 3}) {
		t.Errorf("got %+v", page)
	}
}
