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
		{"a.tsv", "item\tprice", "item price"},
		{"a.html", `<iframe srcdoc="<p class='big red'>Free &amp;amp; fast"></iframe>`, "Free & fast"},
		{"a.html", `<img src="data:image/svg+xml,%3Ctext%3Esale%3C/text%3E"><iframe src="data:text/html;base64,PHA+aGk="></iframe>`, "sale hi"},
		{"a.html", `<script type="application/json">"sold"</script><b onclick="alert('oops')" style="--tip: 'new'">`, `"sold" oops new`},
		{"a.html", `<style>b::after { content: attr(data-n) }</style><b data-n=3 data-id=x1 data-tip="Try it"><x-a class="a b" heading=Sale>`, "3 Try it Sale"},
		{"a.svg", `<text><![CDATA[a > b]]></text>`, "a > b"},
		{"a.css", `a { content: counter(n) " of " url("x.png") 'ten'; --image: url("a;b.png") }`, "of ten"},
		{"a.cjs", `price = "€5"; unit = "5px"`, "€5"},
		{"a.png", "Not text", ""},
	} {
		if got := strings.Join(Words(c.name, c.text), " "); got != c.want || CanRead(c.name) != (c.want != "") {
			t.Errorf("%s with %q has the words %q, want %q; CanRead says %v", c.name, c.text, got, c.want, CanRead(c.name))
		}
	}
}
