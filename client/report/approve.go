package report

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/vernier/vernier/client/ledger"
)

const tokenHeader = "X-Vernier-Token"

// shownCell is a cell that the reader approves, with the screenshots that the page showed of it.
type shownCell struct {
	Subject  string   `json:"subject"`
	Check    string   `json:"check"`
	Pictures []string `json:"pictures"`
}

// isFromOwnPage needs both the origin, which a browser lets no page forge, and the token, which it lets no other site read.
func (l *live) isFromOwnPage(r *http.Request) bool {
	return r.Header.Get("Origin") == "http://"+r.Host && subtle.ConstantTimeCompare([]byte(r.Header.Get(tokenHeader)), []byte(l.token)) == 1
}

func (l *live) serveApprove(w http.ResponseWriter, r *http.Request) {
	const mostBytes = 8 << 20
	if !l.isFromOwnPage(r) {
		http.Error(w, "Only the board's own page may approve. Reload it.", http.StatusForbidden)
		return
	}
	var shown []shownCell
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostBytes)).Decode(&shown); err != nil || len(shown) == 0 {
		http.Error(w, "The request names no cell.", http.StatusBadRequest)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.next = time.Time{} // the next pulse looks anew
	err := l.with(func(board *Board) error { return board.approve(shown) })
	if _, refused := errors.AsType[*ledger.Mistake](err); refused {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	answer(w, struct{}{}, err)
}

// approve adopts nothing unless every cell still has the very screenshots that were shown.
func (b *Board) approve(shown []shownCell) error {
	status, err := b.ledger.Status()
	if err != nil {
		return err
	}
	proposals, err := b.ledger.Proposals(status, slices.Collect(status.AllCells()))
	if err != nil {
		return err
	}
	var approved []ledger.Proposal
	for _, cell := range shown {
		at := slices.IndexFunc(proposals, func(p ledger.Proposal) bool {
			return p.Cell.Subject.ID == cell.Subject && p.Cell.Check.Name == cell.Check
		})
		if at < 0 || !slices.EqualFunc(proposals[at].Screenshots, cell.Pictures, func(shot ledger.Screenshot, file string) bool { return shot.After == file }) {
			return &ledger.Mistake{Message: fmt.Sprintf("Nothing was approved: a gate has taken other screenshots of %s. Look at those.", cell.Subject)}
		}
		switch proposal := proposals[at]; {
		case proposal.Open():
			approved = append(approved, proposal)
		case !proposal.Adopted:
			return &ledger.Mistake{Message: fmt.Sprintf("Nothing was approved. %s: %s", cell.Subject, proposal.Obstacle)}
		}
	}
	for _, proposal := range approved {
		if err := b.ledger.Adopt(proposal); err != nil {
			return err
		}
	}
	return nil
}
