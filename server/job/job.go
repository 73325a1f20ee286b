package job

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/egress"
	"github.com/vernier/vernier/server/output"
	"github.com/vernier/vernier/server/page"
	"github.com/vernier/vernier/server/scene"
	"github.com/vernier/vernier/server/scene/clip"
	"github.com/vernier/vernier/server/upload"
)

// Job is the scene.Job of one request, and the host of its pages and clips.
type Job struct {
	// ID and Route name the request in Runner.Jobs.
	ID, Route string
	// Alone, set before Run, gives the job the pool to itself, as timed rules need.
	Alone bool
	// ClientHasMore, set before Run, has the job end early if a page misses a file: once it has loaded, or when its time next moves.
	ClientHasMore bool
	// Queued and Worked are how long Run waited for its slot, and how long it held it.
	Queued, Worked time.Duration
	// Pressed and Retried say that Run found too little memory free, and that it had to start again.
	Pressed, Retried bool

	runner   *Runner
	uploads  *upload.Set
	lease    *browser.Lease
	deadline *deadline
	proxy    *egress.Proxy // nil until a page needs it
	page     atomic.Pointer[openPage]
	suspect  *suspect
	videos   seekableVideos
	// workerKilled says that the present try has lost a media worker.
	workerKilled atomic.Bool

	mu          sync.Mutex
	notes       []string
	exceptions  []scene.Exception
	urls        map[string]bool
	compositors map[string]bool
	viewports   map[api.Viewport]bool
	done, total int
}

// Open loads a scene and does its steps.
func (j *Job) Open(ctx context.Context, s api.Scene) (scene.Scene, error) {
	return j.open(ctx, s, page.Options{})
}

// OpenAnyStatus is Open, and shows an error page too.
func (j *Job) OpenAnyStatus(ctx context.Context, s api.Scene) (scene.Scene, error) {
	return j.open(ctx, s, page.Options{AnyStatus: true})
}

// OpenToFilm is Open for a scene that a film is made of.
func (j *Job) OpenToFilm(ctx context.Context, s api.Scene, filming scene.Filming) (scene.Scene, error) {
	return j.open(ctx, s, page.Options{Filming: filming})
}

// OpenToResize is Open for a page that will be asked whether it ignores its size.
func (j *Job) OpenToResize(ctx context.Context, s api.Scene) (scene.Scene, error) {
	return j.open(ctx, s, page.Options{WatchesSize: true})
}

// open takes those of a page's options that are the caller's to choose.
func (j *Job) open(ctx context.Context, s api.Scene, chosen page.Options) (scene.Scene, error) {
	if err := scene.Validate("", s, j.Limits()); err != nil {
		return nil, err
	}
	at, err := j.locate(s)
	if err != nil {
		return nil, err
	}
	if at.mediaPath != "" {
		return j.OpenFile(ctx, at.mediaPath, s.View)
	}
	s.View = pageView(s)
	// A scale and a default size can pass a limit together that neither passes alone.
	if err := scene.Validate("", s, j.Limits()); err != nil {
		return nil, err
	}
	j.lease.SecureOrigin = j.runner.Policy.SecureOrigin(s.Source.URL)
	return j.openPage(ctx, s, at, chosen)
}

func pageView(s api.Scene) api.View {
	defaults := scene.PageDefaults
	defaults.Now = "2025-01-01T10:10:00Z"
	if s.Source.URL != "" {
		defaults.Now = "real" // a live site's cookies and tokens would seem to come from the future
	}
	return scene.Inherit(s.View, defaults)
}

func (j *Job) openPage(ctx context.Context, s api.Scene, at location, chosen page.Options) (scene.Scene, error) {
	if j.page.Load() != nil {
		return nil, errors.New("a job opened a page while another was open")
	}
	b, err := j.lease.Browser(ctx, s.View.Compositor)
	if err != nil {
		return nil, api.Problemf(api.BrowserCrashed, "%v", err)
	}
	var tab *browser.Tab
	if j.proxy == nil {
		if spare := b.TakeSpare(ctx); spare != nil {
			tab, j.proxy = spare.Tab, egress.Serve(spare.Proxy, j.runner.Policy, j.uploads, j.Note)
		}
	}
	if err := j.showSite(s, at); err != nil {
		return nil, err
	}
	j.drewWith(s.View)
	options := page.Options{
		Scene: s, URL: at.pageURL, Tab: tab, Proxy: j.proxy.Address(), UploadOrigin: egress.Origin,
		AnyStatus: chosen.AnyStatus, Filming: chosen.Filming, WatchesSize: chosen.WatchesSize, Host: pageHost{j, j.proxy}, Log: j.log(),
	}
	if j.runner.LogProtocol {
		options.ProtocolLog = options.Log
	}
	opened, err := page.Open(ctx, b, options)
	if err != nil {
		return nil, err
	}
	open := &openPage{Page: opened, job: j, scene: s}
	if err := open.askForMore(); err != nil {
		opened.Close()
		return nil, err
	}
	j.page.Store(open)
	return open, nil
}

