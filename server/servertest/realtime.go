package servertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// RealTime gives a line of script that no clock of ours can hold. It keeps in `now` the real seconds since it ran, as a server pushes them.
func RealTime(t testing.TB) string {
	pusher := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		for began := time.Now(); r.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			_, _ = fmt.Fprintf(w, "data: %f\n\n", time.Since(began).Seconds())
			w.(http.Flusher).Flush()
		}
	}))
	t.Cleanup(pusher.Close)
	return fmt.Sprintf("let now = 0; new EventSource(%q).onmessage = e => now = +e.data;", pusher.URL)
}
