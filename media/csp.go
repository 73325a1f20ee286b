package media

// This file reads FFmpeg's tables of what the colour tags of ITU-T H.273 stand for.

/*
#include <libavutil/csp.h>

static double display_light(av_csp_eotf_function eotf, double level) {
	double channels[3] = {level, level, level};
	eotf(1, 0, channels);
	return channels[0];
}
*/
import "C"

import (
	"math"

	"github.com/asticode/go-astiav"
	"github.com/kovidgoyal/imaging/prism/meta"
)

// chromaticities gives nil for a tag that names none.
func chromaticities(tag astiav.ColorPrimaries) *meta.Primaries {
	found := C.av_csp_primaries_desc_from_id(C.enum_AVColorPrimaries(tag))
	if found == nil {
		return nil
	}
	xy := func(at C.AVCIExy) meta.XY { return meta.XY{X: float64(C.av_q2d(at.x)), Y: float64(C.av_q2d(at.y))} }
	return &meta.Primaries{Red: xy(found.prim.r), Green: xy(found.prim.g), Blue: xy(found.prim.b), White: xy(found.wp)}
}

// displayLight gives the light that a display makes of each 8 bit level, both from 0 to 1, or nil for a tag that names no curve.
func displayLight(tag astiav.ColorTransferCharacteristic) func(level float64) float64 {
	curve := C.av_csp_itu_eotf(C.enum_AVColorTransferCharacteristic(tag))
	if curve == nil {
		return nil
	}
	var light [256]float64
	for level := range light {
		light[level] = float64(C.display_light(curve, C.double(level)/255))
	}
	return func(level float64) float64 { return light[uint8(math.Round(255*level))] }
}
