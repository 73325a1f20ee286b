package page

import (
	"fmt"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/scene"
)

// defineToolkit is the same text for every page, so a tab can be given it, and can compile it, before its job is known.
// The brackets have V8 compile the function at once, where it would otherwise read it twice.
var defineToolkit = "self.__vernierStart = (function (settings) {'use strict'; delete self.__vernierStart;\n" + documentScript +
	"});\n//# sourceURL=" + ownScriptURL

// startToolkit runs next after defineToolkit, ahead of a document's own scripts.
func (s scriptSettings) startToolkit() string {
	return fmt.Sprintf("__vernierStart(%s);\n//# sourceURL=%s", asJSON(s), ownScriptURL)
}

func addScript(to browser.Session, source string) sent {
	return browser.Send(to, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source})
}

// Warm gives an empty tab our scripts, and runs them once in the blank document that the page will replace.
// Its renderer keeps what it compiled. Nothing is waited for: the tab takes its commands in order.
func Warm(tab *browser.Tab) {
	addScript(tab.Session, defineToolkit)
	tab.Equipped = true
	for _, script := range []string{defineToolkit, settingsFor(scene.PageDefaults, time.Now()).startToolkit()} {
		browser.Send(tab.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: script})
	}
}
