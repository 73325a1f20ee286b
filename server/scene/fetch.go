package scene

import (
	"context"
	"net/http"
	"net/url"

	"github.com/vernier/vernier/client/api"
)

// FetchingJob is a Job that can also ask for addresses without opening a page.
type FetchingJob interface {
	Fetcher(source api.Source) (Fetcher, error)
}

// Fetcher asks for addresses as a page of its source would: through the job's proxy and policy, with the source's
// headers and cookies and the browser's trust in certificates, and recorded as loaded. It is safe for concurrent use,
// but not while the job has a page open.
type Fetcher interface {
	// Start is the source's own address.
	Start() *url.URL
	// Get follows no redirect. No answer is a Blocked, LoadFailed or Timeout problem.
	Get(ctx context.Context, address *url.URL) (*http.Response, error)
}
