package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // for image.Decode
	"io"
	"path/filepath"
	"slices"
	"strings"

	_ "golang.org/x/image/webp" // for image.Decode

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/confine"
	"github.com/vernier/vernier/client/internal/describe"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/measure/picture"
)

func renderTool(ctx context.Context, c *toolCall, arguments request.Options) error {
	own, arguments, err := take[renderArguments](arguments)
	if err != nil {
		return err
	}
	from, wanted, err := takeRequest[api.RenderRequest](arguments)
	if err != nil {
		return err
	}
	wanted.Format = cmp.Or(wanted.Format, formatOf(own.Out))
	isStill := slices.Contains([]string{"png", "jpeg", "webp"}, wanted.Format) && wanted.DurationMS == 0 && wanted.FPS == 0
	out, err := confinedOut(own.Out, wanted.Format, isStill)
	if err != nil {
		return err
	}
	for _, track := range wanted.Audio {
		if _, err := confine.Path(track.File); err != nil {
			return err
		}
	}
	wanted, uploads, inputs := withTracks(wanted, from)
	return c.working(ctx, func(ctx context.Context, service *client.Client) error {
		stream, err := service.Render(ctx, wanted, uploads...)
		if err != nil {
			return err
		}
		defer func() { _ = stream.Close() }()
		var content io.Reader = stream
		if isStill {
			data, err := io.ReadAll(stream)
			if err != nil {
				return err
			}
			c.show(data)
			content = bytes.NewReader(data)
		}
		for _, remark := range describe.Remarks(stream.Notes, stream.Missing) {
			c.Stdout.Linef("%s", remark)
		}
		if out == "" {
			c.Stdout.Linef("A screenshot of %s. It was not saved.", from.Label)
			return nil
		}
		for _, name := range stream.Uploaded {
			inputs = append(inputs, filepath.Join(from.Root, name))
		}
		if err := output.WriteInFolder(out, content, inputs); err != nil {
			return err
		}
		c.Stdout.Linef("Wrote %s.", out)
		return nil
	})
}

// confinedOut also keeps a render from becoming a baseline, which would be to approve it, or any file but a picture or a video.
func confinedOut(out, format string, isStill bool) (string, error) {
	switch {
	case format == "download":
		return "", fmt.Errorf("a download can hold anything, so only the command line saves one")
	case out == "" && isStill:
		return "", nil
	case out == "":
		return "", fmt.Errorf("give out, the name of the %s file to write", format)
	}
	local, err := confine.Path(out)
	switch {
	case err != nil:
		return "", err
	case filepath.Ext(local) == "" || formatOf(local) != format:
		return "", fmt.Errorf("out is %s, and the format is %s; give it that extension", local, format)
	case strings.Contains(strings.ToLower(local), ledger.BaselineFolder):
		return "", fmt.Errorf("%s holds the baselines, which only a person may approve", ledger.BaselineFolder)
	}
	return local, output.CheckFolders(local, nil)
}

// fitForModel gives a picture no larger than vision models take. Of a long page it gives the top, since the whole would be illegible.
func fitForModel(file []byte) ([]byte, error) {
	const longestSide, captionPx = 1568, 50 // px
	const tallest = 2                       // times the width
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil || max(size.Width, size.Height) <= longestSide && format != "webp" {
		return file, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	top := image.NewNRGBA(image.Rect(0, 0, size.Width, min(size.Height, max(tallest*size.Width, longestSide))))
	draw.Draw(top, top.Rect, decoded, image.Point{}, draw.Src)
	small, _ := picture.Fit(top, longestSide, longestSide-captionPx)
	if top.Rect.Dy() < size.Height {
		small = picture.Caption(small, fmt.Sprintf("The top of a picture %d px tall.", size.Height))
	}
	return picture.PNG(small), nil
}
