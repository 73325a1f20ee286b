package ratchet

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

// answer is what is said of going from one value of an option to another, and of going back. An empty value is none.
type answer struct{ from, to, forth, back string }

// anyChange is for an option in which every change counts.
func anyChange(option, one, other string) []answer {
	return []answer{
		{"", one, option + " was set to " + one, option + " was taken out"},
		{one, other, option + " changed from " + one + " to " + other, option + " changed from " + other + " to " + one},
	}
}

const nameA, nameB = `{"name":"a"}`, `{"name":"b"}`

func list(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

// exceptions is for a list of what is left unjudged.
func exceptions(option string) []answer {
	return []answer{
		{"", `["a"]`, option + ` gained "a"`, ""},
		{`["a","b"]`, `["b","c","d"]`, option + ` gained "c"; ` + option + ` gained "d"`, option + ` gained "a"`},
		{`["a","b"]`, `["b","a"]`, "", ""},
	}
}

// replacement is for a list that stands in place of the check's own.
func replacement(option, one, other, shownOther, whenTakenOut string) []answer {
	return []answer{
		{"", list(one), option + " was set to " + list(one), whenTakenOut},
		{list(one, other), list(one), option + " lost " + shownOther, ""},
		{list(one, other), list(other, one), "", ""},
	}
}

// answers has every option of every check.
func answers() map[string][]answer {
	all := map[string][]answer{
		"timeout_ms":                 {{"", "1", "", ""}, {"1", "2", "", ""}},
		"evidence":                   {{"", `"all"`, "", ""}, {`"all"`, `"none"`, "", ""}},
		"max_pages":                  {{"", "1", "", ""}, {"1", "2", "", ""}},
		"source.headers":             {{"", `{"a":"b"}`, "", ""}},
		"source.storage_state":       {{"", `{"cookies":[]}`, "", ""}},
		"source.ignore_https_errors": {{"", "true", "", ""}},
		"skip":                       exceptions("skip"),
		"ignore":                     exceptions("ignore"),
		"view.hide":                  exceptions("view.hide"),
		"states":                     replacement("states", nameA, nameB, `"b"`, ""),
		"stages":                     replacement("stages", nameA, nameB, `"b"`, "stages was taken out"),
		"themes":                     replacement("themes", nameA, nameB, `"b"`, "themes was taken out"),
		"exports":                    replacement("exports", `{"format":"png"}`, `{"format":"mp4"}`, `{"format":"mp4"}`, "exports was taken out"),
		"hosts": {
			{list(nameA), "", "hosts was taken out", ""},
			{list(nameA, nameB), list(nameA), `hosts changed from [{"name":"a"},{"name":"b"}] to [{"name":"a"}]`, ""},
		},
		"limits": {
			{"", `{"size":{"max":11,"min":1}}`, "the min of size went from 2 to 1; the max of size went from 10 to 11", ""},
			{`{"size":{"max":8}}`, "", "the max of size went from 8 to 10", ""},
			{"", `{"size":{"max":10}}`, "", ""},
			{`{"other":{"min":0.5}}`, "", "the min of other, 0.5, was taken out", ""},
		},
		"max_controls": {
			{"", "11", "max_controls was set to 11", ""},
			{"", "12", "", ""},
			{"13", "", "max_controls was taken out", ""},
			{"3", "0", "max_controls changed from 3 to 0", ""},
		},
		"margin_percent": {
			{"5", "", "margin_percent was taken out", ""},
			{"", "0", "", ""},
			{"5", "4", "margin_percent changed from 5 to 4", ""},
		},
		"level": {
			{`"AAA"`, "", "level was taken out", ""},
			{`"AAA"`, `"AA"`, `level changed from "AAA" to "AA"`, ""},
			{"", `"AA"`, "", ""},
		},
		"scope": {
			{`"site"`, "", "scope was taken out", ""},
			{`"site"`, `"page"`, `scope changed from "site" to "page"`, ""},
			{"", `"page"`, `scope was set to "page"`, "scope was taken out"},
		},
		"still": {
			{"", "true", "still was set to true", ""},
			{"false", "true", "still changed from false to true", ""},
			{"", "false", "", ""},
		},
		"preview": {
			{`{"at_ms":1}`, "", "preview was taken out", ""},
			anyChange("preview", `{"at_ms":1}`, `{"at_ms":2}`)[1],
		},
		"audio":          {{`[{"file":"a.mp3"}]`, "", "audio was taken out", ""}},
		"page_audio":     {{"true", "", "page_audio was taken out", ""}},
		"margins.top":    {{"5", "4", "margins.top changed from 5 to 4", ""}},
		"margins.right":  {{"5", "", "margins.right was taken out", ""}},
		"margins.bottom": {{"5", "4", "margins.bottom changed from 5 to 4", ""}},
		"margins.left":   {{"5", "4", "margins.left changed from 5 to 4", ""}},
		"spec": {
			{`{"max_bytes":5,"min_lufs":-16}`, `{"max_bytes":6,"min_lufs":-18}`, "spec.max_bytes changed from 5 to 6; spec.min_lufs changed from -16 to -18", ""},
			{`{"max_bytes":5}`, `{"max_bytes":0}`, "spec.max_bytes changed from 5 to 0", "spec.max_bytes changed from 0 to 5"},
			{`{"audio":true,"duration_ms":1,"fps":30}`, "", "spec.audio was taken out; spec.duration_ms was taken out; spec.fps was taken out", ""},
			{`{"height":1,"width":1}`, `{"width":1}`, "spec.height was taken out", ""},
			{`{"fps":30}`, `{"fps":60}`, "spec.fps changed from 30 to 60", "spec.fps changed from 60 to 30"},
		},
		"expect": {
			{list(nameA), "", `expect lost or changed "a"`, ""},
			{list(nameA, nameB), list(nameB, nameA), "", ""},
		},
		"expect.min": {
			{"2", "1", "the min of a went from 2 to 1", ""},
			{"2", "", "the min of a, 2, was taken out", "a had no bounds of its own, and was given some"},
		},
		"expect.max": {
			{"1", "2", "the max of a went from 1 to 2", ""},
			{"1", "", "the max of a, 1, was taken out", "a had no bounds of its own, and was given some"},
		},
		"expect.message": {{`"Mind the menu."`, "", "", ""}},
		"expect.ink":     {{`"left"`, `"top"`, `expect lost or changed "a"`, `expect lost or changed "a"`}},
		"expect.over":    {{`"loop"`, "", `expect lost or changed "a"`, `expect lost or changed "a"`}},
		"expect.threshold": {
			{"", "25", "the threshold of a went from 24 to 25", ""},
			{"", "24", "", ""},
			{"0", "", "the threshold of a went from 0 to 24", ""},
		},
		"expect.name": {{`"a"`, `"b"`, `expect lost or changed "a"`, `expect lost or changed "b"`}},
	}
	for _, option := range []string{"matrix", "motion", "view.full_page"} {
		all[option] = []answer{
			{"true", "", option + " was taken out", ""},
			{"true", "false", option + " changed from true to false", ""},
			{"", "false", "", ""},
		}
	}
	for _, option := range []string{"ignore_antialiasing", "view.unscrolled"} {
		all[option] = []answer{{"", "true", option + " was set to true", ""}}
	}
	all["masks"] = []answer{{"", `["#a"]`, `masks gained "#a"`, ""}}
	all["threshold"] = []answer{{"", "1", "threshold was set to 1", ""}, {"", "0", "", ""}}
	for _, option := range []string{"class", "view.selector"} {
		all[option] = []answer{{"", `"wide"`, option + ` was set to "wide"`, ""}, anyChange(option, `"wide"`, `"expands"`)[1]}
	}
	for values, options := range map[[2]string]string{
		{"1", "2"}: "at_ms rest_ms view.width view.height view.scale view.refresh_hz view.seed expect.at_ms expect.refresh_hz",
		{`"a"`, `"b"`}: "baseline site_url scroller source.html source.url source.file source.path source.init_script view.background view.css view.color_scheme " +
			"view.device view.locale view.timezone view.compositor view.clock view.now expect.property expect.value expect.baseline",
		{"true", "false"}: "run_scripts source.spa view.reduced_motion view.cross_origin_isolated expect.download",
		{`[{"eval":"a"}]`, `[{"eval":"a"},{"eval":"b"}]`}: "steps",
		{`{"x":1}`, `{"x":2}`}:                            "expect.region",
	} {
		for option := range strings.FieldsSeq(options) {
			all[option] = anyChange(option, values[0], values[1])
			if strings.HasPrefix(option, "expect.") {
				const changed = `expect lost or changed "a"`
				all[option] = []answer{{"", values[0], changed, changed}, {values[0], values[1], changed, changed}}
			}
		}
	}
	return all
}

// request is the JSON of a request in which one option has this value.
func request(option, value string) string {
	outer, inner, nested := strings.Cut(option, ".")
	switch {
	case nested && outer == "expect" && value == "":
		return `{"expect":[{"name":"a"}]}`
	case nested && outer == "expect":
		return `{"expect":[{"name":"a","` + inner + `":` + value + `}]}`
	case value == "":
		return "{}"
	case nested:
		return `{"` + outer + `":{"` + inner + `":` + value + `}}`
	}
	return `{"` + option + `":` + value + `}`
}

var defaultLimits = map[string]api.Limit{"size": {Min: new(2.0), Max: new(10.0)}}

func said(t *testing.T, check, before, after string, limits map[string]api.Limit) string {
	t.Helper()
	var was, is object
	if err := errors.Join(json.Unmarshal([]byte(before), &was), json.Unmarshal([]byte(after), &is)); err != nil {
		t.Fatal(err)
	}
	return strings.Join(Loosenings(check, was, is, limits), "; ")
}

func holdTo(t *testing.T, check, option string, answers []answer) {
	t.Helper()
	for _, a := range answers {
		from, to := request(option, a.from), request(option, a.to)
		for _, c := range [][3]string{{from, to, a.forth}, {to, from, a.back}} {
			if got := said(t, check, c[0], c[1], defaultLimits); got != c[2] {
				t.Errorf("%s: from %s to %s the ratchet says %q, want %q", check, c[0], c[1], got, c[2])
			}
		}
	}
}

// ownAnswers are for an option that means something else in one check than in the others.
var ownAnswers = map[string][]answer{
	"visual/states": {{`[{"name":"a"}]`, "", "states was taken out", ""}},
}

func TestWhatIsSaidOfEachOption(t *testing.T) {
	all, unused := answers(), answers()
	for _, check := range api.CheckNames() {
		for option := range optionsOf(t, check) {
			rows, isOwn := ownAnswers[check+"/"+option]
			if !isOwn {
				rows = all[option]
			}
			if len(rows) == 0 {
				t.Errorf("%s of %s is not among the answers", option, check)
			}
			holdTo(t, check, option, rows)
			delete(unused, option)
		}
	}
	for option := range unused {
		t.Errorf("no check has the option %s", option)
	}
}

func TestWhatOnlyANewerServiceKnows(t *testing.T) {
	for _, check := range []string{"smoke", "unheard-of"} {
		for option, answers := range answers() {
			holdTo(t, check, option, answers)
		}
		for _, option := range []string{"unheard_of", "view.unheard_of"} {
			holdTo(t, check, option, anyChange(option, "1", "2"))
		}
		holdTo(t, check, "spec.unheard_of", []answer{{"1", "", "spec.unheard_of was taken out", ""}})
	}
}

func TestALimitCountsUntilItsDefaultIsKnown(t *testing.T) {
	const want = "the max of size was set to 5, and no gate has told its default"
	if got := said(t, "smoke", "{}", `{"limits":{"size":{"max":5}}}`, nil); got != want {
		t.Errorf("the ratchet says %q, want %q", got, want)
	}
}
