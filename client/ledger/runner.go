package ledger

import (
	"cmp"
	"context"
	"errors"
	"net"
	"time"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/devserver"
)

// firstAnswerTimeout bounds the wait for a service that takes a connection and never answers.
const firstAnswerTimeout = 30 * time.Second

// runner is one gate at work. Only the goroutine in run changes its fields.
type runner struct {
	ledger   *Ledger
	options  GateOptions
	service  *client.Client
	browsers int
	justRun  map[cellKey]bool
	redraw   map[string]bool // the subjects whose thumbnails are due
	servers  *devServers
	trouble  error
}

func newRunner(l *Ledger, options GateOptions) *runner {
	r := &runner{ledger: l, options: options, justRun: map[cellKey]bool{}, redraw: map[string]bool{}}
	r.servers = &devServers{dir: l.Dir, say: r.say, running: map[[2]string]*devserver.Server{}}
	return r
}

// askAboutService asks the service what it draws with and what its checks are.
func (r *runner) askAboutService(ctx context.Context, connect func(context.Context) (*client.Client, error)) (seen Service, err error) {
	r.service, err = connect(ctx)
	if err != nil {
		return seen, err
	}
	ctx, cancel := context.WithTimeout(ctx, firstAnswerTimeout)
	defer cancel()
	info, err := r.service.Info(ctx)
	if err != nil {
		return seen, err
	}
	checks, err := r.service.Checks(ctx)
	r.browsers = info.Limits.Browsers
	return newService(info, checks, r.ledger.stamp()), err
}

func (r *runner) run(parent context.Context, status *Status, due []*Cell) error {
	for _, cell := range due {
		if _, err := cell.Subject.Request(*cell.Check); err != nil {
			return err
		}
	}
	for _, cell := range due {
		r.trouble = r.servers.start(parent, cell.Subject)
		if r.trouble != nil {
			return nil
		}
	}
	activity, err := r.ledger.Begin("gate")
	if err != nil {
		return err
	}
	defer activity.End()
	activity.Total = len(due)
	ctx, halt := context.WithCancel(parent)
	defer halt()

	queue, window := newQueue(due, status), newWindow(r.browsers, r.options.Jobs)
	answers := make(chan servedRun)
	var writeErr error // why the records could not be written
	var workedMS int64
	began, serviceGone := time.Now(), false
	r.report(Progress{Total: len(due)})
	for {
		for len(activity.Cells) < window.size && ctx.Err() == nil && !serviceGone {
			cell := queue.next()
			if cell == nil {
				break
			}
			activity.Cells = append(activity.Cells, [2]string{cell.Subject.ID, cell.Check.Name})
			go func() { answers <- r.runServed(ctx, status, cell) }()
		}
		writeErr = cmp.Or(writeErr, activity.Publish())
		if writeErr != nil {
			halt()
		}
		if len(activity.Cells) == 0 {
			break
		}
		ran := <-answers
		activity.Cells = without(activity.Cells, [][2]string{{ran.cell.Subject.ID, ran.cell.Check.Name}})
		if ran.serverDeath != nil {
			r.trouble, serviceGone = cmp.Or(parent.Err(), ran.serverDeath), true
			continue
		}
		if ran.err != nil && (ctx.Err() != nil || serviceIsGone(ran.err)) {
			r.trouble, serviceGone = cmp.Or(parent.Err(), r.trouble, ran.err), true
			continue
		}
		cell, err := r.ledger.record(status, ran.cellRun)
		if err != nil {
			writeErr = cmp.Or(writeErr, err)
			continue
		}
		if ran.err == nil {
			r.justRun[cell.key()] = true
			r.markForThumbnail(ran.cellRun)
			queue.learn(cell, ran.answer.ElapsedMS)
			window.observe(ran.took, time.Duration(ran.answer.ElapsedMS)*time.Millisecond)
			workedMS += ran.answer.ElapsedMS
		}
		r.trouble = cmp.Or(r.trouble, ran.err)
		// What is out is taken as half done, and the rest as going at the pace so far.
		activity.Done++
		leftMS := queue.remainingMS() + int64(len(activity.Cells))*workedMS/int64(2*activity.Done)
		pace := max(float64(workedMS)/float64(max(1, time.Since(began).Milliseconds())), float64(r.browsers)/2, 0.5)
		activity.RemainingMS = int64(float64(leftMS) / pace)
		r.report(Progress{activity.Done, len(due), time.Duration(activity.RemainingMS) * time.Millisecond, cell, ran.err})
	}
	if activity.Done < len(due) {
		r.trouble = cmp.Or(r.trouble, parent.Err())
	} else if writeErr == nil {
		writeErr = r.drawThumbnails(ctx, status, window.size)
	}
	return writeErr
}

// servedRun is not recorded if the page's development server died, since that is no failure of the page.
type servedRun struct {
	*cellRun
	serverDeath error
}

func (r *runner) runServed(ctx context.Context, status *Status, cell *Cell) servedRun {
	ran := runCell(ctx, r.service, status, cell)
	return servedRun{ran, r.servers.death(ctx, cell.Subject)}
}

func (r *runner) report(progress Progress) {
	if r.options.Progress != nil {
		r.options.Progress(progress)
	}
}

func (r *runner) say(sentence string) {
	if r.options.Say != nil {
		r.options.Say(sentence)
	}
}

// serviceIsGone reports an error that says nothing of the cell, and that every other cell would meet too.
func serviceIsGone(err error) bool {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem.Code == api.Unauthorized
	}
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}
