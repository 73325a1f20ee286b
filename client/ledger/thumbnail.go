package ledger

import (
	"context"
	"encoding/json"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

const thumbnailType = "image/webp"

// markForThumbnail marks a subject for a new thumbnail if its files have changed. A mere retry loads the page no further time.
func (r *runner) markForThumbnail(ran *cellRun) {
	loads := ran.answer.Reason == nil || ran.answer.Reason.Code == api.NeedsReview || ran.answer.Reason.Code == api.NoBaseline
	if loads && (ran.cell.Result == nil || ran.cell.Result.Files != ran.files.Digest()) {
		r.redraw[ran.cell.Subject.ID] = true
	}
}

// drawThumbnails draws the subjects that have changed, and those that an interrupted gate left without a picture.
// One that cannot be drawn keeps the picture that it had.
func (r *runner) drawThumbnails(ctx context.Context, status *Status, atOnce int) error {
	var id string
	err := each(r.ledger.db, `SELECT DISTINCT subject FROM results WHERE detail != '{}' AND record ->> 'verdict' != 'no_verdict'
		AND subject NOT IN (SELECT subject FROM thumbnails)`, nil, []any{&id}, func() error {
		r.redraw[id] = true
		return nil
	})
	if err != nil {
		return err
	}
	var drawing errgroup.Group
	drawing.SetLimit(atOnce)
	for _, row := range filter(status.Rows, func(row *Row) bool { return r.redraw[row.ID] && len(row.Cells) > 0 && r.servers.serves(row.Subject) }) {
		drawing.Go(func() error { return r.drawThumbnail(ctx, status, row.Subject) })
	}
	return drawing.Wait()
}

func (r *runner) drawThumbnail(ctx context.Context, status *Status, subject *Subject) error {
	data, err := thumbnail(ctx, r.service, status, subject)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil { // the empty name keeps later gates from trying until the subject changes
		_, err = r.ledger.db.Exec(`INSERT OR IGNORE INTO thumbnails VALUES (?, '')`, subject.ID)
		return err
	}
	file, err := r.ledger.savePicture(thumbnailType, data)
	if err == nil {
		_, err = r.ledger.db.Exec(`REPLACE INTO thumbnails VALUES (?, ?)`, subject.ID, file)
	}
	return err
}

// thumbnail draws a subject as its first check sees it.
func thumbnail(ctx context.Context, service *client.Client, status *Status, subject *Subject) ([]byte, error) {
	const width, height = 360, 300
	request, err := subject.Request(subject.Checks[0])
	if err != nil {
		return nil, err
	}
	render := api.RenderRequest{Format: "webp", Quality: 75, Size: api.Size{Width: width, Height: height}}
	if err := json.Unmarshal(request.Body, &render.Scene); err != nil {
		return nil, err
	}
	if render.View.Width+render.View.Height == 0 && render.View.Device == "" {
		viewport := thumbnailViewport(subject.Checks)
		render.View.Width, render.View.Height = viewport.Width, viewport.Height
	}
	stream, err := service.Render(ctx, render, status.Project.For(subject).Needed())
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }()
	return io.ReadAll(stream)
}

// thumbnailViewport is that of the first check whose request type declares one, and else zero, which asks for the default.
func thumbnailViewport(checks []Check) api.Size {
	for _, check := range checks {
		if request, declares := api.NewCheckRequest(check.Kind).(interface{ ThumbnailViewport() api.Size }); declares {
			return request.ThumbnailViewport()
		}
	}
	return api.Size{}
}
