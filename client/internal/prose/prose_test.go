package prose

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.html", "\ufeff<h1 class=big>Good\r\n day</h1><img alt='A cup' src=cup.png>", "Good day A cup"},
		{"A.HTML", `<meta name="description" content="A shop"><meta name="viewport" content="width=1">`, "A shop"},
		{"a.svg", `<style>a::after { content: "New" }</style><script>id = "x-1"</script><text>Hi</text>`, "New Hi"},
		{"a.css", `a { color: red; justify-content: "no"; content: '!' }`, "!"},
		{"a.js", `out.textContent = 'ok'; kind = 'click'; say("all is well") // "A comment"`, "ok all is well"},
		{"a.js", "list = `<li title=\"One\">${n} left</li>`", "One left"},
		{"a.tsx", "const a = <p>Hello there</p>", "Hello there"},
		{"a.md", "# A  title", "# A title"},
		{"a.png", "Not text", ""},
	} {
		if got := strings.Join(Words(c.name, c.text), " "); got != c.want || CanRead(c.name) != (c.want != "") {
			t.Errorf("%s with %q has the words %q, want %q; CanRead says %v", c.name, c.text, got, c.want, CanRead(c.name))
		}
	}
}
