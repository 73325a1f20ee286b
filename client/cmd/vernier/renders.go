package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/flagset"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/rows"
	"github.com/vernier/vernier/client/internal/source"
)

// The fields that every file of a batch has, unless its table has columns of these names.
const (
	sourceField = "source"
	rowField    = "row"
)

// rendering is one file of a batch.
type rendering struct {
	label  string
	from   source.Source
	wanted api.RenderRequest
	out    string
	// fault is why it cannot be made.
	fault error
}

// renderBatch makes a file for each source and each row of a table, which is empty without --data.
func renderBatch(ctx context.Context, a *app, scene *flagset.Scene, options request.Options, sources []source.Source, table rows.Table, out string) error {
	all, err := planRenderings(options, sources, table, out)
	if err != nil {
		return err
	}
	var inputs []string
	for _, from := range sources {
		inputs = append(inputs, scene.Inputs(from, nil)...)
	}
	service, width, err := a.connectForBatch(ctx)
	if err != nil {
		return err
	}
	code, made, unrun := exit.Holds, 0, 0
	batch[rendering, *client.Stream]{
		label: "rendering", width: width, service: service,
		work: func(ctx context.Context, r rendering) (*client.Stream, error) {
			if err := cmp.Or(r.fault, output.CheckFolders(r.out, inputs)); err != nil {
				return nil, badRow{err}
			}
			wanted, uploads, tracks := withTracks(r.wanted, r.from)
			stream, err := service.Render(ctx, wanted, uploads...)
			if err != nil {
				return nil, err
			}
			return stream, saveStream(stream, r.out, slices.Concat(inputs, tracks, scene.Inputs(r.from, stream.Uploaded)))
		},
		report: func(r rendering, stream *client.Stream, err error) {
			if err == nil {
				made++
				a.PrintSavedAmong(r.label, stream, r.out)
				return
			}
			if _, halted := errors.AsType[exit.HaltedError](err); halted {
				unrun++
			}
			a.PrintUnrun(r.label, err)
			if _, isBad := errors.AsType[badRow](err); isBad {
				err = exit.AsUsage(err)
			}
			code = max(code, exit.CodeOf(err))
		},
	}.run(ctx, a, all)
	a.Stderr.Linef("%d files: %d made, %d failed, %d not run", len(all), made, len(all)-made-unrun, unrun)
	return code
}

// badRow is a mistake in one row of a table, or in the name that it gives its file.
type badRow struct{ error }

func planRenderings(options request.Options, sources []source.Source, table rows.Table, out string) (all []rendering, err error) {
	base, err := request.Typed[api.RenderRequest](options)
	if err != nil {
		return nil, err
	}
	pattern, err := outPattern(out, cmp.Or(base.Format, "png"), table, len(sources))
	if err != nil {
		return nil, err
	}
	for _, track := range base.Audio {
		if err := checkFields("--audio", rows.Pattern(track.File), table); err != nil {
			return nil, err
		}
	}
	if len(table.Rows) == 0 {
		table.Rows = []rows.Row{{Number: 1}}
	}
	owners := map[string]string{}
	for _, from := range sources {
		for _, row := range table.Rows {
			r := renderingOf(base, from, row, pattern)
			if len(sources) == 1 {
				r.label = cmp.Or(row.Place, r.label)
			}
			key := strings.ToLower(filepath.Clean(r.out)) // some disks take no notice of case
			if owner, isTaken := owners[key]; isTaken && r.fault == nil {
				r.fault = fmt.Errorf("%s is already the file of %s; give --out a field in which they differ", r.out, owner)
			} else if r.fault == nil {
				owners[key] = r.label
			}
			all = append(all, r)
		}
	}
	return all, nil
}

func renderingOf(wanted api.RenderRequest, from source.Source, row rows.Row, pattern rows.Pattern) rendering {
	r := rendering{label: strings.TrimSuffix(from.Label+", "+row.Place, ", "), from: from, fault: row.Fault}
	fields := map[string]string{sourceField: stem(from), rowField: strconv.Itoa(row.Number)}
	maps.Copy(fields, row.Fields)
	fill := func(pattern rows.Pattern) string {
		name, err := pattern.Fill(fields)
		r.fault = cmp.Or(r.fault, err)
		return name
	}
	r.out = fill(pattern)
	wanted.Format, wanted.Audio = cmp.Or(wanted.Format, formatOf(r.out)), slices.Clone(wanted.Audio)
	for i, track := range wanted.Audio {
		wanted.Audio[i].File = fill(rows.Pattern(track.File))
	}
	switch wanted.Source.URL, wanted.Source.File = from.URL, from.File; {
	case len(row.Fields) == 0:
	case strings.Contains(wanted.Source.Path, "?"): // a route's own query replaces the source's
		wanted.Source.Path = row.AddTo(wanted.Source.Path)
	case from.URL != "":
		wanted.Source.URL = row.AddTo(from.URL)
	default:
		wanted.Source.File = row.AddTo(from.File)
	}
	r.wanted = wanted
	return r
}

// outPattern takes --out for a folder if it is one, or ends in a slash.
func outPattern(out, format string, table rows.Table, sources int) (rows.Pattern, error) {
	if out == output.Stdout {
		return "", exit.Usagef("--out - takes one file, and this makes several; name them, as in -o 'out/{%s}.%s'", sourceField, format)
	}
	if info, err := os.Stat(out); out == "" || strings.HasSuffix(out, "/") || err == nil && info.IsDir() {
		name := "{" + sourceField + "}"
		if len(table.Rows) > 0 {
			name += "-{" + rowField + "}"
		}
		out = filepath.Join(out, name+"."+format)
	}
	pattern := rows.Pattern(out)
	if files := sources * max(len(table.Rows), 1); len(pattern.Names()) == 0 && files > 1 {
		return "", exit.Usagef("--out names one file, and this makes %d; give a folder, or put in it one of %s", files, listFields(table))
	}
	return pattern, checkFields("--out", pattern, table)
}

func checkFields(flag string, pattern rows.Pattern, table rows.Table) error {
	for _, name := range pattern.Names() {
		if name != sourceField && name != rowField && !slices.Contains(table.Columns, name) {
			return exit.Usagef("%s has {%s}, and the fields are %s", flag, name, listFields(table))
		}
	}
	return nil
}

func listFields(table rows.Table) string {
	return "{" + strings.Join(slices.Concat(table.Columns, []string{sourceField, rowField}), "}, {") + "}"
}
