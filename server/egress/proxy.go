// Package egress is a job's proxy. It serves the job's uploads, and decides where else its pages may connect.
// It is not meant for users.
package egress

import (
	"cmp"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/upload"
)

// maxFailures bounds the record of a page that makes up hosts without end.
const maxFailures = 1000

// Proxy is the only way out for a job's pages.
type Proxy struct {
	policy    Policy
	uploads   *upload.Set
	note      func(string)
	site      atomic.Pointer[Site]
	listener  net.Listener
	server    *http.Server
	transport *http.Transport
	forwarder *httputil.ReverseProxy
	stop      context.CancelFunc

	mu       sync.Mutex
	failures map[string]*api.Problem // by host:port
}

// Start listens on a free loopback port. note hears what the job's answer should mention.
func Start(policy Policy, uploads *upload.Set, note func(string)) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return Serve(listener, policy, uploads, note), nil
}

// Serve is Start on a listener that has been made already.
func Serve(listener net.Listener, policy Policy, uploads *upload.Set, note func(string)) *Proxy {
	ctx, stop := context.WithCancel(context.Background())
	silent := log.New(io.Discard, "", 0) // a page that drops a request is no news
	p := &Proxy{policy: policy, uploads: uploads, note: note, listener: listener, stop: stop, failures: map[string]*api.Problem{}}
	p.Show(Site{})
	p.transport = &http.Transport{
		DialContext:         func(_ context.Context, _, hostPort string) (net.Conn, error) { return p.dial(ctx, hostPort) },
		DisableCompression:  true,
		MaxIdleConnsPerHost: 6,
	}
	p.forwarder = &httputil.ReverseProxy{
		Rewrite:       keepAsSent,
		Transport:     p.transport,
		FlushInterval: -1,
		ErrorLog:      silent,
		// The page must see a network failure, as it would without us, and not a status that no server sent.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ErrorLog: silent, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = p.server.Serve(listener) }()
	return p
}

// keepAsSent puts back what ReverseProxy strips on behalf of servers behind it.
func keepAsSent(r *httputil.ProxyRequest) {
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, sent := r.In.Header[name]; sent {
			r.Out.Header[name] = values
		}
	}
}

// Address is the proxy's host:port.
func (p *Proxy) Address() string { return p.listener.Addr().String() }

// Close ends every connection, tunnels included.
func (p *Proxy) Close() {
	p.stop()
	_ = p.server.Close()
	p.transport.CloseIdleConnections()
}

// Unreached says why the last connection to an address's host and port was not made, or is nil.
func (p *Proxy) Unreached(address string) *api.Problem {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	port := "80"
	if parsed.Scheme == "https" || parsed.Scheme == "wss" {
		port = "443"
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), port))]
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodConnect:
		p.tunnel(w, r)
	case r.URL.Scheme != "http":
		// Another job's page that may reach loopback can find this port, but cannot address it as a proxy.
		http.Error(w, "this is a proxy", http.StatusBadRequest)
	case r.URL.Host == siteHost:
		p.serveSite(w, r)
	default:
		w.Header()["Content-Type"] = nil // or net/http guesses one where the server sent none
		p.forwarder.ServeHTTP(w, r)
	}
}

func (p *Proxy) dial(ctx context.Context, hostPort string) (net.Conn, error) {
	connection, problem := p.policy.dial(ctx, hostPort)
	p.mu.Lock()
	if problem == nil {
		delete(p.failures, hostPort)
	} else if len(p.failures) < maxFailures {
		p.failures[hostPort] = problem
	}
	p.mu.Unlock()
	if problem == nil {
		return connection, nil
	}
	if problem.Code == api.Blocked {
		p.note("blocked: " + problem.Detail)
	}
	return nil, problem
}

// tunnel carries https, and WebSockets of both kinds.
func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	remote, err := p.dial(r.Context(), r.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = remote.Close() }()
	local, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	closeBoth := func() { _, _ = local.Close(), remote.Close() }
	defer closeBoth()
	defer context.AfterFunc(r.Context(), closeBoth)()
	if _, err := io.WriteString(local, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(remote, buffered)
		closeBoth()
	}()
	_, _ = io.Copy(local, remote)
}
