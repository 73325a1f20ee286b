package export

import (
	"image"
	"image/color"
	"testing"

	"github.com/vernier/vernier/measure"
	"github.com/vernier/vernier/measure/picture"
)

func TestInkIsKeyedOnlyWhereTheScreenTellsIt(t *testing.T) {
	white, blue := color.NRGBA{R: 255, G: 255, B: 255, A: 255}, color.NRGBA{B: 255, A: 255}
	here, there := image.Rect(20, 20, 70, 70), image.Rect(25, 30, 75, 80)
	first := pair{ink: layer(blue, here), screen: measure.Over(layer(blue, here), white)}
	if first.keyed = canBeKeyed(first.screen, first.ink); !first.keyed {
		t.Fatal("blue on white cannot be keyed")
	}
	if ink, keyed := inkFollowing(first, measure.Over(layer(blue, there), white)); !keyed || measure.InkOf(ink).Solid != there {
		t.Errorf("ink that moved: keyed is %v", keyed)
	}
	if ink, _ := inkFollowing(first, measure.Over(layer(blue, there), color.NRGBA{R: 254, G: 255, B: 255, A: 255})); ink != nil {
		t.Error("a backdrop that changed its colour was keyed")
	}

	spotted := measure.Over(layer(blue, here), white)
	picture.Fill(spotted, image.Rect(5, 5, 7, 7), blue)
	if canBeKeyed(spotted, first.ink) {
		t.Error("a backdrop with a pattern can be keyed")
	}
	if canBeKeyed(measure.Over(layer(white, here), white), layer(white, here)) {
		t.Error("ink of the backdrop's colour can be keyed")
	}
}
