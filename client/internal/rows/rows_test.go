package rows

import (
	"fmt"
	"strings"
	"testing"
)

func read(text string) (Table, error) {
	if strings.ContainsAny(text, "[{") {
		return Read("rows.json", []byte(text))
	}
	return Read("rows.csv", []byte(text))
}

func TestATableReadsTheSameHoweverItIsSaved(t *testing.T) {
	const want = "[map[id:a title:Hello, you] map[id:007 title:1,5; \"or\" so]]"
	for name, text := range map[string]string{
		"commas":           "id,title\na,\"Hello, you\"\n007,\"1,5; \"\"or\"\" so\"\n",
		"semicolons":       "id;title\r\na;Hello, you\r\n007;\"1,5; \"\"or\"\" so\"",
		"tabs":             "id\ttitle\ra\tHello, you\r007\t\"1,5; \"\"or\"\" so\"\r",
		"told":             "sep=;\nid;title\na;Hello, you\n007;\"1,5; \"\"or\"\" so\"",
		"titled and loose": "Spring promos,,\n,,\n id , title,\n\na, \"Hello, you\",\n,,\n007 ,\"1,5; \"\"or\"\" so\",,\n,,\n",
		"JSON":             `[{"id": "a", "title": "Hello, you"}, {"title": "1,5; \"or\" so", "id": "007"}]`,
		"JSON Lines":       `{"id": "a", "title": "Hello, you"}` + "\n" + `{"title": "1,5; \"or\" so", "id": "007"}`,
	} {
		table, err := read(text)
		var got []map[string]string
		for _, row := range table.Rows {
			got = append(got, row.Fields)
		}
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s gave %v and %v", name, got, err)
		}
	}
}

func TestOneColumnAndJSONsValues(t *testing.T) {
	for text, want := range map[string]string{
		"name\nAda\nLovelace; Ada\n": "map[name:Lovelace; Ada]",
		`[{}, {"n": 12345678901234567890, "no": null, "yes": true, "list": [1, "a"]}]`: `map[list:[1,"a"] n:12345678901234567890 no: yes:true]`,
	} {
		if table, err := read(text); err != nil || len(table.Rows) != 2 || fmt.Sprint(table.Rows[1].Fields) != want {
			t.Errorf("%q gave %v and %v", text, table, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, says := range map[string]string{
		"": "no header", "id,title\n": "no rows", "id,id\na,b": `two columns named "id"`, "id\nCaf\uFFFD": "line 2 is not UTF-8", "[1,": "not a JSON list",
		"id,title\na,b\nc,Hello, you\nd,e": "line 3: it has 3 fields", "id,title\na,b\nc,5\" disk\nd,e": "line 3: a field has a stray quote",
		"id,title\na,b\nc,\"open\nd,e": "line 3: a quote is not closed", `[{"id": 1}, 2]`: "item 2: it is not an object",
	} {
		table, err := read(text)
		if err == nil {
			err = fmt.Errorf("%s: %w", table.Rows[1].Place, table.Rows[1].Fault)
		}
		if !strings.Contains(err.Error(), says) {
			t.Errorf("%q gave %v, want %q", text, err, says)
		}
	}
}

func TestFieldsStayTextInAQuery(t *testing.T) {
	row := Row{Fields: map[string]string{"a b": "1+1 & 2#%", "lang": "é"}}
	if got := row.AddTo("p.html?lang=en&kept=1#top"); got != "p.html?kept=1&a%20b=1%2B1%20%26%202%23%25&lang=%C3%A9#top" {
		t.Errorf("got %s", got)
	}
}

func TestAFieldCannotLeadAFileOutOfItsFolder(t *testing.T) {
	for _, c := range [][2]string{
		{"out/{a}.mp4", "../x"}, {"out/{a}.mp4", `..\x`}, {"{a}.mp4", "/etc/x"}, {"out/{a}/x.mp4", ".."}, {"out/{a}{a}/x.mp4", "."}, {"out/.{a}/x.mp4", "."},
		{"{a}/x.mp4", ""}, {"{a}/config", ".git"}, {"{a}.mp4", "a\nb"},
	} {
		if name, err := Pattern(c[0]).Fill(map[string]string{"a": c[1]}); err == nil {
			t.Errorf("%q in %s gave %s", c[1], c[0], name)
		}
	}
	if name, err := Pattern("../.out/{a}/{b}.mp4").Fill(map[string]string{"a": "{b}", "b": "v1..2 é"}); err != nil || name != "../.out/{b}/v1..2 é.mp4" {
		t.Errorf("got %s and %v", name, err)
	}
}
