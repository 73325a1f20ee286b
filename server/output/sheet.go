package output

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"os"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/measure/picture"
	"github.com/vernier/vernier/media"
)

const (
	defaultSheetFrames = 12
	maxSheetFrames     = 240
	maxSheetColumns    = 40
)

// In px.
const (
	sheetWidth      = 1920
	narrowestCell   = 160 // a caption needs as much
	sheetCellPixels = 4_000_000
)

func validateSheet(request api.FramesRequest, count int) error {
	if request.Format == formatSheet && count > maxSheetFrames {
		return invalid("the sheet would have %d frames, and holds %d; ask for fewer times or a lower fps, or for format zip", count, maxSheetFrames)
	}
	return nil
}

// writeSheet keeps only a thumbnail of each picture. columns may be 0.
func writeSheet(path string, count, columns int, visit func(keeper) error) (File, error) {
	cells := make([]*image.NRGBA, count)
	err := visit(func(place int, atMS float64, shown *image.NRGBA) error {
		columns = min(cmp.Or(columns, columnsFor(count, shown.Rect.Size())), count)
		width := max(sheetWidth/columns, narrowestCell)
		small, _ := picture.Fit(shown, width, max(sheetCellPixels/count/width, narrowestCell))
		cells[place] = picture.Caption(small, fmt.Sprintf("%.10g ms", math.Round(atMS*10)/10))
		return nil
	})
	if err != nil {
		return File{}, err
	}
	err = writeFile(path, func(file *os.File) error {
		return media.EncodeStill(file, picture.Grid(columns, cells...), media.PNG, 0)
	})
	return File{Path: path, MediaType: mediaTypes["png"], Name: "sheet.png"}, err
}

// columnsFor makes the sheet about 2:1, with its last row as full as can be.
func columnsFor(count int, frame image.Point) int {
	wanted := math.Sqrt(2 * float64(count) * float64(frame.Y) / float64(frame.X))
	rows := max(1, int(math.Round(float64(count)/min(max(wanted, 1), maxSheetColumns))))
	return min((count+rows-1)/rows, maxSheetColumns)
}
