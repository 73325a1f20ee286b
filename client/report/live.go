package report

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/vernier/vernier/client/ledger"
)

// restFactor is how many times as long as a look at the ledger took the next one waits, so that the board
// of a large project leaves the processor to the gate.
const restFactor = 4

// live serves a board that follows its ledger. It looks only when a page asks.
type live struct {
	*Board
	mu     sync.Mutex
	latest look
	next   time.Time
}

// look is the ledger at one moment. After an error it still holds the last view that there was.
type look struct {
	status   *ledger.Status
	view     json.RawMessage
	revision string
	err      error
}

// pulse is what a page asks for every second.
type pulse struct {
	Revision string          `json:"revision"`
	View     json.RawMessage `json:"view,omitempty"` // unless the page has this revision
	Running  []ledger.Work   `json:"running"`
	Trouble  string          `json:"trouble,omitempty"`
}

// Handler serves the board as a live page. It changes nothing, and answers only requests made to a loopback name.
func (b *Board) Handler() http.Handler {
	l := &live{Board: b}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", l.servePage)
	routes.HandleFunc("GET /pulse", l.servePulse)
	routes.HandleFunc("GET /cell", l.serveCell)
	routes.HandleFunc("GET /pictures/{file}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		w.Header().Set("Content-Security-Policy", "sandbox")
		http.ServeFile(w, r, b.ledger.PicturePath(r.PathValue("file")))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Another site's name can be made to resolve to this machine, and its pages could then read the board.
		if host := (&url.URL{Host: r.Host}).Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "The board answers only at localhost or 127.0.0.1.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		routes.ServeHTTP(w, r)
	})
}

func (l *live) look() look {
	l.mu.Lock()
	defer l.mu.Unlock()
	began := time.Now()
	if began.Before(l.next) {
		return l.latest
	}
	var shown *view
	var text []byte
	status, err := l.ledger.Status()
	if err == nil {
		shown, err = l.view(status)
	}
	if err == nil {
		text, err = json.Marshal(shown)
	}
	l.latest.err = err
	if err == nil {
		sum := sha256.Sum256(text)
		l.latest = look{status: status, view: text, revision: hex.EncodeToString(sum[:8])}
	}
	l.next = time.Now().Add(restFactor * time.Since(began))
	return l.latest
}

func (l *live) servePage(w http.ResponseWriter, _ *http.Request) {
	seen := l.look()
	page, err := l.page(contents{View: seen.view, Live: true})
	if seen.view == nil {
		err = seen.err
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(page) // the reader may have left
}

func (l *live) servePulse(w http.ResponseWriter, r *http.Request) {
	seen := l.look()
	running, err := l.ledger.Running()
	p := pulse{Revision: seen.revision, Running: running}
	if r.URL.Query().Get("revision") != seen.revision {
		p.View = seen.view
	}
	if seen.err != nil {
		p.Trouble = seen.err.Error()
	}
	answer(w, p, err)
}

func (l *live) serveCell(w http.ResponseWriter, r *http.Request) {
	if status := l.look().status; status != nil {
		if row := status.Row(r.URL.Query().Get("subject")); row != nil && row.Checks[r.URL.Query().Get("check")] != nil {
			detail, err := l.detail(status, row.Checks[r.URL.Query().Get("check")])
			answer(w, detail, err)
			return
		}
	}
	http.NotFound(w, r)
}

func answer(w http.ResponseWriter, value any, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the reader may have left
}
