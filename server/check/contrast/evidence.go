package contrast

import (
	"image"

	"github.com/vernier/vernier/measure/picture"
)

// In px.
const (
	closeUpWidth, closeUpHeight = 300, 200
	swatchHeight                = 56
)

// draw shows the text outlined in its frame, its worst character close up, and the two colours that were compared.
func draw(still *image.NRGBA, worst character, fault bool, scale float64) *image.NRGBA {
	mark := picture.Reference
	if fault {
		mark = picture.Fault
	}
	reach := image.Pt(int(18*scale), int(6*scale))
	closeUp := picture.Magnify(still, image.Rectangle{Min: worst.box.Min.Sub(reach), Max: worst.box.Max.Add(reach)}, closeUpWidth, closeUpHeight)
	picture.Outline(still, worst.text.Inset(-2), mark)

	swatch := image.NewNRGBA(image.Rect(0, 0, max(closeUp.Rect.Dx(), closeUpWidth/2+swatchHeight), swatchHeight))
	picture.Fill(swatch, swatch.Rect, worst.Back)
	picture.Fill(swatch, swatch.Rect.Inset(swatchHeight/3), worst.Text)
	return picture.Row(still, picture.Grid(1,
		picture.Caption(closeUp, "The worst character"),
		picture.Caption(swatch, hex(worst.Text)+" on "+hex(worst.Back)),
	))
}
