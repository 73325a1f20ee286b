package ledgertest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/ledger"
)

// The size of the screenshots in a project of NewVisual.
const (
	ScreenshotWidth  = 900
	ScreenshotHeight = 60
)

// Screenshot is the picture that NewVisual's service takes of a page with this text. The text is in its first pixels.
func Screenshot(text string) string {
	picture := image.NewGray(image.Rect(0, 0, ScreenshotWidth, ScreenshotHeight))
	copy(picture.Pix, text)
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a buffer takes everything
	return file.String()
}

// NewVisual is New with the check visual for every page. Where a page differs from its baseline, each of its lines is a cause.
func NewVisual(t testing.TB, files map[string]string) *Project {
	t.Helper()
	files[ledger.ProjectFile] = cmp.Or(files[ledger.ProjectFile], "checks: {visual: {}}\nsubjects:\n  - glob: '*.html'\n")
	p := New(t, files)
	p.Service.Checks = []string{"visual"}
	p.Service.Hook(compareWithBaselines)
	return p
}

func compareWithBaselines(job Job, result *api.Result) {
	var request api.VisualRequest
	_ = json.Unmarshal(job.Body, &request) // it has been decoded once already
	page := cmp.Or(job.Files[request.Source.File], request.Source.URL)
	for _, name := range request.Baselines() {
		shot := api.Screenshot{Baseline: name, State: "rest", Status: api.ScreenshotNew, Data: []byte(Screenshot(page))}
		baseline, sent := job.Files[name]
		switch {
		case baseline == string(shot.Data):
			shot.Status, shot.Data = api.ScreenshotSame, nil
		case strings.HasPrefix(baseline, "\x89PNG"):
			shot.Status, shot.Causes, shot.Difference = api.ScreenshotChanged, strings.Split(page, "\n"), []byte(Screenshot("difference"))
			Set(result, "errors", "1")
			for _, cause := range shot.Causes {
				result.Readings[1].Items = append(result.Readings[1].Items, api.Item{Message: cause})
			}
		default:
			if sent {
				shot.Status = api.ScreenshotUnreadable
			} else {
				result.Loaded = append(result.Loaded, api.Loaded{Path: name, Missing: true})
			}
			Set(result, "size", string(api.NoBaseline))
			result.Reason.Message = name + " is " + string(shot.Status)
		}
		result.Screenshots = append(result.Screenshots, shot)
	}
}

// ApproveAll is vernier approve with at most one set of options. It sketches the outcome, as in "a adopted; b: the obstacle".
func (p *Project) ApproveAll(options ...ledger.ApproveOptions) string {
	p.t.Helper()
	proposals, err := p.Approve(append(options, ledger.ApproveOptions{})[0])
	p.Must(err)
	var parts []string
	for _, proposal := range proposals {
		if proposal.Adopted {
			parts = append(parts, proposal.Cell.Subject.ID+" adopted")
		} else {
			parts = append(parts, proposal.Cell.Subject.ID+": "+proposal.Obstacle)
		}
	}
	return strings.Join(parts, "; ")
}
