package page

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/network"

	"github.com/vernier/vernier/client/api"
)

// hearWireStatus keeps an error status as the network process saw it. That may come before the request is
// announced, or after it has ended.
func (w *watch) hearWireStatus(params jsonv2.Value) {
	e := event[struct {
		RequestID  network.RequestID `json:"requestId"`
		StatusCode int               `json:"statusCode"`
	}](params)
	if e.StatusCode >= http.StatusBadRequest {
		w.requests.wireErrors[e.RequestID] = e.StatusCode
	}
}

func (w *watch) recordFailure(id network.RequestID, open *request, cause string) {
	delete(w.requests.unanswered, id)
	if !open.ownIcon {
		failed := w.failureOf(open.url, open.status, cause)
		w.journal.failedRequests.add(failed.String(), failed)
	}
}

func (w *watch) failureOf(url string, status int, cause string) api.FailedRequest {
	failed := api.FailedRequest{URL: w.page.shortURL(url), Status: status, Error: cause}
	if problem := w.page.options.Host.Unreached(url); problem != nil {
		failed.Status, failed.Error = 0, problem.Detail // any status was our proxy's
	}
	return failed
}

// failedRequests adds to those recorded the ones that only the wire shows: Chrome reports a stylesheet whose
// error page is not CSS as merely cancelled, and tells the page nothing of a shared worker's script.
func (w *watch) failedRequests() entries[api.FailedRequest] {
	failed := w.journal.failedRequests.clone()
	for id, status := range w.requests.wireErrors {
		if silent := w.requests.unanswered[id]; silent != nil && !silent.ownIcon {
			one := w.failureOf(silent.url, status, "")
			failed.add(one.String(), one)
		}
	}
	slices.SortStableFunc(failed.list, func(a, b api.FailedRequest) int { return cmp.Compare(a.URL, b.URL) })
	return failed
}
