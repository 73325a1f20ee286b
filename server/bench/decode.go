package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/vernier/vernier/client"
)

// decode times the media check, which decodes and judges every frame, against the ffmpeg program decoding to RGB.
func (b *bench) decode(ctx context.Context) error {
	film := filepath.Join(b.scratch, "1080p.mp4")
	ffmpeg := func(before, after string) error {
		args := append(append(strings.Fields("-v error -y "+before), film), strings.Fields(after)...)
		if said, err := exec.CommandContext(ctx, "ffmpeg", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("ffmpeg: %w: %s", err, said)
		}
		return nil
	}
	if err := ffmpeg("-f lavfi -i testsrc2=1920x1080:30:10 -pix_fmt yuv420p -colorspace bt709 -preset veryfast -crf 18", ""); err != nil {
		return err
	}
	seconds, err := b.medians(
		func() error {
			result, err := b.Check(ctx, "media", nil, client.File(film))
			if err == nil && result.Reason != nil {
				return fmt.Errorf("the video was not judged: %s", result.Reason.Message)
			}
			return err
		},
		func() error { return ffmpeg("-i", "-pix_fmt rgb24 -f null -") },
	)
	if err == nil {
		fmt.Printf("\ndecoding and judging 10 s of 1080p: %.2f s, ffmpeg to RGB %.2f s, %.2f× its time\n", seconds[0], seconds[1], seconds[0]/seconds[1])
	}
	return err
}
