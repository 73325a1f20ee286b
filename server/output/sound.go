package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media/pcm"
	"github.com/vernier/vernier/server/scene"
)

// soundtrack is the sound of a film, as it is mixed on disk.
type soundtrack struct {
	job      scene.Job
	request  api.RenderRequest
	lengthMS float64
	path     string // of pcm's samples
}

// Soundtrack writes at path, as pcm's samples, the sound that a valid request's film would have. The request gives its duration.
func Soundtrack(ctx context.Context, job scene.Job, request api.RenderRequest, path string) error {
	sound := soundtrack{job: job, request: request, lengthMS: request.DurationMS, path: path}
	if err := sound.addTracks(ctx); err != nil || !request.PageAudio {
		return err
	}
	opened, err := open(ctx, job, request)
	if err != nil {
		return err
	}
	defer opened.Close()
	plays, err := sound.playsOf(ctx, opened)
	if err != nil {
		return err
	}
	opened.Close()
	return sound.addPlays(ctx, plays)
}

// addTracks begins the mix. It comes before any frame is drawn, so that a bad track is told of at once.
func (s soundtrack) addTracks(ctx context.Context) error {
	if err := scene.ValidateSoundLength("duration_ms", s.lengthMS); err != nil {
		return err
	}
	if err := writeFile(s.path, func(file *os.File) error { return file.Truncate(pcm.Count(s.lengthMS) * pcm.SampleBytes) }); err != nil {
		return err
	}
	for i, track := range s.request.Audio {
		field := fmt.Sprintf("audio[%d]", i)
		path, err := s.job.Upload(track.File)
		if err != nil {
			return named(field+".file", err)
		}
		switch soundMS, err := s.job.Mix(ctx, path, []pcm.Cue{cueOf(track)}, s.path); {
		case err != nil:
			return named(field+", "+track.File, err)
		case soundMS == 0:
			return invalid("%s: %s has no sound; name a sound, or a video that has one", field, track.File)
		case soundMS <= track.FromMS:
			return invalid("%s.from_ms is %g, and %s ends at %.0f ms; start earlier", field, track.FromMS, track.File, soundMS)
		case track.AtMS >= s.lengthMS:
			s.job.Note(fmt.Sprintf("%s.at_ms is %g, and the video ends at %.0f ms, so %s is not heard", field, track.AtMS, s.lengthMS, track.File))
		}
	}
	return nil
}

func cueOf(track api.Track) pcm.Cue {
	cue := pcm.Cue{AtMS: track.AtMS, FromMS: track.FromMS, LengthMS: track.DurationMS, FadeInMS: track.FadeInMS, FadeOutMS: track.FadeOutMS}
	if track.Volume != nil {
		cue.Volumes = []pcm.Volume{{Level: *track.Volume}}
	}
	if track.Loop {
		cue.Loop = &pcm.Loop{FromMS: track.FromMS}
	}
	return cue
}

// named says in a problem what it is about.
func named(subject string, err error) error {
	problem, ok := errors.AsType[*api.Problem](err)
	if ok && slices.Contains([]api.Code{api.Invalid, api.UnreadableMedia, api.Unsupported}, problem.Code) {
		return api.Problemf(problem.Code, "%s: %s", subject, problem.Detail)
	}
	return err
}

// playsOf runs a scene to the film's end, and gives what it has played on the film's clock.
func (s soundtrack) playsOf(ctx context.Context, opened scene.Scene) ([]scene.Play, error) {
	const blockMS = 3 // Web Audio is rendered in whole blocks, of under this at its usual rates
	if file, isFile := opened.(soundingFile); isFile {
		if !file.HasSound() {
			s.job.Note("page_audio is set, and the source has no sound")
			return nil, nil
		}
		return []scene.Play{{Cue: pcm.Cue{FromMS: s.request.AtMS}, Path: file.Path(), Name: "the source"}}, nil
	}
	page := opened.(scene.Page)
	if err := page.Seek(ctx, s.request.AtMS+s.lengthMS+blockMS); err != nil {
		return nil, err
	}
	sound, err := page.Sound(ctx)
	if err == nil && !sound.Sounded {
		s.job.Note("page_audio is set, and the page played nothing; if it waits for a click, give that as a step")
	}
	for i := range sound.Plays {
		sound.Plays[i].Cue = sound.Plays[i].Earlier(s.request.AtMS)
	}
	return sound.Plays, err
}

