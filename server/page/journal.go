package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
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
	"github.com/vernier/vernier/server/scene"
)

// journal is what went wrong in a page, and what we could not hold.
type journal struct {
	mainResponse
	errors         entries[pageError]
	consoleErrors  entries[string]
	failedRequests entries[api.FailedRequest]
	dialogs        entries[string]
	uncontrolled   []string
	// state is an Exception's, for those thrown from now on. stateNamed keeps a step from replacing it.
	state      string
	stateNamed bool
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
	scene.Exception
}

func (j *journal) addDialog(dialog cdppage.EventJavascriptDialogOpening) {
	text := clip(fmt.Sprintf("%s: %s", dialog.Type, dialog.Message))
	j.dialogs.add(text, text)
}

func (j *journal) addConsoleError(text string) {
	text = clip(text)
	j.consoleErrors.add(text, text)
}

func (j *journal) addUncontrolled(what string) {
	if !slices.Contains(j.uncontrolled, what) && len(j.uncontrolled) < maxEntries {
		j.uncontrolled = append(j.uncontrolled, what)
	}
}

func (w *watch) hearErrors(from browser.Session, method cdproto.MethodType, params jsonv2.Value) {
	j := &w.journal
	switch method {
	case cdproto.EventRuntimeExceptionThrown:
		if details := event[runtime.EventExceptionThrown](params).ExceptionDetails; details != nil {
			message := clip(describeException(details)) + w.page.placeOf(details)
			j.errors.add(message, pageError{from, details.ExceptionID, scene.Exception{Text: message, State: j.state}})
			// What is left of a page that our cap has stopped is not the page, and must not be judged as if it were.
			if strings.Contains(message, "RangeError: Array buffer allocation failed") {
				w.page.end(api.Problemf(api.PageCrashed, "the page asked for more memory than the limit of %d MiB: %s",
					w.page.options.Host.Limits().MemoryBytes>>20, message))
			}
		}
	case cdproto.EventRuntimeExceptionRevoked:
		id := event[runtime.EventExceptionRevoked](params).ExceptionID
		j.errors.remove(func(e pageError) bool { return e.session == from && e.id == id }, func(e pageError) string { return e.Text })
	case cdproto.EventRuntimeConsoleAPICalled:
		called := event[runtime.EventConsoleAPICalled](params)
		if called.Type == runtime.ConsoleAPICalledTypeError || called.Type == runtime.ConsoleAPICalledTypeAssert {
			var words []string
			for _, arg := range called.Args {
				words = append(words, describeObject(arg))
			}
			j.addConsoleError(strings.Join(words, " "))
		}
	case cdproto.EventLogEntryAdded:
		// The browser's own complaints, such as a refused script. Requests and workers are heard directly.
		entry := event[log.EventEntryAdded](params).Entry
		if entry != nil && entry.Level == log.EntryLevelError && entry.Source != log.EntrySourceNetwork && entry.Source != log.EntrySourceWorker {
			j.addConsoleError(entry.Text)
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
	for _, e := range j.errors.list {
		facts.Errors = append(facts.Errors, e.Text)
	}
	facts.ConsoleErrors, facts.FailedRequests, facts.Dialogs = j.consoleErrors.list, j.failedRequests.list, j.dialogs.list
	for _, of := range []api.Unlisted{
		unlistedOf("errors", j.errors), unlistedOf("console_errors", j.consoleErrors),
		unlistedOf("failed_requests", j.failedRequests), unlistedOf("dialogs", j.dialogs),
	} {
		if of.Overflowed || len(of.Repeats) > 0 {
			facts.Unlisted = append(facts.Unlisted, of)
			p.options.Host.Note(fmt.Sprintf("the page's errors, failed requests and dialogs are listed up to %d of each", maxEntries))
		}
	}
}

func unlistedOf[T any](list string, e entries[T]) api.Unlisted {
	maps.DeleteFunc(e.unlisted, func(_ string, repeats int) bool { return repeats == 0 })
	return api.Unlisted{List: list, Repeats: e.unlisted, Overflowed: e.overflowed}
}

// NameState says which state the page is in from now on, for the exceptions that it throws.
func (p *Page) NameState(name string) { p.watch.nameState(fmt.Sprintf("in the state %q", name), true) }

// FailedAddresses gives those of the requests that have failed so far. An upload's is its path.
func (p *Page) FailedAddresses() (addresses []string) {
	for _, failed := range p.watch.copyJournal().failedRequests.list {
		addresses = append(addresses, withoutQuery(failed.URL))
	}
	return addresses
}

// Exceptions gives what the page has thrown so far.
func (p *Page) Exceptions() (thrown []scene.Exception) {
	for _, e := range p.watch.copyJournal().errors.list {
		thrown = append(thrown, e.Exception)
	}
	return thrown
}
