package media

// This file finds out what an image's levels mean, by the same rules as Chromium. Package icc does the arithmetic.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/asticode/go-astiav"
	"github.com/kovidgoyal/imaging/prism/meta"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// toSRGB takes red, green and blue from 0 to 1, and gives them in sRGB, clipped.
type toSRGB func(r, g, b float64) (float64, float64, float64)

// profileOf returns how to bring an image to sRGB, or nil if it is to be shown as stored. The notes tell of a profile that was applied or unusable.
func profileOf(in *input, tags colors, frame *astiav.Frame) (convert toSRGB, notes []string) {
	isPNG, source := in.container.extension == "png" || in.container.extension == "apng", "colour tags"
	if isPNG {
		convert = pngCodePoints(in)
	}
	data := iccProfile(frame)
	if data == nil && in.heif() {
		data = restrictedProfile(in.content)
	}
	if convert == nil && len(data) > 0 {
		var err error
		if convert, err = fromICC(data, isGrey(frame.PixelFormat())); err != nil {
			notes = append(notes, fmt.Sprintf("The file's ICC profile was not applied, because %v.", err))
		} else {
			source = "ICC profile"
		}
	}
	switch {
	case convert != nil:
	case isPNG:
		convert, source = pngGamma(in), "gamma"
	case in.heif():
		convert = heifCodePoints(tags)
	}
	if convert == nil || convert.changesNothing() {
		return nil, notes
	}
	return convert, append(notes, convertedNote(source))
}

func convertedNote(source string) string {
	return fmt.Sprintf("The file is not in sRGB. It was converted by its %s, as a browser does, and any colour beyond sRGB was clipped.", source)
}

var errBadProfile = errors.New("it is damaged or of an unknown kind")

// readICC gives the steps from a profile's own channels to sRGB.
func readICC(data []byte) (steps *icc.Pipeline, space icc.ColorSpace, err error) {
	defer func() {
		if recover() != nil { // the library trusts a profile's tables, and the picture is good without them
			err = errBadProfile
		}
	}()
	profile, err := icc.DecodeProfile(bytes.NewReader(data))
	if err != nil {
		return nil, 0, errBadProfile
	}
	space = profile.Header.DataColorSpace
	if space == icc.ColorSpaceGray && (profile.Header.ProfileConnectionSpace == icc.ColorSpaceLab || profile.TagTable.Has(icc.AToB0TagSignature)) {
		return nil, 0, errors.New("browsers ignore a grey one that is more than a curve")
	}
	// The library's own way to sRGB moves the black point, which Chromium does not.
	if steps, err = profile.CreateTransformerToPCS(icc.PerceptualRenderingIntent, len(space.BlackPoint()), true); err != nil {
		return nil, 0, errBadProfile
	}
	const clips, mapsGamut = true, false
	last := &icc.Pipeline{}
	if profile.Header.ProfileConnectionSpace == icc.ColorSpaceLab {
		last.Append(icc.NewLABtosRGB(profile.PCSIlluminant, clips, mapsGamut))
	} else {
		last.Append(icc.NewXYZtosRGB(profile.PCSIlluminant, clips, mapsGamut))
	}
	return steps.Weld(last, true), space, nil
}

func fromICC(data []byte, grey bool) (toSRGB, error) {
	steps, space, err := readICC(data)
	switch {
	case err != nil:
		return nil, err
	case space == icc.ColorSpaceRGB:
		return steps.Transform, nil
	case space != icc.ColorSpaceGray || !grey:
		return nil, errors.New("it is for other channels than the picture has")
	}
	return func(level, _, _ float64) (r, g, b float64) {
		var out [4]float64
		steps.TransformGeneral(out[:], []float64{level, 0, 0, 0})
		return out[0], out[1], out[2]
	}, nil
}

// pngNumbers fills fields from the chunk of that name, and reports whether there is one.
func pngNumbers(in *input, name string, fields any) bool {
	chunk := pngChunk(in.content, name)
	return chunk != nil && binary.Read(chunk, binary.BigEndian, fields) == nil
}

func pngCodePoints(in *input) toSRGB {
	var code struct{ Primaries, Transfer uint8 }
	if !pngNumbers(in, "cICP", &code) {
		return nil
	}
	return fromCodePoints(astiav.ColorPrimaries(code.Primaries), astiav.ColorTransferCharacteristic(code.Transfer))
}

// heifCodePoints takes what is not stated, and the transfer of ordinary video, to be sRGB's.
func heifCodePoints(tags colors) toSRGB {
	tags = tags.or(bt709)
	switch tags.transfer {
	case astiav.ColorTransferCharacteristicBt709, astiav.ColorTransferCharacteristicSmpte170M,
		astiav.ColorTransferCharacteristicBt202010, astiav.ColorTransferCharacteristicBt202012:
		tags.transfer = astiav.ColorTransferCharacteristicIec6196621
	}
	return fromCodePoints(tags.primaries, tags.transfer)
}

func fromCodePoints(primaries astiav.ColorPrimaries, transfer astiav.ColorTransferCharacteristic) toSRGB {
	corners, light := chromaticities(primaries), displayLight(transfer)
	if corners == nil || light == nil {
		return nil
	}
	return fromPrimaries(*corners, light)
}

// pngGamma goes by gAMA and cHRM, which an sRGB chunk overrules. Alone, cHRM counts for nothing, and so does a gamma near 2.2.
func pngGamma(in *input) toSRGB {
	const one, usualGamma, near = 100000, 2.2, 0.05
	var inverse uint32
	if pngChunk(in.content, "sRGB") != nil || !pngNumbers(in, "gAMA", &inverse) || inverse == 0 {
		return nil
	}
	gamma, corners := one/float64(inverse), *chromaticities(astiav.ColorPrimariesBt709)
	var stated [4]struct{ X, Y uint32 }
	if pngNumbers(in, "cHRM", &stated) {
		for i, corner := range []*meta.XY{&corners.White, &corners.Red, &corners.Green, &corners.Blue} {
			*corner = meta.XY{X: float64(stated[i].X) / one, Y: float64(stated[i].Y) / one}
		}
	} else if math.Abs(usualGamma/gamma-1) < near {
		return nil
	}
	return fromPrimaries(corners, func(level float64) float64 { return math.Pow(level, gamma) })
}

// fromPrimaries gives nil for corners that span no colours.
func fromPrimaries(corners meta.Primaries, light func(level float64) float64) toSRGB {
	defer func() { _ = recover() }() // which is how the library says so
	white := corners.White
	if white.Y <= 0 {
		return nil
	}
	const clips, mapsGamut = true, false
	toXYZ, steps := corners.CalculateRGBtoXYZMatrix(), &icc.Pipeline{}
	steps.Append(icc.NewUniformFunctionTransformer("light", light), &toXYZ,
		icc.NewXYZtosRGB(icc.XYZType{X: white.X / white.Y, Y: 1, Z: (1 - white.X - white.Y) / white.Y}, clips, mapsGamut))
	steps.Finalize(true)
	return steps.Transform
}
