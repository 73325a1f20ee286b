package server_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/servertest"
)

// ramps is a smooth picture of 64×48 that reaches from dark to bright and from grey to vivid.
const ramps = "-f lavfi -i color=s=64x48,format=gbrp,geq=r=4*X:g=5*Y:b=200-2*X "

func made(t *testing.T, name, options string) []byte {
	path := filepath.Join(t.TempDir(), name)
	outputOf(t, "ffmpeg", append(strings.Fields(options), path)...)
	return readFile(t, path)
}

func bigEndian(numbers ...uint32) (data []byte) {
	for _, number := range numbers {
		data = binary.BigEndian.AppendUint32(data, number)
	}
	return data
}

func pngChunk(name string, data []byte) []byte {
	named := append([]byte(name), data...)
	return slices.Concat(bigEndian(uint32(len(data))), named, bigEndian(crc32.ChecksumIEEE(named)))
}

func withChunks(png []byte, chunks ...[]byte) []byte {
	const headerEnd = 33
	return slices.Concat(png[:headerEnd], slices.Concat(chunks...), png[headerEnd:])
}

func profileChunk(profile []byte) []byte {
	named := bytes.NewBufferString("sRGB, or so it says\x00\x00")
	packer := zlib.NewWriter(named)
	_, _ = packer.Write(profile)
	_ = packer.Close()
	return pngChunk("iCCP", named.Bytes())
}

func jpegWithProfile(jpeg, profile []byte) []byte {
	const label = "ICC_PROFILE\x00\x01\x01"
	return slices.Concat(jpeg[:2], bigEndian(0xffe2<<16|uint32(2+len(label)+len(profile))), []byte(label), profile, jpeg[2:])
}

// avifWithProfile puts a profile in place of the colour tags, and mends the sizes and the offset that this moves.
func avifWithProfile(avif []byte, kind string, profile []byte) []byte {
	at := func(name string) int { return bytes.Index(avif, []byte(name)) - 4 }
	number := func(at int) uint32 { return binary.BigEndian.Uint32(avif[at:]) }
	box, pixels := slices.Concat(bigEndian(uint32(12+len(profile))), []byte("colr"+kind), profile), uint32(at("mdat")+8)
	growth := uint32(len(box)) - number(at("colr"))
	head := bytes.Replace(avif[:at("colr")], bigEndian(pixels), bigEndian(pixels+growth), 1)
	for _, outer := range []string{"meta", "iprp", "ipco"} {
		copy(head[at(outer):], bigEndian(number(at(outer))+growth))
	}
	return slices.Concat(head, box, avif[at("colr")+int(number(at("colr"))):])
}

// The red, green and blue of three gamuts, each as X, Y and Z under D50.
var (
	sRGBCorners  = [][3]float64{{0.43607, 0.22249, 0.01392}, {0.38515, 0.71687, 0.09708}, {0.14307, 0.06061, 0.71410}}
	p3Corners    = [][3]float64{{0.51512, 0.24120, -0.00105}, {0.29198, 0.69225, 0.04189}, {0.15710, 0.06657, 0.78407}}
	adobeCorners = [][3]float64{{0.60974, 0.31111, 0.01947}, {0.20528, 0.62567, 0.06087}, {0.14919, 0.06322, 0.74457}}
	sRGBCurve    = []float64{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045}
)

// displayProfile writes an ICC profile, which is grey if it has no corners. The curve is a gamma, or the five numbers of sRGB's kind.
func displayProfile(corners [][3]float64, curve ...float64) []byte {
	fixed := func(kind string, numbers ...float64) []byte {
		data := []byte(kind)
		for _, number := range numbers {
			data = append(data, bigEndian(uint32(int32(number*65536+0.5)))...)
		}
		return data
	}
	const xyz = "XYZ \x00\x00\x00\x00"
	tone := fixed("para\x00\x00\x00\x00\x00"+map[int]string{1: "\x00", 5: "\x03"}[len(curve)]+"\x00\x00", curve...)
	space, names, tags := "GRAY", []string{"wtpt", "kTRC"}, [][]byte{fixed(xyz, 0.9642, 1, 0.8249), tone}
	if corners != nil {
		space, names, tags = "RGB ", names[:1], tags[:1]
	}
	for i, corner := range corners {
		names, tags = append(names, "rgb"[i:i+1]+"XYZ", "rgb"[i:i+1]+"TRC"), append(tags, fixed(xyz, corner[:]...), tone)
	}
	table, at := bigEndian(uint32(len(tags))), 132+12*len(tags)
	for i, tag := range tags {
		table, at = slices.Concat(table, []byte(names[i]), bigEndian(uint32(at), uint32(len(tag)))), at+len(tag)
	}
	header := slices.Concat(bigEndian(uint32(at), 0, 0x04300000), []byte("mntr"+space+"XYZ "), bigEndian(2026<<16|1, 1<<16, 0),
		[]byte("acsp"), make([]byte, 28), fixed("", 0.9642, 1, 0.8249), make([]byte, 48))
	return slices.Concat(header, table, slices.Concat(tags...))
}

// againstTheBrowser compares a file, as a source, with a page that shows it.
func againstTheBrowser(t *testing.T, name string, file []byte) api.Comparison {
	t.Helper()
	request := fmt.Sprintf(`{"a":{"source":{"html":"<body style='margin: 0'><img src=%s style='display: block'>"},
		"view":{"width":64,"height":48,"background":"transparent"}},"b":{"source":{"file":%[1]q}}}`, name)
	return decoded[api.Comparison](t, post(t, servertest.URL(t)+"/v1/compare", request, files{name: string(file)}), 200)
}

