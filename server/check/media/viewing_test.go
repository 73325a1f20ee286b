package media

import (
	"image"
	"slices"
	"testing"

	"github.com/vernier/vernier/server/scene"
)

func TestTheOverviewIsSpreadAndBoundedWhateverTheFileDeclares(t *testing.T) {
	for declared, want := range map[int][]float64{
		60: {0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55},
		1:  {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
	} {
		seen, shown := newViewing(scene.Header{Frames: declared}, false), image.NewNRGBA(image.Rect(0, 0, 8, 8))
		for i := range 60 {
			seen.see(decodedFrame{thumbnail: thumbnail{atMS: float64(i)}, shown: shown})
		}
		var got []float64
		for _, kept := range seen.overview {
			got = append(got, kept.atMS)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %d of 60 frames declared, it keeps %v", declared, got)
		}
	}
}
