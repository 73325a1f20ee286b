package export

import (
	"context"
	"fmt"
	"os"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media/pcm"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/scene"
)

const (
	soundRule       = "sound"
	soundOffsetRule = "sound-offset"
)

// heard is a file's sound beside what was asked for.
type heard struct {
	hasSound bool
	pcm.Difference
}

// listen mixes afresh the sound that a film should have, and sets the file's own beside it.
func listen(ctx context.Context, job scene.Job, exported file, wanted api.Soundtrack) (found heard, err error) {
	wantPath, gotPath := job.Scratch(""), job.Scratch("")
	defer func() { _, _ = os.Remove(wantPath), os.Remove(gotPath) }() // only to spare the disk
	film := api.RenderRequest{Scene: exported.subject, Soundtrack: wanted, AtMS: exported.asked.AtMS, DurationMS: exported.probe.Video.EndMS}
	if err := job.ExportSound(ctx, film, wantPath); err != nil {
		return found, err
	}
	want, err := os.Open(wantPath)
	if err != nil {
		return found, err
	}
	defer func() { _ = want.Close() }() // it was only read
	got, err := os.Create(gotPath)
	if err != nil {
		return found, err
	}
	defer func() { _ = got.Close() }()
	length := pcm.Count(film.DurationMS)
	if err := got.Truncate(length * pcm.SampleBytes); err != nil {
		return found, err
	}
	soundMS, err := job.Mix(ctx, exported.path, []pcm.Cue{{}}, gotPath)
	if err != nil {
		return found, err
	}
	found.hasSound = soundMS > 0
	found.Difference, err = pcm.Compare(want, got, length)
	return found, err
}

func (j judge) sound(asked api.Export, found heard) {
	where := api.Where{Stage: exportName(asked)}
	if !found.hasSound {
		j.sheet.Rule(soundRule).Observe(check.Observation{Value: 100, Where: where, Itemize: true, Message: "The file has no sound, and some was asked for."})
		return
	}
	way := "late"
	if found.OffsetMS < 0 {
		way = "early"
	}
	j.sheet.Rule(soundOffsetRule).Observe(check.Observation{
		Value: max(found.OffsetMS, -found.OffsetMS), Where: where, Itemize: true, Message: "The sound comes " + check.Amount + " " + way,
	})
	where.AtMS = &found.AtMS
	j.sheet.Rule(soundRule).Observe(check.Observation{
		Value: found.Percent, Where: where, Itemize: true,
		Message: fmt.Sprintf("The sound differs by %s from what was asked for: it is at %.0f dBFS where that is at %.0f", check.Amount, found.GotDB, found.WantDB),
	})
}
