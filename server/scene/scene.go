// Package scene is any source, page or media file, as frames. It holds the interfaces and the rules for a
// scene's fields, and imports neither the browser nor cgo.
//
// An error that is the request's or the page's doing is an *api.Problem.
// It is not meant for users.
package scene

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"io"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media/pcm"
)

// Job is what one admitted request may do. It is never the pool, so nothing can deadlock.
type Job interface {
	// Open loads a scene and does its steps. Only one Page is open at a time; media files may be open beside it.
	Open(ctx context.Context, scene api.Scene) (Scene, error)
	// OpenAnyStatus is Open for a check that judges an error page, where Open would fail with LoadFailed.
	OpenAnyStatus(ctx context.Context, scene api.Scene) (Scene, error)
	// OpenToFilm is Open for a scene that a film is made of.
	OpenToFilm(ctx context.Context, scene api.Scene, filming Filming) (Scene, error)
	// OpenToResize is Open for a page that will be asked whether it IgnoresSize.
	OpenToResize(ctx context.Context, scene api.Scene) (Scene, error)
	// OpenFile opens an image or video at a path that Upload or Scratch gave.
	OpenFile(ctx context.Context, path string, view api.View) (Clip, error)
	// Probe decodes the whole of a media file at a path that Upload or Scratch gave.
	Probe(ctx context.Context, path string) (api.Probe, error)
	// Export writes a scene to a path that Scratch gave, just as the render route would.
	Export(ctx context.Context, request api.RenderRequest, path string) error
	// ExportSound writes at a path that Scratch gave, as pcm's samples, the sound of the film that Export would make.
	ExportSound(ctx context.Context, request api.RenderRequest, path string) error
	// Mix lays cues of a media file's sound over a file of pcm's samples. soundMS is where that sound ends, or some time
	// after the cues do; it is 0 if there is none.
	Mix(ctx context.Context, path string, cues []pcm.Cue, mix string) (soundMS float64, err error)
	// Dub copies a silent film to out, with a file of pcm's samples as its sound, and gives their peak in dBFS.
	Dub(ctx context.Context, film, mix, out, format string) (peakDB float64, err error)
	// Steadiness is an Unsteady problem if real time changes the picture of a page that the job has opened.
	Steadiness(ctx context.Context) error
	// Upload gives the path on disk of an uploaded file, and records it as loaded.
	Upload(name string) (string, error)
	// Scratch gives a new path, ending in suffix, that is removed with the request.
	Scratch(suffix string) string
	// Renderer is what has drawn the job's pages.
	Renderer() api.Renderer
	// Limits are the service's.
	Limits() api.ServiceLimits
	// Note adds a note to the answer, once.
	Note(text string)
	// Exceptions gives the different ones that the pages closed so far have thrown, each with the state in which it first came.
	Exceptions() []Exception
	// Progress reports how far long work has come.
	Progress(done, total int)
}

// Scene is an open source. The pictures that it returns may be shared, and must not be changed.
type Scene interface {
	// Canvas is the area that pictures show. It can change with a step, or with the element that it follows.
	Canvas() Canvas
	// Seek moves forward to atMS, counted from the last step or from a film's first frame. It never goes back.
	Seek(ctx context.Context, atMS float64) error
	// Picture is the canvas as a person sees it now.
	Picture(ctx context.Context) (*image.NRGBA, error)
	// Ink is the canvas now without its backdrop: its alpha is the ink.
	Ink(ctx context.Context) (*image.NRGBA, error)
	// Motion says how the scene moves from now on.
	Motion(ctx context.Context) (Motion, error)
	Close()
}

// Clip is a Scene that is an image or a video.
type Clip interface {
	Scene
	// Next moves to the next frame of the file, the first on the first call, and gives its time.
	// It returns io.EOF after the last.
	Next(ctx context.Context) (atMS float64, err error)
	// Header is what is known of the file before it is played.
	Header() Header
	// Probe is Job.Probe of this file. After the last frame, it does not decode the pictures again.
	Probe(ctx context.Context) (api.Probe, error)
}

// Follower is a Clip that can be played at less cost by a caller that keeps no picture.
type Follower interface {
	Clip
	// Follow is Next, but the frame's Picture may only be read, and only until the clip is moved or closed. Outside
	// the changed boxes it is the same as that of the call before.
	Follow(ctx context.Context) (atMS float64, changed []image.Rectangle, err error)
}

// Header describes a Clip's file by its start.
type Header struct {
	Size         image.Point // as displayed
	Alpha, Still bool
	Frames       int // as declared; a damaged file has fewer
}

