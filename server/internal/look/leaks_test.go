package look

import "testing"

func TestALeakIsToldFromAWordThatIsMeant(t *testing.T) {
	for words, want := range map[string]string{
		"$NaN": "NaN", "Hello undefined": "undefined", "Hello, null!": "null", "[object Object]": "[object Object]", "NaN% done": "NaN", "NaN/NaN/NaN": "NaN",
		"You have NaN items": "NaN", "Page 1 of undefined": "undefined", "Due Invalid Date": "Invalid Date", "Dear {{ user.name }}": "{{ user.name }}",
		"Hi ${name}": "${name}", "undefinedundefined": "undefined", "Total €Infinity": "Infinity", "undefined": "undefined", "Signed in as undefined": "undefined",
		"The contract is null and void.": "", "an undefined term": "", "undefined behaviour": "", "Division by zero is undefined.": "", "Nancy's naan": "",
		"The function returns NaN or null.": "", `It printed "[object Object]".`: "", "To Infinity and beyond": "", "Send it to /dev/null": "", "annulled": "",
		"We reject the null hypothesis.": "", "Her role was left undefined.": "",
		"In JavaScript, a plain object prints as [object Object].": "",
	} {
		if got, _ := leakIn(suspect{Words: words}, 0); got != want {
			t.Errorf("in %q it found %q, want %q", words, got, want)
		}
	}
	for name, c := range map[string]struct {
		text    suspect
		samples int
		want    string
	}{
		"a manual's word":       {suspect{Words: "null"}, 3, ""},
		"a manual's price":      {suspect{Words: "$NaN"}, 3, "NaN"},
		"a default":             {suspect{Words: "undefined", Column: "Default"}, 0, ""},
		"a name":                {suspect{Words: "undefined", Column: "Name"}, 0, "undefined"},
		"emphasised in English": {suspect{Words: "undefined", Around: "It was left undefined for years."}, 0, ""},
	} {
		if got, _ := leakIn(c.text, c.samples); got != c.want {
			t.Errorf("%s gave %q, want %q", name, got, c.want)
		}
	}
}
