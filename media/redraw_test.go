package media

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/asticode/go-astiav"
)

// specks is a film in which one more 2 px square turns red in each frame, at the edges and corners of tiles.
func specks(size image.Point) (raw []byte, frames int) {
	p := image.NewNRGBA(image.Rectangle{Max: size})
	fill(p, p.Rect, swatches[6])
	for _, at := range []image.Point{{0, 0}, {30, 14}, {64, 32}, {32, 46}, {94, 16}, {110, 8}, size.Sub(image.Pt(2, 2))} {
		fill(p, image.Rect(0, 0, 2, 2).Add(at), color.NRGBA{R: 255, A: 200})
		raw, frames = append(raw, p.Pix...), frames+1
	}
	return raw, frames
}

// drawnWhole gives each frame as it is drawn with nothing kept of the one before.
func drawnWhole(t *testing.T, path string, count int) (frames [][]byte) {
	p, err := openPlayer(path, testLimits)
	check(t, err)
	defer p.close()
	p.display.drawn = astiav.AllocFrame()
	for range count {
		check(t, p.next())
		p.display.drawn.Unref()
		pix := make([]byte, 4*p.display.size.X*p.display.size.Y)
		_, err := p.display.draw(pix, p.shown)
		check(t, err)
		frames = append(frames, pix)
	}
	return frames
}

func TestDrawingOnlyTheChangesGivesTheWholeFrame(t *testing.T) {
	workers, size := newWorkers(t, 1, testLimits), image.Pt(255, 127)
	raw, count := specks(size)
	const input = "-f rawvideo -pix_fmt rgba -s 255x127 -i - -sws_flags area "
	for name, args := range map[string]string{
		"420.webm": vp9 + "-pix_fmt yuv420p", "alpha.webm": vp9 + "-pix_fmt yuva420p", "deep.webm": vp9 + "-pix_fmt yuv420p10le",
		"centred.mkv": "-c:v ffv1 -pix_fmt yuv420p -chroma_sample_location center", "rgba.apng": "",
	} {
		path := ffmpeg(t, name, raw, input+args)
		reader, err := workers.Open(t.Context(), path)
		check(t, err)
		want := drawnWhole(t, path, count)
		for i := range count {
			frame, changed, err := reader.Follow()
			check(t, err)
			if !bytes.Equal(frame.Picture.Pix, want[i]) {
				t.Errorf("%s: frame %d differs from the same drawn whole", name, i)
			}
			if i > 0 {
				patched, area := slices.Clone(want[i-1]), 0
				copyBoxes(patched, func(y int) []byte { return want[i][4*size.X*y:][:4*size.X] }, changed)
				for _, box := range changed {
					area += box.Dx() * box.Dy()
				}
				if !bytes.Equal(patched, want[i]) || area > 9*tileWidth*tileHeight {
					t.Errorf("%s: frame %d does not differ from the one before in just %v", name, i, changed)
				}
			}
		}
		reader.Close()
	}
}
