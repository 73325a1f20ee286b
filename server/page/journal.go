package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/log"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
)

// A page that throws in every frame must not fill the service's memory.
const (
	maxEntries    = 1000
	maxEntryRunes = 500
)

// journal is what went wrong in a page, and what we could not hold.
type journal struct {
	mainResponse
	errors         []pageError
	consoleErrors  []string
	failedRequests []api.FailedRequest
	dialogs        []string
	uncontrolled   []string
	overflowed     bool
}

// mainResponse is how the request for the main document went.
type mainResponse struct {
	status      int
	address     string
	asked       string // the last address asked for, redirects included
	unreachable string // the address that the browser's error page stands in for
}

// pageError can be taken back: a rejection may find its handler later.
type pageError struct {
	session browser.Session
	id      int64
	text    string
}

func addEntry[T any](j *journal, list *[]T, entry T) {
	if len(*list) == maxEntries {
		j.overflowed = true
		return
	}
	*list = append(*list, entry)
}

func clip(text string) string {
	if runes := []rune(text); len(runes) > maxEntryRunes {
		return string(runes[:maxEntryRunes]) + "…"
	}
	return text
}

func (j *journal) addDialog(dialog cdppage.EventJavascriptDialogOpening) {
	addEntry(j, &j.dialogs, clip(fmt.Sprintf("%s: %s", dialog.Type, dialog.Message)))
}

func (j *journal) addUncontrolled(what string) {
	if !slices.Contains(j.uncontrolled, what) {
		addEntry(j, &j.uncontrolled, what)
	}
}

func (w *watch) hearErrors(from browser.Session, method cdproto.MethodType, params jsonv2.Value) {
	j := &w.journal
	switch method {
	case cdproto.EventRuntimeExceptionThrown:
		if details := event[runtime.EventExceptionThrown](params).ExceptionDetails; details != nil {
			message := clip(describeException(details)) + w.page.placeOf(details)
			addEntry(j, &j.errors, pageError{from, details.ExceptionID, message})
			// What is left of a page that our cap has stopped is not the page, and must not be judged as if it were.
			if strings.Contains(message, "RangeError: Array buffer allocation failed") {
				w.page.end(api.Problemf(api.PageCrashed, "the page asked for more memory than the limit of %d MiB: %s",
					w.page.options.Host.Limits().MemoryBytes>>20, message))
			}
		}
	case cdproto.EventRuntimeExceptionRevoked:
		id := event[runtime.EventExceptionRevoked](params).ExceptionID
		j.errors = slices.DeleteFunc(j.errors, func(e pageError) bool { return e.session == from && e.id == id })
	case cdproto.EventRuntimeConsoleAPICalled:
		called := event[runtime.EventConsoleAPICalled](params)
		if called.Type == runtime.ConsoleAPICalledTypeError || called.Type == runtime.ConsoleAPICalledTypeAssert {
			var words []string
			for _, arg := range called.Args {
				words = append(words, describeObject(arg))
			}
			addEntry(j, &j.consoleErrors, clip(strings.Join(words, " ")))
		}
	case cdproto.EventLogEntryAdded:
		// The browser's own complaints, such as a refused script. Requests and workers are heard directly.
		entry := event[log.EventEntryAdded](params).Entry
		if entry != nil && entry.Level == log.EntryLevelError && entry.Source != log.EntrySourceNetwork && entry.Source != log.EntrySourceWorker {
			addEntry(j, &j.consoleErrors, clip(entry.Text))
		}
	}
}

func describeException(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return strings.TrimPrefix(details.Text, "Uncaught ")
	}
	return describeObject(details.Exception)
}

func describeObject(object *runtime.RemoteObject) string {
	var text string
	if json.Unmarshal(object.Value, &text) == nil && text != "" {
		return text
	}
	if preview := object.Preview; preview != nil && object.Subtype == "" {
		var fields []string
		for _, field := range preview.Properties {
			fields = append(fields, field.Name+": "+field.Value)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	message, _, _ := strings.Cut(object.Description, "\n    at ")
	return cmp.Or(message, string(object.Value), string(object.Type))
}

// placeOf is " (file:line)" for the page's own code that threw, or "".
func (p *Page) placeOf(details *runtime.ExceptionDetails) string {
	places := []*runtime.CallFrame{{URL: details.URL, LineNumber: details.LineNumber}}
	if details.StackTrace != nil {
		places = append(slices.Clone(details.StackTrace.CallFrames), places...)
	}
	for _, place := range places {
		if place.URL != "" && place.URL != ownScriptURL {
			return fmt.Sprintf(" (%s:%d)", p.shortURL(place.URL), place.LineNumber+1)
		}
	}
	return ""
}

// shortURL is an upload's path, or any other address whole but for its password.
func (p *Page) shortURL(address string) string {
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return clip(address)
	case p.isUpload(address) && parsed.RawQuery != "":
		return strings.TrimPrefix(parsed.Path, "/") + "?" + parsed.RawQuery
	case p.isUpload(address):
		return cmp.Or(strings.TrimPrefix(parsed.Path, "/"), "/")
	}
	return clip(parsed.Redacted())
}

// Facts is what the page has done so far.
func (p *Page) Facts(ctx context.Context) (api.PageFacts, error) {
	return guard(ctx, p, func(ctx context.Context) (api.PageFacts, error) {
		motion, err := p.motion(ctx)
		if err != nil {
			return api.PageFacts{}, err
		}
		facts, err := call[api.PageFacts](ctx, p, p.watch.top(), "describeDocument")
		if err != nil {
			return facts, err
		}
		everyFrame, err := callEverywhere[api.PageFacts](ctx, p, "describeDocument")
		facts.Elements, facts.LoopMS = 0, motion.LoopMS
		for _, frame := range everyFrame {
			facts.Elements += frame.Elements
		}
		facts.Uncontrolled = p.Uncontrolled()
		p.addJournal(&facts)
		return facts, err
	})
}

// Uncontrolled names what has kept real time in spite of the virtual clock.
func (p *Page) Uncontrolled() []string {
	names := []string{}
	if p.settings.Virtual {
		names = append(names, p.watch.copyJournal().uncontrolled...)
	}
	slices.Sort(names)
	return names
}

func (p *Page) addJournal(facts *api.PageFacts) {
	j := p.watch.copyJournal()
	facts.Status = j.status
	facts.Errors = []string{}
	for _, e := range j.errors {
		facts.Errors = append(facts.Errors, e.text)
	}
	facts.ConsoleErrors = append([]string{}, j.consoleErrors...)
	facts.FailedRequests = j.failedRequests
	facts.Dialogs = append([]string{}, j.dialogs...)
	if j.overflowed {
		p.options.Host.Note(fmt.Sprintf("the page's errors, failed requests and dialogs are listed up to %d of each", maxEntries))
	}
}