// soundingFile is a scene that is an image or a video.
type soundingFile interface {
	Path() string
	HasSound() bool
}

// addPlays decodes each file once. No page may be open.
func (s soundtrack) addPlays(ctx context.Context, plays []scene.Play) error {
	var firsts []scene.Play
	cues := map[string][]pcm.Cue{}
	for _, play := range plays {
		file := play.Path + play.URL
		if play.AtMS >= s.lengthMS || play.LengthMS > 0 && play.AtMS+play.LengthMS <= 0 {
			continue
		}
		if cues[file] == nil {
			firsts = append(firsts, play)
		}
		cues[file] = append(cues[file], play.Cue)
	}
	for _, play := range firsts {
		path := cmp.Or(play.Path, s.job.Scratch(""))
		if play.URL != "" {
			if err := s.fetch(ctx, play, path); err != nil {
				return err
			}
		}
		if _, err := s.job.Mix(ctx, path, cues[play.Path+play.URL], s.path); err != nil {
			return named("page_audio, "+play.Name, err)
		}
	}
	return nil
}

// fetch asks once more for a file that the page played. A browser reads only the parts that it needs, and keeps none.
func (s soundtrack) fetch(ctx context.Context, play scene.Play, path string) error {
	const maxRedirects = 20
	fetcher, err := s.job.(scene.FetchingJob).Fetcher(s.request.Source)
	if err != nil {
		return err
	}
	address, err := url.Parse(play.URL)
	for redirects := 0; err == nil; redirects++ {
		var response *http.Response
		if response, err = fetcher.Get(ctx, address); err != nil {
			break
		}
		if response.StatusCode/100 != 3 || redirects == maxRedirects {
			return s.save(response, play.Name, path)
		}
		_ = response.Body.Close() // it is not wanted
		address, err = response.Location()
	}
	return err
}

func (s soundtrack) save(response *http.Response, name, path string) error {
	defer func() { _ = response.Body.Close() }() // it was only read
	if response.StatusCode != http.StatusOK {
		return api.Problemf(api.LoadFailed, "page_audio: %s answered with status %d when it was asked for again; upload it", name, response.StatusCode)
	}
	most := s.job.Limits().BodyBytes
	return writeFile(path, func(file *os.File) error {
		switch copied, err := io.Copy(file, io.LimitReader(response.Body, most+1)); {
		case err != nil:
			return api.Problemf(api.LoadFailed, "page_audio: %s did not load to its end: %v", name, err)
		case copied > most:
			return api.Problemf(api.Unsupported, "page_audio: %s is over the limit of %d MiB; have the page play a smaller file", name, most>>20)
		}
		return nil
	})
}

// dub writes at path a silent film with the mix as its sound.
func (s soundtrack) dub(ctx context.Context, silent, path string) error {
	peakDB, err := s.job.Dub(ctx, silent, s.path, path, s.request.Format)
	if err == nil && peakDB > 0 {
		s.job.Note(fmt.Sprintf("the sound peaks at +%.1f dBFS, and clips; lower a volume", peakDB))
	}
	return err
}

// noteSoundLeftOut is for a film that could have the scene's own sound, and was not asked to.
func noteSoundLeftOut(ctx context.Context, job scene.Job, opened scene.Scene) error {
	if file, isFile := opened.(soundingFile); isFile {
		if file.HasSound() {
			job.Note("the video's sound was left out; page_audio keeps it")
		}
		return nil
	}
	sound, err := opened.(scene.Page).Sound(ctx)
	if sound.Sounded {
		job.Note("the page plays sound, which was left out; page_audio records it")
	}
	return err
}
