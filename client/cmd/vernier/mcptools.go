package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/confine"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/show"
	"github.com/vernier/vernier/client/internal/source"
	"github.com/vernier/vernier/client/internal/toolschema"
	"github.com/vernier/vernier/client/ledger"
)

// tool is one that vernier mcp serves. Its arguments are the fields of its types.
type tool struct {
	name, about string
	types       []reflect.Type
	writes      bool
	run         func(context.Context, *toolCall, request.Options) error
}

func (t tool) describe() *mcp.Tool {
	return &mcp.Tool{Name: t.name, Description: t.about, InputSchema: toolschema.Of(t.types...), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: !t.writes}}
}

// What tools take beside the fields of a request, or in their place.
type (
	sourceArguments struct {
		Source    string `json:"source" tool:"required" doc:"A file, a folder with an index.html, or a URL."`
		Path      string `json:"path" doc:"The route to open in a site."`
		SPA       bool   `json:"spa" doc:"The site's scripts draw its routes."`
		TimeoutMS int    `json:"timeout_ms" tool:"-"`
	}
	checkArguments struct {
		Check   string          `json:"check" tool:"required" doc:"Its name; commas part several."`
		Options request.Options `json:"options" doc:"The check's own, and limits or skip by rule."`
	}
	renderArguments struct {
		Out string `json:"out" doc:"The file to write, whose extension is its format. Without it a picture is only shown."`
	}
	compareArguments struct {
		A        string `json:"a" tool:"required" doc:"The reference: a page, a picture or a video."`
		B        string `json:"b" tool:"required" doc:"What is held against it."`
		Source   string `json:"source" tool:"-"`
		Evidence string `json:"evidence" tool:"-"`
	}
	gateArguments struct {
		Subjects []string `json:"subjects" doc:"Ids, folders or globs. Default: all."`
		Checks   []string `json:"checks" doc:"Default: all."`
		All      bool     `json:"all" doc:"Runs what is current too."`
	}
)

func typesOf(values ...any) (types []reflect.Type) {
	for _, value := range values {
		types = append(types, reflect.TypeOf(value))
	}
	return types
}

var tools = []tool{
	{
		name: "look", types: typesOf(api.LookRequest{}, sourceArguments{}), run: lookTool,
		about: "Say whether anything is wrong with a whole page, with one numbered picture: exceptions, failed requests, leaked values such as NaN, " +
			"clipped or covered text, overflow, contrast and missing names.",
	},
	{
		name: "check", types: typesOf(api.Scene{}, sourceArguments{}, checkArguments{}), run: checkTool,
		about: "Run deeper checks on a page, a picture or a video, with evidence of what fails. The checks, with their options: " + checksWithOptions() + ".",
	},
	{
		name: "render", types: typesOf(api.RenderRequest{}, sourceArguments{}, renderArguments{}), writes: true, run: renderTool,
		about: "Take a screenshot of a page, or export it as a video or a PDF.",
	},
	{
		name: "measure", types: typesOf(api.MeasureRequest{}, sourceArguments{}), run: measureTool,
		about: "Report where a page or a video is painted, its colours, and the values of JavaScript expressions, at some moments.",
	},
	{
		name: "compare", types: typesOf(api.Moment{}, api.CompareRequest{}, compareArguments{}), run: compareTool,
		about: "Say how two pages, pictures or videos differ, and show where.",
	},
	{
		name: "gate", types: typesOf(gateArguments{}), writes: true, run: gateTool,
		about: "Run the checks of vernier.yaml that are not current, and say whether the gate holds. Only a person can approve, waive or accept.",
	},
}

func checksWithOptions() string {
	var listed []string
	for _, name := range api.CheckNames() {
		var own []string
		for _, option := range flagset.CheckOptions() {
			if slices.Contains(option.Checks, name) {
				own = append(own, option.Name)
			}
		}
		listed = append(listed, strings.TrimSuffix(name+"("+strings.Join(own, " ")+")", "()"))
	}
	return strings.Join(listed, ", ")
}

// take decodes the arguments that are fields of T, and gives the rest.
func take[T any](arguments request.Options) (own T, rest request.Options, err error) {
	taken, rest := request.Options{}, maps.Clone(arguments)
	schema := toolschema.Of(reflect.TypeFor[T]())
	for name := range schema.Properties {
		if value, given := rest[name]; given {
			taken[name] = value
			delete(rest, name)
		} else if slices.Contains(schema.Required, name) {
			return own, nil, fmt.Errorf("%s is not given", name)
		}
	}
	own, err = request.Typed[T](taken)
	return own, rest, err
}

// takeSource gives the one source that the arguments name, and the rest as a request for it.
func takeSource(arguments request.Options) (source.Source, request.Options, error) {
	given, options, err := take[sourceArguments](arguments)
	if err != nil {
		return source.Source{}, nil, err
	}
	from, err := confinedSource(given.Source)
	if given.Path != "" {
		options = options.With("source.path", given.Path)
	}
	if given.SPA {
		options = options.With("source.spa", true)
	}
	return from, options.For(from), err
}

func confinedSource(argument string) (source.Source, error) {
	if !strings.HasPrefix(argument, "http://") && !strings.HasPrefix(argument, "https://") {
		path, query, hasQuery := strings.Cut(argument, "?")
		local, err := confine.Path(path)
		if argument = local; err != nil {
			return source.Source{}, err
		} else if hasQuery {
			argument += "?" + query
		}
	}
	sources, _, err := source.Expand([]string{argument}, "")
	if err != nil {
		return source.Source{}, err
	}
	if len(sources) > 1 {
		return source.Source{}, fmt.Errorf("%s has no index.html; name one of its %d files", argument, len(sources))
	}
	_, err = confine.Path(sources[0].Root)
	return sources[0], err
}

