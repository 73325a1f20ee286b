package egress

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/upload"
)

// startProxy serves files whose content is their name, and gives a client that goes through it.
func startProxy(t *testing.T, allow string, names ...string) (*Proxy, *http.Client) {
	t.Helper()
	uploads, err := upload.NewSet(t.TempDir(), 10)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if err := uploads.Add(name, strings.NewReader(name)); err != nil {
			t.Fatal(err)
		}
	}
	policy, err := NewPolicy([]string{allow}, true)
	if err != nil {
		t.Fatal(err)
	}
	proxy, err := Start(policy, uploads, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	return proxy, &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{
		Proxy:           http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.Address()}),
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}}
}

// fetch gives "STATUS BODY", or "failed".
func fetch(client *http.Client, address string, header http.Header) string {
	request, _ := http.NewRequest(http.MethodGet, address, nil)
	request.Header = header
	answer, err := client.Do(request)
	if err != nil {
		return "failed"
	}
	defer func() { _ = answer.Body.Close() }()
	body, _ := io.ReadAll(answer.Body)
	return fmt.Sprintf("%d %s", answer.StatusCode, body)
}

func TestServesUploads(t *testing.T) {
	proxy, client := startProxy(t, "", "index.html", "docs/index.html", "50% #1?.txt")
	for address, want := range map[string]string{
		URL(""):                     "200 index.html",
		URL("docs/"):                "200 docs/index.html",
		URL("docs") + "?a=1":        "200 docs/index.html",
		URL("50% #1?.txt"):          "200 50% #1?.txt",
		Origin + "/%2e%2e/gone.css": "404",
		URL("favicon.ico"):          "404",
	} {
		if got := fetch(client, address, nil); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	if got := fetch(client, URL("index.html"), http.Header{"Range": {"bytes=6-"}}); got != "206 html" {
		t.Errorf("a range gave %q", got)
	}
	if got := proxy.uploads.Missing(); !slices.Equal(got, []string{"favicon.ico", "gone.css"}) {
		t.Errorf("missed %q, want favicon.ico and gone.css", got)
	}
	proxy.Show(Site{HTML: "inline"})
	if root, index := fetch(client, URL(""), nil), fetch(client, URL("index.html"), nil); root != "200 inline" || index != "200 index.html" {
		t.Errorf("beside inline HTML, the root is %q and index.html %q", root, index)
	}
	if got := fetch(http.DefaultClient, "http://"+proxy.Address()+"/index.html", nil); !strings.HasPrefix(got, "400") {
		t.Errorf("a request to the proxy's own port gave %q", got)
	}
}

func TestGuardStopsTheConnectionItself(t *testing.T) {
	for _, secure := range []bool{false, true} {
		var connections atomic.Int32
		listener := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.RawQuery) }))
		listener.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				connections.Add(1)
			}
		}
		if secure {
			listener.StartTLS()
		} else {
			listener.Start()
		}
		defer listener.Close()
		address := strings.Replace(listener.URL, "127.0.0.1", "app.localhost", 1) + "/?a;b"

		guarded, client := startProxy(t, "")
		if got := fetch(client, address, nil); got != "failed" || connections.Load() != 0 {
			t.Errorf("guarded %s: got %q and %d connections", address, got, connections.Load())
		}
		if problem := guarded.Unreached(address); problem == nil || problem.Code != api.Blocked {
			t.Errorf("guarded %s: the reason is %v", address, problem)
		}
		control, client := startProxy(t, listener.Listener.Addr().String())
		if got := fetch(client, address, nil); got != "200 a;b" || connections.Load() != 1 || control.Unreached(address) != nil {
			t.Errorf("allowed %s: got %q and %d connections", address, got, connections.Load())
		}
	}
}

func TestClosedPortIsLoadFailed(t *testing.T) {
	listener := httptest.NewServer(nil)
	proxy, client := startProxy(t, listener.Listener.Addr().String())
	listener.Close()
	got := fetch(client, listener.URL, nil)
	if problem := proxy.Unreached(listener.URL); got != "failed" ||
		problem == nil || problem.Code != api.LoadFailed || !strings.Contains(problem.Detail, "refused") {
		t.Errorf("got %q because %v", got, problem)
	}
}

func TestStreamArrivesAtOnceAndEndsWithTheProxy(t *testing.T) {
	ended := make(chan struct{})
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "1000") // ReverseProxy flushes an answer of unknown length by itself
		_, _ = io.WriteString(w, "first\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		close(ended)
	}))
	defer listener.Close()
	proxy, client := startProxy(t, "loopback")
	answer, err := client.Get(listener.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = answer.Body.Close() }()
	if line, err := bufio.NewReader(answer.Body).ReadString('\n'); line != "first\n" {
		t.Errorf("got %q, %v", line, err)
	}
	proxy.Close()
	select {
	case <-ended:
	case <-time.After(5 * time.Second):
		t.Error("the connection outlived the proxy")
	}
}
