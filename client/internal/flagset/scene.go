package flagset

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/source"
	"github.com/vernier/vernier/client/internal/terminal"
)

// Scene holds the flags of every command that looks at something.
type Scene struct {
	*Request
	root string
}

// NewScene adds the flags for a source, its view and its steps.
func NewScene(cmd *cobra.Command) *Scene {
	s := &Scene{Request: NewRequest(cmd)}
	f, set := s.Request, s.set
	set.StringVar(&s.root, "root", "", "the `folder` that a page's files come from (default: the working folder, or the page's if that lies outside)")
	Field(f, set.String, "source.path", "the `route` to open in a site, such as /pricing")
	Field(f, set.Bool, "source.spa", "answer a navigation that finds no file with index.html")
	Field(f, set.Bool, "source.ignore_https_errors", "accept any certificate of the source's origin")
	Field(f, set.String, "view.device", "the `kind` of device: desktop, tablet or phone")
	Field(f, set.Int, "view.width", "the viewport's width in CSS `px`")
	Field(f, set.Int, "view.height", "the viewport's height in CSS `px`")
	Field(f, set.Float64, "view.scale", "device pixel `ratio`")
	Field(f, set.String, "view.background", "a CSS `colour` behind the page, or transparent")
	Field(f, set.String, "view.selector", "the `selector` of the element or iframe that is the canvas")
	Field(f, set.Bool, "view.full_page", "make the whole document the canvas")
	Field(f, set.StringArray, "view.hide", "make what this `selector` finds invisible; repeatable")
	Field(f, set.String, "view.color_scheme", "the preferred `scheme`: light, dark or no-preference")
	Field(f, set.Bool, "view.reduced_motion", "set prefers-reduced-motion")
	Field(f, set.String, "view.locale", "a `locale`, such as de-DE")
	Field(f, set.String, "view.timezone", "an IANA `zone`, such as Europe/Berlin")
	Field(f, set.String, "view.clock", "the `kind` of clock: virtual or real")
	Field(f, set.String, "view.compositor", "the `kind` of compositor: gl, or software, which can draw 3D wrongly")
	Field(f, set.Float64, "view.refresh_hz", "the display's `rate`")
	Field(f, set.Int64, "view.seed", "the `seed` of Math.random and crypto")
	Field(f, set.String, "view.now", "the `date` at time 0, in RFC 3339, or real")
	Field(f, set.Bool, "view.cross_origin_isolated", "serve the page's files with COOP and COEP")
	f.fileField("source.init_script", "a `file` of JavaScript, run in every frame ahead of the page's own", asText)
	f.fileField("view.css", "a `file` with a host's stylesheet, put ahead of the page's own", asText)
	f.fileField("source.storage_state", "a `file` of cookies, localStorage and IndexedDB, as Playwright saves them", asJSON)
	f.repeated("header", "a header for the source's origin, as `'NAME: VALUE'`; repeatable", addHeader)
	f.repeated("step", "a step after loading, as `KIND=VALUE` (click=#go, wait_ms=500) or JSON; repeatable", addStep)
	Field(f, set.Int, "timeout_ms", "the deadline for each job in `ms`, not counting the queue")
	return s
}

// NewFile adds the flags of a command that reads a media file as it is, and shows no scene.
func NewFile(cmd *cobra.Command) *Scene {
	s := &Scene{Request: NewRequest(cmd)}
	Field(s.Request, s.set.Int, "timeout_ms", "the deadline for each job in `ms`, not counting the queue")
	return s
}

// Resolve returns the options, and the sources that the arguments stand for. It warns of the files that it passes over.
func (s *Scene) Resolve(arguments []string, warnings *terminal.Printer) (request.Options, []source.Source, error) {
	options, err := s.build()
	if err != nil {
		return nil, nil, err
	}
	for _, key := range []string{"html", "url", "file"} {
		if _, given := options.Object("source")[key]; given {
			return nil, nil, exit.Usagef("--request: leave out source.%s, since SOURCE says what to load", key)
		}
	}
	sources, passedOver, err := source.Expand(arguments, s.root)
	if err != nil {
		return nil, nil, exit.AsUsage(err)
	}
	if len(passedOver) > 0 {
		warnings.Linef("Not taken as sources: %s", strings.Join(passedOver, ", "))
	}
	return options, sources, nil
}

// Inputs lists the files on disk that a job read, given the paths of its uploads.
func (s *Scene) Inputs(from source.Source, uploads []string) []string {
	paths := append([]string{from.Path}, s.read...)
	for _, name := range uploads {
		paths = append(paths, filepath.Join(from.Root, filepath.FromSlash(name)))
	}
	return paths
}

func asText(text []byte) (any, error) { return string(text), nil }

func asJSON(text []byte) (value any, err error) {
	err = request.DecodeJSON(text, &value)
	return value, err
}

func addHeader(r request.Options, argument string) (request.Options, error) {
	name, value, ok := strings.Cut(argument, ":")
	if !ok {
		return nil, errors.New("write NAME: VALUE")
	}
	header := map[string]any{strings.TrimSpace(name): strings.TrimSpace(value)}
	return r.Merged("source", r.Object("source").Merged("headers", header)), nil
}

func addStep(r request.Options, argument string) (request.Options, error) {
	step, err := parseStep(argument)
	if err != nil {
		return nil, err
	}
	_, err = request.Typed[api.Step](step)
	return r.Appended("steps", step), err
}

func parseStep(argument string) (step request.Options, err error) {
	if strings.HasPrefix(argument, "{") {
		err = request.DecodeJSON([]byte(argument), &step)
		return step, err
	}
	kind, text, ok := strings.Cut(argument, "=")
	if !ok {
		return nil, errors.New("write KIND=VALUE, such as click=#go, or a JSON object")
	}
	if value, err := asJSON([]byte(text)); kind == "wait_ms" && err == nil {
		return request.Options{kind: value}, nil
	}
	return request.Options{kind: text}, nil
}
