package server

import (
	"cmp"
	"context"
	"path"
	"strings"
	"time"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/output"
	"github.com/vernier/vernier/server/scene"
	"github.com/vernier/vernier/server/upload"
)

func (c *call) frames(request *api.FramesRequest) error {
	if err := output.ValidateFrames(*request, c.job.Limits()); err != nil {
		return err
	}
	var file output.File
	err := c.run(request.Scene, func(ctx context.Context, _ scene.Job) (err error) {
		file, err = output.Frames(ctx, c.job, *request, c.job.Scratch(""))
		return err
	})
	if err != nil {
		return err
	}
	return c.sendFile(file)
}

func (c *call) compare(request *api.CompareRequest) error {
	a, b := &request.A.Source, &request.B.Source
	if files := c.uploads.Files(); len(files) == 2 && !scene.Named(*a) && !scene.Named(*b) {
		a.File, b.File = files[0].Name, files[1].Name
	}
	if err := output.ValidateCompare(c.job, *request); err != nil {
		return err
	}
	whole := request.A.Scene
	whole.TimeoutMS = cmp.Or(request.TimeoutMS, max(request.A.TimeoutMS, request.B.TimeoutMS))
	var comparison api.Comparison
	err := c.run(whole, func(ctx context.Context, _ scene.Job) (err error) {
		comparison, err = output.Compare(ctx, c.job, *request)
		return err
	})
	if err != nil {
		return err
	}
	comparison.Loaded, comparison.Notes = c.job.Loaded(), c.job.Notes()
	return c.http.JSON(comparison)
}

func (c *call) probe(request *api.ProbeRequest) error {
	var probe api.Probe
	err := c.runOnFile(request.Scene, func(ctx context.Context, file upload.File) (err error) {
		probe, err = c.job.Probe(ctx, file.Path)
		return err
	})
	if err != nil {
		return err
	}
	return c.http.JSON(probe)
}

var retaggedTypes = map[string]string{"mp4": "video/mp4", "mov": "video/quicktime"}

func (c *call) retag(request *api.RetagRequest) error {
	retagged := output.File{Path: c.job.Scratch("")}
	err := c.runOnFile(request.Scene, func(ctx context.Context, file upload.File) error {
		head, err := file.Head()
		if err != nil {
			return err
		}
		extension := media.Extension(head)
		retagged.Name = strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name)) + ".retagged." + extension
		retagged.MediaType = cmp.Or(retaggedTypes[extension], "video/x-matroska")
		return c.job.Retag(ctx, file.Path, retagged.Path, request.Color)
	})
	if err != nil {
		return err
	}
	return c.sendFile(retagged)
}

// runOnFile does the work of a request that is about an uploaded file as it is, and shows no scene.
func (c *call) runOnFile(s api.Scene, work func(context.Context, upload.File) error) error {
	c.nameOnlyUpload(&s.Source)
	if err := cmp.Or(scene.Validate("", s, c.job.Limits()), scene.ValidateFile(s)); err != nil {
		return err
	}
	file, err := c.uploads.Read(s.Source.File)
	if err != nil {
		return err
	}
	return c.job.Run(c.job.WatchingMedia(c.ctx), s, func(ctx context.Context, _ scene.Job) error { return work(ctx, file) })
}

func (c *call) nameOnlyUpload(source *api.Source) {
	if files := c.uploads.Files(); len(files) == 1 && !scene.Named(*source) {
		source.File = files[0].Name
	}
}

func (c *call) jobs() error {
	list := api.JobList{Jobs: []api.Job{}}
	for _, status := range c.server.runner.Jobs() {
		listed := api.Job{
			ID: status.ID, Route: status.Route, State: api.JobQueued,
			Done: status.Done, Total: status.Total, ElapsedMS: time.Since(status.Arrived).Milliseconds(),
		}
		if status.Running {
			listed.State = api.JobRunning
		}
		list.Jobs = append(list.Jobs, listed)
	}
	return c.http.JSON(list)
}
