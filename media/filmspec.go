package media

import (
	"image"
	"runtime"
	"strconv"

	"github.com/asticode/go-astiav"
)

const (
	minFPS     = 0.01
	maxFPS     = 1000
	maxGIFFPS  = 50 // browsers show a delay under 20 ms as 100 ms
	maxAPNGFPS = 90 // and in an APNG or a WebP, one under 11 ms

	maxX264Threads = 8 // which keep up with any browser
)

// FilmSpec says what kind of film to write.
type FilmSpec struct {
	Format        Format
	Width, Height int
	FPS           float64
	Quality       int  // 1 to 100, or 0 for the default; APNG has no use for it
	Alpha         bool // keep transparency; without it, and always in MP4, pictures are laid over white
}

// Check returns the ErrInvalid that NewFilm would, so that a request can be refused before any work.
func (s FilmSpec) Check() error {
	_, known := s.recipe()
	switch {
	case !known && s.Format != WebP:
		return faultf(ErrInvalid, "%q is not a format for a video; ask for mp4, webm, mov, gif, apng or webp", s.Format)
	case s.Width < 1 || s.Height < 1:
		return faultf(ErrInvalid, "the video is %d×%d; give it a width and a height of 1 px or more", s.Width, s.Height)
	case s.Format == MP4 && (s.Width%2 != 0 || s.Height%2 != 0):
		return faultf(ErrInvalid, "MP4 needs an even width and height, and this is %d×%d; change the size, or ask for webm", s.Width, s.Height)
	case !(s.FPS >= minFPS && s.FPS <= maxFPS):
		return faultf(ErrInvalid, "fps is %g; give %g to %d", s.FPS, minFPS, maxFPS)
	case s.Format == GIF && s.FPS > maxGIFFPS:
		return faultf(ErrInvalid, "fps is %g, and browsers slow down a GIF of more than %d; lower it, or ask for webm", s.FPS, maxGIFFPS)
	case (s.Format == APNG || s.Format == WebP) && s.FPS > maxAPNGFPS:
		return faultf(ErrInvalid, "fps is %g, and browsers slow down an APNG or a WebP of more than %d; lower it, or ask for webm", s.FPS, maxAPNGFPS)
	}
	return checkQuality(s.Quality)
}

func (s FilmSpec) size() image.Point { return image.Pt(s.Width, s.Height) }

func (s FilmSpec) recipe() (r recipe, known bool) {
	pick := func(opaque, clear astiav.PixelFormat) astiav.PixelFormat {
		if s.Alpha {
			return clear
		}
		return opaque
	}
	switch s.Format {
	case MP4:
		return recipe{"libx264", astiav.PixelFormatYuv420P, bt709, options{
			"preset": "veryfast", "crf": onScale(s.Quality, 41, 13, 5), "flags": "+global_header",
			// Half of the cores are left to whatever makes the frames. Each further thread also costs frames of fresh memory.
			"threads": strconv.Itoa(min(max(1, runtime.GOMAXPROCS(0)/2), maxX264Threads)),
			// B-frames and weighted prediction would double the time, to save a fifth of the bytes.
			"bf": "0", "weightp": "none",
			// These three take bits from whatever moves, which leaves stains on flat colour.
			"x264-params": "aq-mode=0:mbtree=0:psy=0",
		}}, true
	case WebM:
		return recipe{"libvpx-vp9", pick(astiav.PixelFormatYuv420P, astiav.PixelFormatYuva420P), bt709, options{
			"deadline": "realtime", "cpu-used": "6", "row-mt": "1", "lag-in-frames": "0", "g": "240",
			"crf": onScale(s.Quality, 60, 4, 1), "b": "0", "threads": "auto",
		}}, true
	case MOV:
		return recipe{"prores_ks", pick(astiav.PixelFormatYuv444P10Le, astiav.PixelFormatYuva444P10Le), bt709, options{
			"profile": "4444", "vendor": "apl0", "threads": "auto", "thread_type": "slice",
			"flags": "+qscale", "global_quality": onScale(s.Quality, 32*quantiserStep, 4*quantiserStep, quantiserStep),
		}}, true
	case GIF:
		r = recipe{"gif", astiav.PixelFormatPal8, plainRGB, options{}}
		if s.Alpha {
			r.options["gifflags"] = "0" // whole frames: see clearAfterShowing
		}
		return r, true
	case APNG:
		return pngRecipe(s.Alpha), true
	}
	return recipe{}, false
}