// pageHost is a page.Host.
type pageHost struct {
	*Job
	proxy *egress.Proxy
}

func (h pageHost) Unreached(url string) *api.Problem { return h.proxy.Unreached(url) }

// openPage tells its job when it is closed.
type openPage struct {
	*page.Page
	job   *Job
	scene api.Scene
}

// askForMore ends a job whose client can send a file that the page has gone without, since all would be done again.
func (p *openPage) askForMore() error {
	if !p.job.ClientHasMore || len(p.missedUploads()) == 0 {
		return nil
	}
	return api.Problemf(api.FilesMissing, "the page asked for files that were not sent; send them too, or leave out %s", api.HasMoreHeader)
}

// missedUploads leaves out the paths that only a check has looked for.
func (p *openPage) missedUploads() []string {
	missing := p.job.uploads.Missing()
	if len(missing) == 0 {
		return nil
	}
	failed := p.FailedAddresses()
	return slices.DeleteFunc(missing, func(path string) bool { return !slices.Contains(failed, path) })
}

func (p *openPage) Seek(ctx context.Context, atMS float64) error {
	if err := p.Page.Seek(ctx, atMS); err != nil {
		return err
	}
	return p.askForMore()
}

func (p *openPage) Rush(ctx context.Context, atMS float64, every int) (bool, error) {
	rushed, err := p.Page.Rush(ctx, atMS, every)
	if err != nil {
		return false, err
	}
	return rushed, p.askForMore()
}

func (p *openPage) Do(ctx context.Context, steps ...api.Step) error {
	sinceMS := p.SinceLastStep()
	err := p.Page.Do(ctx, steps...)
	if err == nil {
		p.scene.Steps = slices.Concat(p.scene.Steps, []api.Step{{WaitMS: &sinceMS}}, steps)
	}
	return err
}

func (p *openPage) Close() {
	if !p.job.page.CompareAndSwap(p, nil) {
		return
	}
	if uncontrolled := p.Uncontrolled(); p.job.suspect == nil && len(uncontrolled) > 0 {
		p.job.suspect = &suspect{p.scene, uncontrolled}
	}
	p.job.threw(p.Exceptions())
	p.job.missed(p.missedUploads())
	p.Page.Close()
}

// OpenFile opens an image or video at a path that Upload or Scratch gave.
func (j *Job) OpenFile(ctx context.Context, path string, view api.View) (scene.Clip, error) {
	return clip.Open(ctx, j.runner.Workers, path, view, j)
}

// Probe decodes the whole of a media file at a path that Upload or Scratch gave.
func (j *Job) Probe(ctx context.Context, path string) (api.Probe, error) {
	return clip.Probe(ctx, j.runner.Workers, path)
}

// Export writes a scene to path, just as the render route would.
func (j *Job) Export(ctx context.Context, request api.RenderRequest, path string) error {
	if err := output.ValidateRender(request, j.Limits()); err != nil {
		return err
	}
	_, err := output.Render(ctx, j, request, path)
	return err
}

// ExportSound writes at path, as bare samples, the sound of the film that Export would make.
func (j *Job) ExportSound(ctx context.Context, request api.RenderRequest, path string) error {
	return output.Soundtrack(ctx, j, request, path)
}

// Upload gives the path on disk of an uploaded file, and records it as loaded or missing.
func (j *Job) Upload(name string) (string, error) {
	file, err := j.uploads.Read(name)
	return file.Path, err
}

// Scratch gives a new path, ending in suffix, that is removed with the request.
func (j *Job) Scratch(suffix string) string { return j.uploads.Scratch(suffix) }

// Limits are the service's.
func (j *Job) Limits() api.ServiceLimits { return j.runner.Limits }

// Allow extends the default deadline, for a tick or a picture that is about to be drawn.
func (j *Job) Allow(more time.Duration) { j.deadline.allow(more) }