// Page is a Scene in a browser.
type Page interface {
	Scene
	// Do does more steps. Times then count from the last of them.
	Do(ctx context.Context, steps ...api.Step) error
	// Rush is Seek for less, where the page's frame callbacks only paint canvases. It fails with ErrRushed if they did more.
	// They run at one tick in every so many, and only with 1 is the page sure to be what Seek makes of it. rushed is false if it only sought.
	Rush(ctx context.Context, atMS float64, every int) (rushed bool, err error)
	// Shoot is Picture with the decoding left for later, so that it can overlap the next frame.
	Shoot(ctx context.Context) (Shot, error)
	// PictureOf is the part of Picture that lies in an area of its pixels, for less where that is small. It has the
	// canvas's coordinates, and is the caller's own.
	PictureOf(ctx context.Context, area image.Rectangle) (*image.NRGBA, error)
	// MayAnswerScheme says whether the page, as far as it has loaded, could look different in the other colour scheme.
	MayAnswerScheme(ctx context.Context) (bool, error)
	// IgnoresSize says that the page, resized, is what a load at the new size would have become. True is proof, and needs OpenToResize.
	IgnoresSize(ctx context.Context) (bool, error)
	// Shrink has pictures drawn at 1/by of their size from the next on, which the page cannot tell. It is false where that cannot be done.
	Shrink(by int) bool
	// Moments gives the times from now to untilMS, rising, at which declared animations are likeliest to be at
	// an extreme: keyframes, the peaks of easings, and the widest reach of their boxes. leftOut counts those past a cap.
	Moments(ctx context.Context, untilMS float64) (timesMS []float64, leftOut int, err error)
	// Controls lists what a user can operate on the canvas, in document order, frames and shadow roots included.
	Controls(ctx context.Context) ([]Control, error)
	// Tour scrolls through the document, and through every scroller and frame on the canvas, as a reader would. It calls
	// stop at each screenful, once the page has answered and with the transitions that the scroll began finished, and then
	// scrolls back. Times count from the stop. cut counts the scrollers that were too long to go through.
	Tour(ctx context.Context, stop func() (goOn bool, err error)) (cut int, err error)
	// Center scrolls an element to the middle of the screen, and leaves the page as at a stop of Tour.
	Center(ctx context.Context, selector string) error
	// Locate gives the box of the first element that a selector finds, in CSS px of the canvas.
	Locate(ctx context.Context, selector string) (api.Box, error)
	// Value evaluates a user's expression. A throw is a StepFailed problem; what JSON cannot hold is null.
	Value(ctx context.Context, expression string) (json.RawMessage, error)
	// Inspect calls a function of a script in each document shown on the canvas, the outermost first. Its first
	// argument is the element of view.selector where that document holds it, else null; args follow as JSON.
	Inspect(ctx context.Context, script Script, function string, args ...any) ([]Answer[json.RawMessage], error)
	// Facts is what the page has done so far.
	Facts(ctx context.Context) (api.PageFacts, error)
	// NoteFlaws notes what makes its pictures other than its author meant: exceptions, and characters that no font has.
	NoteFlaws(ctx context.Context) error
	// NameState says which state the page is in from now on, for the exceptions that it throws.
	NameState(name string)
	// BrokenMedia gives the images and videos on the canvas that do not decode, or did not come. It may pass a little time.
	BrokenMedia(ctx context.Context) ([]BrokenMedium, error)
	// Sound is what the page has played so far, with times counted as Seek's are. It has plays only if the page was opened to record them.
	Sound(ctx context.Context) (Sound, error)
	// Download waits for the file that the steps made the page save.
	Download(ctx context.Context) (Download, error)
	// PDF prints the page as it is now.
	PDF(ctx context.Context, to io.Writer) error
}

// ErrRushed says that a page may not be what Seek would have made of it, and has to be loaded again.
var ErrRushed = errors.New("the page did more than paint in ticks that had no frames of their own")

// Shot is a picture that has been taken. It outlives its page, and is safe for concurrent use.
type Shot interface {
	Picture() (*image.NRGBA, error)
	// PNG is the picture as a file, if that is at hand, else nil.
	PNG() []byte
}

// Decoded is the Shot of a picture that is at hand.
func Decoded(picture *image.NRGBA) Shot { return decoded{picture} }

type decoded struct{ picture *image.NRGBA }

func (d decoded) Picture() (*image.NRGBA, error) { return d.picture, nil }
func (decoded) PNG() []byte                      { return nil }

// Canvas is a size in CSS px, and the pixels that a picture has for each.
type Canvas struct {
	Width, Height, Scale float64
}

// Vmin is a hundredth of the short side, in CSS px.
func (c Canvas) Vmin() float64 { return min(c.Width, c.Height) / 100 }

// Box turns pixels of a picture into CSS px. It is nil for an empty rectangle.
func (c Canvas) Box(r image.Rectangle) *api.Box {
	if r.Empty() {
		return nil
	}
	return &api.Box{
		X: float64(r.Min.X) / c.Scale, Y: float64(r.Min.Y) / c.Scale,
		Width: float64(r.Dx()) / c.Scale, Height: float64(r.Dy()) / c.Scale,
	}
}

// Motion is what a scene declares about its movement. Times count as Seek's do.
type Motion struct {
	// LoopMS is the least common period of the endless animations, else SettleMS. For a film it is the length.
	LoopMS float64 `json:"loopMs"`
	// Endless says that LoopMS is a period.
	Endless bool `json:"endless"`
	// SettleMS is when the last one-shot animation ends and the last delayed one has begun, or 0.
	SettleMS float64 `json:"settleMs"`
	// Undeclared says that it may move in ways that it does not declare: a timer, frame callback or worker is
	// pending, a script waits on an animation, or it shows an animated image.
	Undeclared bool `json:"undeclared"`
	// Hovers says that a style or a listener could answer the pointer. False is proof that none does.
	Hovers bool `json:"hovers"`
}

// Control is something that a user can operate.
type Control struct {
	// Selector finds it again in a fresh load. " >>> " goes into a frame or a shadow root.
	Selector string `json:"selector"`
	// Box is in CSS px of the canvas.
	Box      api.Box `json:"box"`
	Disabled bool    `json:"disabled"`
	// Leaves says that using it goes to another document: a link, or a form's submit button.
	Leaves bool `json:"leaves"`
	// Uses are the ways to operate it, each a list of steps: one click for a button, either end for a slider.
	Uses [][]api.Step `json:"uses"`
}

// Download is a file that a page saved.
type Download struct {
	// Name is what the page called it.
	Name string
	// Path is on disk, and lasts as long as the request.
	Path string
}
