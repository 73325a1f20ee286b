package page

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// The bits of Input.dispatchKeyEvent's modifiers.
var modifierBits = map[string]int64{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

var keyAliases = map[string]string{"ctrl": "Control", "controlormeta": "Control", "cmd": "Meta", "esc": "Escape", "return": "Enter"}

// keyNamed finds a key by its character, by its KeyboardEvent.key, or by its code.
func keyNamed(name string) (kb.Key, bool) {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 {
		return keyFor(r), true
	}
	if alias, ok := keyAliases[strings.ToLower(name)]; ok {
		name = alias
	}
	for _, r := range slices.Sorted(maps.Keys(kb.Keys)) {
		if key := kb.Keys[r]; strings.EqualFold(key.Key, name) || (strings.EqualFold(key.Code, name) && !key.Shift) {
			return *key, true
		}
	}
	return kb.Key{}, false
}

// keyFor is the key that types a character. chromedp's table gives named keys code points of their own, which
// are real letters too, so it serves for ASCII only.
func keyFor(r rune) kb.Key {
	if r == '\n' {
		r = '\r'
	}
	if key, ok := kb.Keys[r]; ok && r < unicode.MaxASCII {
		return *key
	}
	return kb.Key{Key: string(r), Text: string(r), Unmodified: string(r), Print: true}
}

func (p *Page) sendKey(ctx context.Context, key kb.Key, down bool, modifiers int64) error {
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: key.Key, Code: key.Code,
		WindowsVirtualKeyCode: key.Windows, Modifiers: modifiers}
	if key.Shift {
		event.Modifiers |= modifierBits["Shift"]
	}
	switch {
	case down && key.Print && modifiers&^modifierBits["Shift"] == 0:
		event.Type, event.Text, event.UnmodifiedText = input.DispatchKeyEventTypeKeyDown, key.Text, key.Unmodified
	case down:
		event.Type = input.DispatchKeyEventTypeRawKeyDown
	}
	return browser.Send(p.session, input.DispatchKeyEvent, event).Err(ctx)
}

// press holds the keys of a chord down in order, and lets go in reverse.
func (p *Page) press(ctx context.Context, chord string) error {
	names := strings.Split(chord, "+")
	if strings.HasSuffix(chord, "+") {
		names = append(names[:len(names)-2], "+")
	}
	var keys []kb.Key
	var modifiers int64
	for _, name := range names {
		key, ok := keyNamed(name)
		if !ok {
			return api.Problemf(api.Invalid, "%q is not a key; name one as KeyboardEvent.key does, such as Enter, ArrowLeft or Control+a", name)
		}
		if modifiers == modifierBits["Shift"] && len(key.Text) == 1 && key.Print {
			key = keyFor(unicode.ToUpper(rune(key.Text[0])))
		}
		keys, modifiers = append(keys, key), modifiers|modifierBits[key.Key]
		if err := p.sendKey(ctx, key, true, modifiers); err != nil {
			return err
		}
	}
	for _, key := range slices.Backward(keys) {
		modifiers &^= modifierBits[key.Key]
		if err := p.sendKey(ctx, key, false, modifiers); err != nil {
			return err
		}
	}
	return nil
}

func (p *Page) typeText(ctx context.Context, typing api.Typing) error {
	if typing.Selector != "" {
		if err := p.operate(ctx, typing.Selector, "focusElement"); err != nil {
			return err
		}
	}
	for _, r := range strings.ReplaceAll(typing.Text, "\r\n", "\n") {
		for _, down := range []bool{true, false} {
			if err := p.sendKey(ctx, keyFor(r), down, 0); err != nil {
				return err
			}
		}
	}
	return nil
}
