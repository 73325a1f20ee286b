//go:build soak

package deploy_test

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// kind is one sort of job. ask puts its nth question, and gives nil for the known answer.
type kind struct {
	name  string
	share int // of 250 jobs
	ask   func(s *soak, ctx context.Context, n int) error
}

// The dear kinds are rare, so that 10,000 jobs fit in a quarter of an hour on two cores.
var kinds = []kind{
	{"contract", 25, func(s *soak, ctx context.Context, n int) error { return nthSquare(n).askContract(ctx, s.client, "") }},
	{"measure", 25, (*soak).askMeasure},
	{"picture", 25, (*soak).askPicture},
	{"stages", 5, (*soak).askStages},
	{"film", 10, (*soak).askFilm},
	{"image", 60, (*soak).askImage},
	{"video", 50, func(s *soak, ctx context.Context, n int) error {
		return s.measureFilm(ctx, nthSquare(n), s.filesOf(n).film)
	}},
	{"probe", 35, (*soak).askProbe},

	{"hang", 1, (*soak).hang},
	{"crash", 1, (*soak).crash},
	{"hang-up", 1, (*soak).hangUpRunning},
	{"impatient", 2, (*soak).hangUpEarly},
	{"saving", 1, func(s *soak, ctx context.Context, n int) error { return s.askSavingPage(ctx, nthSquare(n)) }},
	{"value", 1, func(s *soak, ctx context.Context, _ int) error { return s.askHugeValue(ctx) }},
	{"steps", 2, func(s *soak, ctx context.Context, _ int) error { return s.askManySteps(ctx) }},
	{"readings", 3, func(s *soak, ctx context.Context, _ int) error { return s.askManyReadings(ctx) }},
	{"trickle", 3, func(s *soak, ctx context.Context, _ int) error { return s.trickle(ctx) }},
}

// mixOf gives one round of jobs, in the same order every time.
func mixOf(t *testing.T, only string) (mix []kind) {
	for _, k := range kinds {
		if only == "" || only == k.name {
			mix = append(mix, slices.Repeat([]kind{k}, k.share)...)
		}
	}
	if len(mix) == 0 {
		t.Fatalf("no kind of job is called %q", only)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(mix), func(i, j int) { mix[i], mix[j] = mix[j], mix[i] })
	return mix
}

// filesOfSquare are what the jobs that need no browser upload.
type filesOfSquare struct{ picture, film []byte }

func (s *soak) makeFiles() {
	for n := range squares {
		picture, err := nthSquare(n).picture(s.t.Context(), s.client)
		must(s.t, err)
		film, err := nthSquare(n).film(s.t.Context(), s.client, framesOf(n))
		must(s.t, err)
		s.files = append(s.files, filesOfSquare{picture, film})
	}
}

func framesOf(n int) int { return 3 + n%7 }

func (s *soak) filesOf(n int) filesOfSquare { return s.files[n%squares] }

func (s *soak) askMeasure(ctx context.Context, n int) error {
	return nthSquare(n).judgeInk(s.client.Measure(ctx, api.MeasureRequest{Scene: sceneOf(nthSquare(n).html())}))
}

func (s *soak) askImage(ctx context.Context, n int) error {
	return nthSquare(n).judgeInk(s.client.Measure(ctx, api.MeasureRequest{}, client.Bytes("a.png", s.filesOf(n).picture)))
}

func (s *soak) askProbe(ctx context.Context, n int) error {
	got, err := s.client.Probe(ctx, api.ProbeRequest{}, client.Bytes("a.mp4", s.filesOf(n).film))
	if err == nil && (!got.Complete || got.Video == nil || got.Video.Frames != framesOf(n) || got.Video.Width != 200) {
		return wrongf("a video of %d frames gave %+v", framesOf(n), got)
	}
	return err
}

func (s square) picture(ctx context.Context, service *client.Client) ([]byte, error) {
	stream, err := service.Render(ctx, api.RenderRequest{Scene: sceneOf(s.html())})
	if err != nil {
		return nil, err
	}
	picture, err := io.ReadAll(stream)
	return picture, errors.Join(err, stream.Close())
}

func (s *soak) askPicture(ctx context.Context, n int) error {
	shape := nthSquare(n)
	file, err := shape.picture(ctx, s.client)
	if err != nil {
		return err
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return err
	}
	red := 0
	for i := range 200 * 200 {
		if r, g, _, _ := picture.At(i%200, i/200).RGBA(); r>>8 == 0xcc && g == 0 {
			red++
		}
	}
	if red != 4*shape.side*shape.side {
		return wrongf("%+v was drawn with %d red pixels", shape, red)
	}
	return nil
}

// askFilm has a film made, and sends it back to be measured.
func (s *soak) askFilm(ctx context.Context, n int) error {
	film, err := nthSquare(n).film(ctx, s.client, 4)
	if err != nil {
		return err
	}
	return s.measureFilm(ctx, nthSquare(n), film)
}

func (s *soak) measureFilm(ctx context.Context, shape square, film []byte) error {
	return shape.judgeInk(s.client.Measure(ctx, api.MeasureRequest{TimesMS: []float64{100}}, client.Bytes("film.mp4", film)))
}

func (s *soak) askStages(ctx context.Context, n int) error {
	shape, tail, want := nthSquare(n), "", api.Pass
	if shape.drop > 0 {
		tail, want = "<style>div { height: 100px !important }</style>", api.Fail
	}
	result, err := s.client.Stages(ctx, api.StagesRequest{Scene: sceneOf(shape.html() + tail), Stages: []api.Stage{
		{Name: "small"}, {Name: "large", View: api.View{Width: 400, Height: 400}},
	}})
	if err := undecided(result, err); err != nil {
		return err
	}
	if result.Verdict != want {
		return wrongf("the stages of %+v gave %s", shape, result.Verdict)
	}
	return nil
}

func (s *soak) spin(ctx context.Context, timeoutMS int) error {
	scene := sceneOf("<script>for (;;);</script>")
	scene.TimeoutMS = timeoutMS
	return undecided(s.client.Contract(ctx, api.ContractRequest{Scene: scene}))
}

func (s *soak) hang(ctx context.Context, _ int) error {
	return wantProblem(s.spin(ctx, 500), api.Timeout, "")
}

// crash fills the page's heap, which ends its process.
func (s *soak) crash(ctx context.Context, _ int) error {
	scene := sceneOf("<script>for (const kept = [];;) kept.push(new Array(1 << 20).fill(0.5))</script>")
	return wantProblem(undecided(s.client.Contract(ctx, api.ContractRequest{Scene: scene})), api.PageCrashed, "")
}

// hangUpWhen leaves a job that never ends. If the service did not notice, the slot would be lost for an hour.
func (s *soak) hangUpWhen(ctx context.Context, n int, leaves func(api.Job) bool) error {
	id := strconv.Itoa(n)
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			if listed, _ := s.client.Jobs(ctx); slices.ContainsFunc(listed, func(job api.Job) bool { return job.ID == id && leaves(job) }) {
				hangUp()
			}
		}
	}()
	switch err := s.spin(client.WithRequestID(ctx, id), 3_600_000); {
	case err == nil:
		return wrongf("a page that never yields got a verdict")
	case !errors.Is(err, context.Canceled):
		return err
	}
	return nil
}

func (s *soak) hangUpEarly(ctx context.Context, n int) error {
	return s.hangUpWhen(ctx, n, func(api.Job) bool { return true })
}

func (s *soak) hangUpRunning(ctx context.Context, n int) error {
	return s.hangUpWhen(ctx, n, func(job api.Job) bool { return job.State == api.JobRunning })
}
