package ledger

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// queue hands out cells cheapest first. A cell costs what it did last time, or else what its column does on average,
// which is learned as results come: a column that nobody has timed sends one cell ahead to find out.
type queue struct{ columns []*column }

type column struct {
	name    string
	waiting []*Cell // those timed before, cheapest first, and then the others
	totalMS int64
	timed   int64
	tried   bool
}

func newQueue(due []*Cell, status *Status) *queue {
	q := &queue{}
	for _, name := range status.Project.Columns {
		waiting := filter(due, func(c *Cell) bool { return c.Check.Name == name })
		slices.SortStableFunc(waiting, func(a, b *Cell) int { return cmp.Compare(unknownLast(lastCostMS(a)), unknownLast(lastCostMS(b))) })
		q.columns = append(q.columns, &column{name: name, waiting: waiting})
	}
	for cell := range status.AllCells() {
		q.learn(cell, lastCostMS(cell))
	}
	return q
}

// lastCostMS is 0 if unknown.
func lastCostMS(cell *Cell) int64 {
	if cell.Result == nil {
		return 0
	}
	return cell.Result.ElapsedMS
}

// unknownLast is a key that sorts costs cheapest first, and an unknown cost after them all.
func unknownLast(costMS int64) int64 {
	if costMS <= 0 {
		return math.MaxInt64
	}
	return costMS - 1 // so that 1 ms ties with a column that has not been tried
}

func (q *queue) learn(cell *Cell, elapsedMS int64) {
	for _, c := range q.columns {
		if c.name == cell.Check.Name && elapsedMS > 0 {
			c.totalMS, c.timed = c.totalMS+elapsedMS, c.timed+1
		}
	}
}

func (c *column) costMS(cell *Cell) int64 { return cmp.Or(lastCostMS(cell), c.totalMS/max(1, c.timed)) }

// next is nil at the end.
func (q *queue) next() *Cell {
	rank := func(c *column) int64 {
		if c.timed == 0 && !c.tried {
			return 0
		}
		return unknownLast(c.costMS(c.waiting[0]))
	}
	open := filter(q.columns, func(c *column) bool { return len(c.waiting) > 0 })
	if len(open) == 0 {
		return nil
	}
	c := slices.MinFunc(open, func(a, b *column) int { return cmp.Compare(rank(a), rank(b)) })
	cell := c.waiting[0]
	c.waiting, c.tried = c.waiting[1:], true
	return cell
}

// remainingMS is the work that is left, as one browser would take it.
func (q *queue) remainingMS() int64 {
	var sum, totalMS, timed int64
	for _, c := range q.columns {
		totalMS, timed = totalMS+c.totalMS, timed+c.timed
	}
	for _, c := range q.columns {
		for _, cell := range c.waiting {
			sum += cmp.Or(c.costMS(cell), totalMS/max(1, timed))
		}
	}
	return sum
}

// mostInFlight bounds the connections of one gate.
const mostInFlight = 256

// window is how many requests are out at once. One address may hide many replicas, each of which reports only its
// own browsers, so it opens for as long as requests do not queue, and closes when they queue for longer than they run.
type window struct{ size, least, most int }

func newWindow(browsers, fixed int) window {
	if fixed > 0 {
		return window{fixed, fixed, fixed}
	}
	least := max(1, browsers) + 1 // one waits at the door, so that no browser idles during an upload
	return window{least, least, max(least, mostInFlight)}
}

func (w *window) observe(took, worked time.Duration) {
	switch waited := took - worked; {
	case waited < worked/4:
		w.size = min(w.size+1, w.most)
	case waited > worked:
		w.size = max(w.size-1, w.least)
	}
}
