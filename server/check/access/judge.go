package access

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

const (
	panelSide  = 480 // px
	mostPanels = 6
)

// finding is what one rule found out about one control.
type finding struct {
	// fault, if there is one, is a sentence without its subject.
	fault string
	// exempt says that the fault is listed and not counted.
	exempt bool
	// unexamined, if the rule could not tell, is what the control is as a check.Gap.
	unexamined string
	box        api.Box
	shown      *image.NRGBA // the page with the fault marked
}

// control is one control, with a finding from each rule that applies to it.
type control struct {
	where    api.Where
	findings map[string]finding
	// ignored makes every finding exempt.
	ignored bool
}

var tallyMessages = map[string]string{
	names:    "Controls without a name: ",
	keyboard: "Controls that the keyboard never reaches or never leaves: ",
	focus:    "Controls whose focus does not show: ",
	pointer:  "Controls that a click on their middle misses: ",
}

// judge counts each control once, and each offender in the first state that shows it.
func judge(controls []control, gaps check.Gaps, sheet *check.Sheet) {
	for _, rule := range counts {
		tally := check.Tally{Message: tallyMessages[rule] + check.Amount}
		listed, examined := map[string]bool{}, map[string]bool{}
		var panels []*image.NRGBA
		for _, c := range controls {
			found, applies := c.findings[rule]
			if !applies || listed[c.where.Selector] {
				continue
			}
			found.exempt = found.exempt || c.ignored
			if !found.exempt && found.unexamined == "" {
				examined[c.where.Selector] = true
			}
			if found.fault == "" {
				continue
			}
			listed[c.where.Selector] = !found.exempt
			tally.Items = append(tally.Items, api.Item{
				Message: c.where.Selector + " " + found.fault, Where: &c.where, Box: &found.box, Ignored: found.exempt,
			})
			if found.shown != nil && !found.exempt && len(panels) < mostPanels {
				panels = append(panels, picture.Caption(found.shown, c.where.Selector+" "+found.fault))
			}
		}
		if len(panels) > 0 {
			tally.Evidence = func() *image.NRGBA { return picture.Grid(3, panels...) }
		}
		tally.Examined = len(examined)
		sheet.Rule(rule).Count(tally)
		sheet.Rule(rule).Omit(gaps.Plus(unexamined(controls, rule, examined)...)...)
	}
}

// unexamined has a gap for each control that a rule could tell nothing about in any state.
func unexamined(controls []control, rule string, examined map[string]bool) (gaps []check.Gap) {
	counted := maps.Clone(examined)
	for _, c := range controls {
		if what := c.findings[rule].unexamined; what != "" && !c.ignored && !counted[c.where.Selector] {
			gaps, counted[c.where.Selector] = append(gaps, check.Gap{Count: 1, What: what}), true
		}
	}
	return gaps
}

// rolesOfContent take no name: a screen reader reads what they hold.
var rolesOfContent = []string{
	"", "generic", "none", "listitem", "paragraph", "LabelText", "LayoutTable", "LayoutTableRow", "LayoutTableCell", "row", "table",
	"list", "group", "article", "sectionheader", "sectionfooter", "banner", "main", "navigation", "figure", "strong", "emphasis", "code",
	"dialog", "alertdialog", "alert", "status", "rowgroup", "time", "mark", "term", "definition", "tabpanel", "complementary", "contentinfo",
}

// needsName is false for a control that is offered to nobody who would need its name. A screen reader announces
// one that is disabled or out of sight like any other.
func needsName(node scene.Accessible, about description, tabbed bool) bool {
	announced := !node.Ignored && !slices.Contains(rolesOfContent, node.Role)
	return tabbed || (!about.AriaHidden && (announced || about.usable()))
}

// nameFault says what is wrong with a control's name, if anything.
func nameFault(node scene.Accessible, about description) string {
	switch {
	case about.NamedByBrowser && speakable(node.Name) && !speakable(about.Text):
		return fmt.Sprintf("has only the browser's own name, %q, which does not say what it is for; give it a label or an aria-label.", node.Name)
	case speakable(node.Name) && !node.Ignored:
		return ""
	case about.AriaHidden:
		return "is hidden from the accessibility tree by aria-hidden, and so has no name."
	case (node.Ignored || slices.Contains(rolesOfContent, node.Role)) && speakable(about.Text):
		return ""
	case node.Ignored || node.Role == "generic":
		return "has no name and no text; give it text, or a role and an aria-label."
	}
	return "has the role " + node.Role + " and no name; give it text, a label or an aria-label."
}

// speakable is false for white space and for the private characters of icon fonts.
func speakable(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.In(r, unicode.Co, unicode.Cf, unicode.Cc) })
}
