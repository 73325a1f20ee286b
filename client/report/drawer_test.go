package report_test

import (
	"fmt"
	"testing"

	"github.com/vernier/vernier/client/api"
)

func TestBackClosesWhatWasOpened(t *testing.T) {
	var v visit
	v.follow("stage=failing")
	v.click(cellAt("cup", "one"))
	v.click(".evidence button")
	v.sees(whatIsOpen, "[drawer,picture]")
	v.eval("history.back()")
	v.sees(whatIsOpen, "[drawer]")
	v.eval("history.back()")
	v.sees(whatIsOpen+" + location.hash + "+focused, "[]#stage=failingone fail")
	v.eval("history.forward()")
	v.sees(whatIsOpen, "[drawer]")
	// Closing it by hand leaves no entry behind.
	v.press("Escape")
	v.sees(whatIsOpen+" + location.hash + ';'", "[]#stage=failing;")
	v.eval("history.back()")
	v.sees(whatIsOpen+" + "+rowsShown, "[][cup,edited,new,odd,clock]")
	v.pay(t, api.Scene{}, boardFile(everyState(t)))
}

func TestEnlargingShowsThatPictureLarge(t *testing.T) {
	const shown = `(image => image.naturalWidth + ' as ' + Math.round(image.width))(document.querySelector('#picture[open] img'))`
	v := visit{width: 1400}
	v.click(cellAt("cup", "one"))
	v.click(".evidence figure:last-child button")
	v.sees(shown, "1280 as 1280")
	v.press("Escape")
	v.sees(whatIsOpen+" + "+focused, "[drawer]Enlarge page.png")
	v.do(api.Step{Resize: &api.Size{Width: phoneWidth, Height: 740}})
	for _, c := range [][2]string{{"last", "1280 as 960"}, {"first", "36 as 360"}} {
		v.click(".evidence figure:" + c[0] + "-child button")
		v.sees(shown, c[1])
		v.click("#picture button")
	}
	v.pay(t, api.Scene{}, boardFile(everyState(t)))
}

func TestOnlyAClickOnTheBackdropClosesTheDrawer(t *testing.T) {
	// Steps have no double-click, so its second half is sent from the page.
	const secondClick = `for (const type of ['mousedown', 'mouseup', 'click']) {
		%s.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, detail: 2, clientX: 50, clientY: 400 }));
	}`
	v := visit{width: 1000}
	v.click(cellAt("cup", "two"))
	for _, beneath := range []string{"drawer", "drawer.querySelector('[data-key=close]')"} {
		v.eval(fmt.Sprintf(secondClick, beneath))
		v.seesAtOnce(whatIsOpen, "[drawer]")
	}
	command, backdrop := *api.Element(".command code"), *api.Point(50, 400)
	v.do(api.Step{Drag: &api.Drag{From: command, To: backdrop}})
	v.seesAtOnce(whatIsOpen+" + getSelection() + ';'", "[drawer]vernier gate cup --check two --all;")
	v.do(api.Step{Drag: &api.Drag{From: backdrop, To: command}})
	v.seesAtOnce(whatIsOpen, "[drawer]")
	v.do(api.Step{Click: &backdrop})
	v.sees(whatIsOpen, "[]")
	v.pay(t, api.Scene{}, boardFile(everyState(t)))
}

func TestTheDrawerNamesWhatALinkGetsWrong(t *testing.T) {
	v := visit{width: phoneWidth}
	v.follow("subject=old/cup&check=one")
	v.sees(inDrawer, "has no subject “old/cup”")
	v.click("#drawer .link")
	v.sees(inDrawer, "cuponefail")
	v.follow("subject=cup&check=won")
	v.sees(inDrawer, "cup has no check “won”")
	v.pay(t, api.Scene{}, boardFile(everyState(t)))
}
