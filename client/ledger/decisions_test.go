package ledger_test

import (
	"testing"

	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

func review(kind, verdict, by string) ledger.Review {
	return ledger.Review{Kind: kind, Verdict: verdict, By: by, Reason: "Looked at it."}
}

func waiver(rule string) ledger.Waiver {
	return ledger.Waiver{Check: "one", Rule: rule, Until: "2030-01-31", Owner: "Ada", Reason: "Soon."}
}

func TestReviews(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": styled, "style.css": "", ledger.ProjectFile: oneCheck + "reviews: [visual]"})
	p.Run()
	p.Says(p.Stands("a unproven pass").Rows[0].Why, "no visual review")
	p.Must(p.Review("a", review("other", ledger.Accept, "Ada")))
	p.Stands("a unproven pass")
	p.Must(p.Review("a", review("visual", ledger.Accept, "Ada")))
	p.Stands("a approved pass")

	// Only its maker withdraws an objection.
	p.Must(p.Review("a", review("visual", ledger.Object, "Bo")))
	p.Must(p.Review("a", review("visual", ledger.Accept, "Ada")))
	p.Says(p.Stands("a failing pass").Rows[0].Why, "Bo objected: Looked at it.")
	p.Must(p.Snapshot(""))
	p.Clone().Stands("a failing pass")
	p.Must(p.Review("a", review("visual", ledger.Accept, "Bo")))
	p.Stands("a approved pass")

	p.Write("style.css", "a {}")
	p.Run()
	p.Says(p.Stands("a unproven pass").Rows[0].Why, "visual review has expired: style.css changed")
	p.Says(p.Review("a", ledger.Review{Kind: "visual", Verdict: ledger.Accept, By: "Ada", Reason: " "}), "a reason")
}

func TestATextReviewLastsWhileTheWordsDo(t *testing.T) {
	const page = styled + `<h1 class="big">Good day</h1><img alt="A cup"><script>out.textContent = 'Saved'; size = 1</script>`
	p := ledgertest.New(t, files{"a.html": page, "style.css": "", ledger.ProjectFile: oneCheck + "reviews: [text]"})
	p.Run()
	p.Must(p.Review("a", review(ledger.TextReview, ledger.Accept, "Ada")))
	p.Must(p.Snapshot(""))
	for _, c := range []struct{ page, style, stage string }{
		{page, "h1 { color: red }", "approved"},
		{styled + "<main>\r\n<h2 class=\"small\">Good\r\n day</h2><img alt='A cup'></main><script>out.textContent = 'Saved'; size = 2</script>", "", "approved"},
		{page + "<p>Bye", "", "unproven"},
		{styled + `<h1>Good day</h1><img alt="A mug"><script>out.textContent = 'Saved'</script>`, "", "unproven"},
		{styled + `<h1>Good day</h1><img alt="A cup"><script>out.textContent = 'Lost'</script>`, "", "unproven"},
		{page, `h1::after { content: "!" }`, "unproven"},
	} {
		clone := p.Clone()
		clone.Write("a.html", c.page)
		clone.Write("style.css", c.style)
		clone.Run()
		clone.Stands("a " + c.stage + " pass")
	}
}

func TestATextReviewExpiresWithAFileOfAnyKindThatMayHoldWords(t *testing.T) {
	for name, stage := range (files{"t.xml": "unproven", "t.tsv": "unproven", "strings": "unproven", "t.png": "approved"}) {
		p := ledgertest.New(t, files{"a.html": "get " + name, name: "Free shipping", ledger.ProjectFile: oneCheck + "reviews: [text]"})
		loadPages(t, p)
		p.Run()
		p.Must(p.Review("a", review(ledger.TextReview, ledger.Accept, "Ada")))
		p.Write(name, "No refunds")
		p.Run()
		p.Stands("a " + stage + " pass")
	}
}

func TestARulingSettlesOnlyWhatNeedsOne(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "size=needs_review", "b.html": "size=needs_review errors=timeout", "c.html": "size=11", ledger.ProjectFile: oneCheck})
	p.Run()
	ruling := ledger.Review{Check: "one", Verdict: ledger.Accept, By: "Ada", Reason: "It is meant."}
	p.Must(p.Review("a", ruling))
	p.Must(p.Review("b", ruling))
	p.Says(p.Review("c", ruling), "a failure takes a waiver")
	p.Run(everything)
	p.Must(p.Snapshot(""))
	p.Clone().Stands("a approved pass; b unproven no_verdict; c failing fail")

	ruling.Verdict = ledger.Object
	p.Must(p.Review("b", ruling))
	p.Write("a.html", "size=needs_review, edited")
	p.Run()
	p.Stands("a unproven no_verdict; b failing fail; c failing fail")
}

func TestAWaiverExcusesOneRuleForATime(t *testing.T) {
	p := ledgertest.New(t, files{"a.html": "one.size=11"})
	p.Run()
	p.Says(p.Waive("a", waiver("errors")), "nothing to waive")
	p.Says(p.Waive("a", waiver("sise")), "it has errors, size")
	p.Says(p.Waive("a", ledger.Waiver{Check: "one", Rule: "size", Until: "2030-01-31", Reason: "Soon."}), "an owner")
	p.Must(p.Waive("a", waiver("size")))
	p.Stands("a approved waived pass")

	for _, c := range [][2]string{
		{"one.size=11 one.errors=1", "a failing fail pass"},
		{"one.size=11 one.errors=timeout", "a unproven no_verdict pass"},
		{"one.size=timeout", "a unproven no_verdict pass"},
		{"one.size=11 two.size=11", "a failing waived fail"},
		{"one.size=11 two.size=n/a two.errors=n/a", "a unproven waived not_applicable"},
		{"mended", "a approved pass pass; waiver"},
	} {
		p.Write("a.html", c[0])
		if p.Run().Holds() {
			t.Errorf("the gate holds with %s", c[0])
		}
		p.Stands(c[1])
	}
	p.Says(p.Look().Problems, "no longer needed", "vernier waive a --rule one/size --remove")

	p.Write("a.html", "one.size=11")
	p.Run()
	p.Today = p.Today.AddDate(0, 0, 30)
	p.Stands("a approved waived pass")
	p.Today = p.Today.AddDate(0, 0, 1)
	p.Says(p.Stands("a failing fail pass; waiver").Problems, "expired after 2030-01-31")
	p.Says(p.Waive("a", waiver("size")), "has passed")
	p.Must(p.Unwaive("a", "one", "size"))
	p.Stands("a failing fail pass")
}
