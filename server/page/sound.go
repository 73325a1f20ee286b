package page

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media/pcm"
	"github.com/vernier/vernier/server/scene"
)

const (
	// maxSoundChanges is enough for ten volumes that change on every tick for five minutes.
	maxSoundChanges = 200_000
	// maxSoundBytes is enough for an hour of Web Audio.
	maxSoundBytes = 2 << 30

	// leastAudioSeconds is how long an AudioContext can run. In a film, it also has stepsSeconds more than the film needs.
	leastAudioSeconds, stepsSeconds = 300, 120
)

// voiceChange is Play in scripts/sound.js, with the voice that it is of.
type voiceChange struct {
	Voice       int     `json:"voice"`
	Address     string  `json:"address"`
	AtMS        float64 `json:"atMs"`
	Seconds     float64 `json:"seconds"`
	Speed       float64 `json:"speed"`
	KeepsPitch  bool    `json:"keepsPitch"`
	LoopSeconds float64 `json:"loopSeconds"`
	Volume      float64 `json:"volume"`
	// Continues says that only the volume has changed.
	Continues bool `json:"continues"`
}

// inDocument is a name that holds within one document.
type inDocument[Name comparable] struct {
	document runtime.ExecutionContextID
	name     Name
}

// recording is what a page has played, in page time.
type recording struct {
	sounded bool
	plays   []scene.Play
	playing map[inDocument[int]]int       // the index of each voice's play, while it lasts
	files   map[inDocument[string]]string // the paths of those that exist only in the page
	changes int
	bytes   int
	failure error
}

func newRecording() recording {
	return recording{playing: map[inDocument[int]]int{}, files: map[inDocument[string]]string{}}
}

func (w *watch) hearPlay(from runtime.ExecutionContextID, payload string) {
	const slowest, fastest = 1.0 / 16, 16 // the rates that a browser plays
	r := &w.recording
	var change voiceChange
	if json.Unmarshal([]byte(payload), &change) != nil {
		return
	}
	if r.changes++; r.changes > maxSoundChanges {
		r.failure = api.Problemf(api.Unsupported, "the page's sound changes more than %d times; make the video shorter", maxSoundChanges)
		return
	}
	voice, volume := inDocument[int]{from, change.Voice}, pcm.Volume{AtMS: change.AtMS, Level: change.Volume}
	if at, isPlaying := r.playing[voice]; isPlaying && change.Continues {
		r.plays[at].Volumes = append(r.plays[at].Volumes, volume)
		return
	}
	r.silence(voice, change.AtMS)
	if change.Address == "" {
		return
	}
	play := scene.Play{Cue: pcm.Cue{
		AtMS: change.AtMS, FromMS: 1000 * change.Seconds, Speed: min(max(change.Speed, slowest), fastest),
		KeepsPitch: change.KeepsPitch, Volumes: []pcm.Volume{volume},
	}}
	if change.LoopSeconds > 0 {
		play.Loop = &pcm.Loop{ToMS: 1000 * change.LoopSeconds}
	}
	if play.Name = "a sound that the page made"; strings.HasPrefix(change.Address, "http") {
		play.Name, play.URL = w.page.shortURL(change.Address), change.Address
	} else {
		play.Path = w.soundFile(from, change.Address)
	}
	r.playing[voice], r.plays = len(r.plays), append(r.plays, play)
}

// silence ends a voice's play. One that is ended as it begins keeps a length, as 0 would stand for no end.
func (r *recording) silence(voice inDocument[int], atMS float64) {
	if at, isPlaying := r.playing[voice]; isPlaying {
		r.plays[at].LengthMS = max(atMS-r.plays[at].AtMS, math.SmallestNonzeroFloat64)
		delete(r.playing, voice)
	}
}

// hearDocumentEnd silences the voices of the documents that are no longer there. A later one may get the id of one of them.
func (w *watch) hearDocumentEnd() {
	isGone := func(id runtime.ExecutionContextID) bool {
		return !slices.ContainsFunc(w.docs, func(d document) bool { return d.context == id })
	}
	for voice := range w.recording.playing {
		if isGone(voice.document) {
			w.recording.silence(voice, float64(w.targetMS))
		}
	}
	maps.DeleteFunc(w.recording.files, func(file inDocument[string], _ string) bool { return isGone(file.document) })
}

func (w *watch) soundFile(from runtime.ExecutionContextID, address string) string {
	key := inDocument[string]{from, address}
	if w.recording.files[key] == "" {
		w.recording.files[key] = w.page.options.Host.Scratch("")
	}
	return w.recording.files[key]
}

func (w *watch) hearSoundBytes(from runtime.ExecutionContextID, payload string) {
	r := &w.recording
	encoded, address, _ := strings.Cut(payload, " ")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if r.bytes += len(data); r.bytes > maxSoundBytes {
		r.failure = api.Problemf(api.Unsupported, "the page has made more than %d GiB of sound; make the video shorter", maxSoundBytes>>30)
	}
	if err != nil || r.failure != nil {
		return
	}
	file, err := os.OpenFile(w.soundFile(from, address), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		_, err = file.Write(data)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		r.failure = fmt.Errorf("keeping the page's sound: %w", err)
	}
}

// Sound is what the page has played so far, with times counted as Seek's are.
func (p *Page) Sound(ctx context.Context) (scene.Sound, error) {
	return guard(ctx, p, func(ctx context.Context) (scene.Sound, error) {
		if clock, isVirtual := p.clock.(*virtualClock); isVirtual && p.settings.RecordsSound {
			if err := clock.settle(ctx); err != nil {
				return scene.Sound{}, err
			}
		}
		return p.watch.soundSince(float64(p.originMS))
	})
}

func (w *watch) soundSince(originMS float64) (scene.Sound, error) {
	defer w.lock()()
	sound := scene.Sound{Sounded: w.recording.sounded}
	for _, play := range w.recording.plays {
		if _, err := os.Stat(play.Path); play.URL != "" || err == nil { // the page has a note on a file that it could not give
			play.Cue = play.Earlier(originMS)
			sound.Plays = append(sound.Plays, play)
		}
	}
	return sound, w.recording.failure
}

// stopBeforeTimers passes time towards atMS, and has Web Audio rendered just before each timer on the way. What the timer
// does to a graph is then heard within 5 ms of its time, and not a whole tick early.
func (c *virtualClock) stopBeforeTimers(ctx context.Context, atMS int64) error {
	const nearMS = 2
	for c.audioStopMS > c.pageMS && c.audioStopMS <= atMS && atMS-c.pageMS > nearMS {
		stopMS := c.audioStopMS - 1
		if stopMS <= c.pageMS { // the timer may set another
			stopMS = c.pageMS + nearMS
		}
		if err := c.pass(ctx, stopMS); err != nil {
			return err
		}
	}
	return nil
}
