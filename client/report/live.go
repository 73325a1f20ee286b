package report

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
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
	token string // which only the board's own page can learn

	mu     sync.Mutex
	latest look
	next   time.Time
}

// look is the ledger at one moment. With trouble, it still holds the last view that there was.
type look struct {
	status   *ledger.Status
	view     json.RawMessage
	revision string
	trouble  string
}

// pulse is what a page asks for every second.
type pulse struct {
	Revision string          `json:"revision"`
	View     json.RawMessage `json:"view,omitempty"` // unless the page has this revision
	Running  []ledger.Work   `json:"running,omitempty"`
	Trouble  string          `json:"trouble,omitempty"`
	Token    string          `json:"token"` // for a page that has outlived the program that served it
}

// Handler serves the board as a live page. It answers only requests made to a loopback name, and changes nothing
// but the baselines that its own page approves.
func (b *Board) Handler() http.Handler {
	l := &live{Board: b, token: rand.Text()}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", l.servePage)
	routes.HandleFunc("GET /pulse", l.servePulse)
	routes.HandleFunc("GET /cell", l.serveCell)
	routes.HandleFunc("POST /approve", l.serveApprove)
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
		// In another site's frame, the reader could be led to click Approve unawares.
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Frame-Options", "DENY")
		routes.ServeHTTP(w, r)
	})
}

// open opens the records anew. Ones that were kept open would go on answering after .vernier had been removed or replaced.
func (l *live) open() (*Board, error) {
	// Without its project file, Open would take up a project in a folder further up.
	if _, err := os.Stat(filepath.Join(l.ledger.Dir, ledger.ProjectFile)); err != nil {
		return nil, err
	}
	opened, err := ledger.Open(l.ledger.Dir)
	if err != nil {
		return nil, err
	}
	opened.Now = l.ledger.Now
	return &Board{opened, l.sections}, nil
}

// with does work on the records as they are on disk now.
func (l *live) with(work func(*Board) error) error {
	board, err := l.open()
	if err != nil {
		return err
	}
	return errors.Join(work(board), board.ledger.Close())
}

// recent is the latest look, or a new one if the board has rested since.
func (l *live) recent() look {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !time.Now().Before(l.next) {
		l.lookAgain()
	}
	return l.latest
}

// fresh is always a new look.
func (l *live) fresh() look {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lookAgain()
	return l.latest
}

func (l *live) lookAgain() {
	began := time.Now()
	err := l.with(func(board *Board) error {
		status, err := board.ledger.Status()
		if err != nil {
			return err
		}
		shown, err := board.view(status)
		if err != nil {
			return err
		}
		text, err := json.Marshal(shown)
		if err != nil {
			return err
		}
		sum := sha256.Sum256(text)
		l.latest = look{status: status, view: text, revision: hex.EncodeToString(sum[:8])}
		return nil
	})
	if err != nil {
		l.latest.trouble = err.Error()
	}
	l.next = time.Now().Add(restFactor * time.Since(began))
}

func (l *live) servePage(w http.ResponseWriter, _ *http.Request) {
	seen := l.fresh()
	page, err := l.page(contents{View: seen.view, Live: true, Token: l.token, Trouble: seen.trouble})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(page) // the reader may have left
}

func (l *live) servePulse(w http.ResponseWriter, r *http.Request) {
	// Work is read first: a cell that ends meanwhile had better show as running a moment too long than with its old result.
	p := pulse{Token: l.token}
	err := l.with(func(board *Board) (err error) {
		p.Running, err = board.ledger.Running()
		return err
	})
	seen := l.recent()
	p.Revision, p.Trouble = seen.revision, seen.trouble
	if err != nil {
		p.Trouble = err.Error()
	}
	if r.URL.Query().Get("revision") != seen.revision {
		p.View = seen.view
	}
	answer(w, p, nil)
}

func (l *live) serveCell(w http.ResponseWriter, r *http.Request) {
	status := l.recent().status
	var cell *ledger.Cell
	if status != nil {
		if row := status.Row(r.URL.Query().Get("subject")); row != nil {
			cell = row.Checks[r.URL.Query().Get("check")]
		}
	}
	if cell == nil {
		http.NotFound(w, r)
		return
	}
	var detail cellDetail
	err := l.with(func(board *Board) (err error) {
		detail, err = board.detail(status, cell)
		return err
	})
	answer(w, detail, err)
}

func answer(w http.ResponseWriter, value any, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the reader may have left
}
