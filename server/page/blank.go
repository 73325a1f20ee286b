package page

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/server/browser"
)

// blank is a tab that shows empty documents at any origin, without asking that origin for them. Our scripts run there
// on the real clock, with none of a site's own about.
type blank struct {
	browser.Session

	mu      sync.Mutex
	failure string // of the last request that failed
}

func newBlank(ctx context.Context, session browser.Session) (*blank, error) {
	b := &blank{Session: session}
	session.Listen(b.hear)
	documents := fetch.EnableParams{Patterns: []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}}
	return b, browser.Send(session, fetch.Enable, documents).Err(ctx)
}

func (b *blank) hear(method cdproto.MethodType, params jsonv2.Value) {
	if method == cdproto.EventFetchRequestPaused {
		go browser.Send(b.Session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: event[fetch.EventRequestPaused](params).RequestID, ResponseCode: 200,
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}}, Body: []byte("<!doctype html>"),
		})
	}
	if method == cdproto.EventNetworkLoadingFailed {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.failure = event[networkEvent](params).ErrorText
	}
}

func (b *blank) lastFailure() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.failure
}

// runAt runs a script in an empty document of an origin, awaits its value and decodes that into result.
// An origin that cannot be shown is a thrown error, like the script's own.
func (b *blank) runAt(ctx context.Context, origin, script string, result any) error {
	shown, err := browser.Call(ctx, b.Session, cdppage.Navigate, cdppage.NavigateParams{URL: origin + "/"})
	if refused(err) || shown.ErrorText != "" {
		return &thrown{fmt.Sprintf("%s is no origin that a browser opens", origin)}
	}
	if err != nil {
		return err
	}
	answer, err := browser.Call(ctx, b.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: script, AwaitPromise: new(true), ReturnByValue: new(true)})
	if err != nil {
		return err
	}
	if answer.ExceptionDetails != nil {
		return &thrown{describeException(answer.ExceptionDetails)}
	}
	return json.Unmarshal(answer.Result.Value, result)
}