func TestImagesAreReadAsTheBrowserShowsThem(t *testing.T) {
	still := func(name, options string) []byte { return made(t, name, ramps+"-frames:v 1 "+options) }
	png, grey, jpeg := still("a.png", ""), still("a.png", "-pix_fmt gray"), still("a.jpg", "-q:v 1 -pix_fmt yuvj444p")
	p3, linear := displayProfile(p3Corners, sRGBCurve...), pngChunk("gAMA", bigEndian(100000))
	wideCorners := pngChunk("cHRM", bigEndian(31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000))
	const asRGB = "-pix_fmt gbrp -cpu-used 8 -crf 0 "
	avif := still("a.avif", asRGB)
	for name, c := range map[string]struct {
		file   []byte
		note   string
		levels int // the most that any pixel may be off
	}{
		"p3.png":          {withChunks(png, profileChunk(p3)), "by its ICC profile", 1},
		"veiled-p3.png":   {withChunks(still("a.png", "-vf format=rgba,colorchannelmixer=aa=0.5"), profileChunk(p3)), "by its ICC profile", 2},
		"palette-p3.png":  {withChunks(still("a.png", "-pix_fmt pal8"), profileChunk(p3)), "by its ICC profile", 1},
		"adobe.jpg":       {jpegWithProfile(jpeg, displayProfile(adobeCorners, 2.2)), "by its ICC profile", 4},
		"p3.avif":         {avifWithProfile(avif, "prof", p3), "by its ICC profile", 1},
		"restricted.avif": {avifWithProfile(avif, "rICC", p3), "by its ICC profile", 1},
		"cmyk.jpg":        {readFile(t, "../testdata/cases/files/cmyk.jpg"), "by its ICC profile", 8}, // libraries interpolate its table differently
		"grey.png":        {withChunks(grey, profileChunk(displayProfile(nil, 1.8))), "by its ICC profile", 1},
		"srgb.png":        {withChunks(png, profileChunk(displayProfile(sRGBCorners, sRGBCurve...))), "", 0},
		"damaged.png":     {withChunks(png, profileChunk(p3[:200])), "was not applied", 0},
		"linear.png":      {withChunks(png, linear), "by its gamma", 1},
		"wide.png":        {withChunks(png, pngChunk("gAMA", bigEndian(45455)), wideCorners), "by its gamma", 1},
		"usual-gamma.png": {withChunks(png, pngChunk("gAMA", bigEndian(45455))), "", 0},
		"overruled.png":   {withChunks(png, pngChunk("sRGB", []byte{0}), linear), "", 0},
		"tagged.png":      {withChunks(png, pngChunk("cICP", []byte{12, 13, 0, 1})), "by its colour tags", 1},
		"tagged.avif":     {still("a.avif", asRGB+"-vf setparams=color_primaries=smpte432:color_trc=iec61966-2-1"), "by its colour tags", 1},
		"deep.png":        {made(t, "a.png", "-f lavfi -i color=s=64x48,format=gbrp16le,geq=r=1000*X:g=1300*Y:b=257*(X+Y) -frames:v 1"), "", 0},
		"motion.jpg":      {slices.Concat(jpeg, made(t, "a.mp4", ramps+"-frames:v 2")), "", 2},
	} {
		t.Run(name, func(t *testing.T) {
			got := againstTheBrowser(t, name, c.file)
			if notes := strings.Join(got.Notes, " "); got.MaxError > c.levels || !strings.Contains(notes, c.note) || (c.note == "" && notes != "") {
				t.Errorf("it is up to %d levels off, by %.2f on average, with the notes %q", got.MaxError, got.MeanError, notes)
			}
		})
	}
}

func TestAnimatedImagesKeepTheBrowsersTime(t *testing.T) {
	// Frame n is grey at level 8n.
	const counting = "-f lavfi -i color=s=64x48:r=%d,format=gray,geq=lum=8*N -frames:v 30 -plays 0"
	for name, fps := range map[string]int{"stretched.gif": 100, "stretched.apng": 125, "quick.gif": 50, "quick.apng": 50} {
		t.Run(name, func(t *testing.T) {
			uploads := files{name: string(made(t, name, fmt.Sprintf(counting, fps)))}
			want := map[bool]int{true: 4, false: 20}[fps > 50]
			for _, source := range []string{`"file":"` + name + `"`, `"html":"<img src=` + name + `>"`} {
				request := `{"source":{` + source + `},"view":{"width":64,"height":48},"times_ms":[50,450],"regions":{"it":{"x":20,"y":20,"width":8,"height":8}}}`
				var shown []int
				for _, frame := range decoded[api.Measurement](t, post(t, servertest.URL(t)+"/v1/measure", request, uploads), 200).Frames {
					shown = append(shown, (int(frame.Regions["it"].RGB[0])+4)/8)
				}
				if shown[1]-shown[0] != want {
					t.Errorf("%s shows the frames %v 400 ms apart, want %d between them", source, shown, want)
				}
			}
		})
	}
}

func TestNoAPNGIsWrittenThatBrowsersWouldSlowDown(t *testing.T) {
	wantProblem(t, post(t, servertest.URL(t)+"/v1/render", `{`+small+`,"format":"apng","duration_ms":100,"fps":100}`, files{"a.html": square}),
		422, api.Invalid, "over 90 fps")
}