// takeRequest is takeSource for a tool whose other arguments are one request's.
func takeRequest[R any](arguments request.Options) (from source.Source, wanted R, err error) {
	from, options, err := takeSource(arguments)
	if err == nil {
		wanted, err = request.Typed[R](options)
	}
	return from, wanted, err
}

func lookTool(ctx context.Context, c *toolCall, arguments request.Options) error {
	from, wanted, err := takeRequest[api.LookRequest](arguments)
	if err != nil {
		return err
	}
	return c.working(ctx, func(ctx context.Context, service *client.Client) error {
		found, err := service.Look(ctx, wanted, client.Needed(from.Root))
		if err != nil {
			return err
		}
		if found.Picture != nil {
			c.show(found.Picture.Data)
		}
		found.Picture = nil
		c.PrintLook(from.Label, found)
		return nil
	})
}

func checkTool(ctx context.Context, c *toolCall, arguments request.Options) error {
	own, arguments, err := take[checkArguments](arguments)
	if err != nil {
		return err
	}
	if own.Options["source"] != nil {
		return fmt.Errorf("options cannot have a source")
	}
	maps.Copy(arguments, own.Options)
	from, options, err := takeSource(arguments)
	if err != nil {
		return err
	}
	names := checkNames(own.Check)
	if _, err := confine.Path(baselineOnDisk(options)); err != nil {
		return err
	}
	if err := checkBaselineFlag(names, options, 1); err != nil {
		return err
	}
	return c.working(ctx, func(ctx context.Context, service *client.Client) error {
		if _, err := findChecks(ctx, service, names); err != nil || len(names) == 0 {
			return cmp.Or(err, fmt.Errorf("name a check: %s", strings.Join(api.CheckNames(), ", ")))
		}
		requests, err := request.Distribute(ctx, service, names, options)
		if err != nil {
			return err
		}
		report := &show.Checks{Console: c.Console}
		for _, name := range names {
			result, err := cell{source: from, check: name, options: requests[name]}.run(ctx, service)
			if err != nil {
				report.AddUnrun(show.Cell{Source: from.Label, Check: name}, err)
				continue
			}
			report.Add(show.Cell{Source: from.Label, Check: name}, result, nil)
			for _, evidence := range result.Evidence {
				c.show(evidence.Data)
			}
		}
		return report.Finish()
	})
}

func measureTool(ctx context.Context, c *toolCall, arguments request.Options) error {
	from, wanted, err := takeRequest[api.MeasureRequest](arguments)
	if err != nil {
		return err
	}
	return c.working(ctx, func(ctx context.Context, service *client.Client) error {
		found, err := service.Measure(ctx, wanted, client.Needed(from.Root))
		if err == nil {
			c.PrintMeasurement(from.Label, found)
		}
		return err
	})
}

func compareTool(ctx context.Context, c *toolCall, arguments request.Options) error {
	own, options, err := take[compareArguments](arguments)
	if err != nil {
		return err
	}
	a, aErr := confinedSource(own.A)
	b, bErr := confinedSource(own.B)
	if err := cmp.Or(aErr, bErr); err != nil {
		return err
	}
	wanted, err := compareRequest(options, a, b)
	if err != nil {
		return err
	}
	return c.working(ctx, func(ctx context.Context, service *client.Client) error {
		found, err := compareSources(ctx, service, wanted, a, b)
		if err != nil {
			return err
		}
		c.PrintComparison(a.Label, b.Label, "", found)
		for _, evidence := range found.Evidence {
			c.show(evidence.Data)
		}
		return nil
	})
}

func gateTool(ctx context.Context, c *toolCall, arguments request.Options) error {
	own, err := request.Typed[gateArguments](arguments)
	if err != nil {
		return err
	}
	if _, err := os.Stat(ledger.ProjectFile); err != nil { // the ledger would look for one further up
		return fmt.Errorf("the working folder has no %s; vernier init writes one", ledger.ProjectFile)
	}
	if err := confineProject(); err != nil {
		return err
	}
	l, err := ledger.Open(".")
	if err != nil {
		return err
	}
	defer func() { _ = l.Close() }()
	options := ledger.GateOptions{All: own.All, Say: func(sentence string) { c.Stdout.Linef("%s", sentence) }}
	options.Subjects, options.Checks = own.Subjects, own.Checks
	if c.progress != nil {
		options.Progress = func(p ledger.Progress) { c.progress(p.Done, p.Total) }
	}
	run, err := l.GateWith(ctx, c.connect, options)
	if err != nil {
		return err
	}
	if run.Trouble != nil {
		c.Complain(exit.Explain(run.Trouble))
	}
	for _, one := range run.Chosen {
		if detail, err := l.Detail(one); err == nil && one.State == ledger.Fail && len(detail.Evidence) > 0 && len(c.pictures) < mostPictures {
			if data, err := os.ReadFile(l.PicturePath(detail.Evidence[0].File)); err == nil {
				c.show(data)
			}
		}
	}
	return c.PrintRun(l, run, false)
}

// confineProject refuses a project whose pages lie outside the working folder.
func confineProject() error {
	project, err := ledger.ReadProject(".")
	if err != nil {
		return err
	}
	for _, subject := range project.Subjects {
		if _, err := confine.Inside(project.For(&subject).Root); err != nil {
			return fmt.Errorf("the root of %s: %w", subject.ID, err)
		}
	}
	return nil
}
