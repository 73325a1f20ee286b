package api

// Scene says what to look at. Every request that looks at something embeds one.
type Scene struct {
	Source    Source `json:"source,omitzero" ratchet:"fields" doc:"What to load. Default: the only upload, else index.html."`
	View      View   `json:"view,omitzero" ratchet:"fields" doc:"How to show it."`
	Steps     []Step `json:"steps,omitempty" ratchet:"same" doc:"Done in order after loading, with real input events."`
	TimeoutMS int    `json:"timeout_ms,omitempty" ratchet:"free" doc:"Deadline for the work, not counting the queue. Default: 30 s plus an allowance for each tick and picture."`
}

// SceneOf returns the scene of the request that embeds it.
func (s *Scene) SceneOf() *Scene { return s }

// Source is exactly one of HTML, URL and File.
type Source struct {
	HTML              string            `json:"html,omitempty" ratchet:"same" doc:"A page's text. It can refer to the uploads."`
	URL               string            `json:"url,omitempty" ratchet:"same" doc:"An http or https address."`
	File              string            `json:"file,omitempty" ratchet:"same" doc:"An uploaded path, with an optional ?query: a page, SVG, image or video."`
	Path              string            `json:"path,omitempty" ratchet:"same" doc:"The route to open, from the source's folder, such as /pricing?plan=team. Default: the source itself."`
	SPA               bool              `json:"spa,omitempty" ratchet:"same" doc:"Answers a navigation that finds no upload with index.html. Never an asset."`
	IgnoreHTTPSErrors bool              `json:"ignore_https_errors,omitempty" ratchet:"free" doc:"Accepts any certificate of the source's origin, and of no other."`
	Headers           map[string]string `json:"headers,omitempty" ratchet:"free" doc:"Sent to the source's origin only."`
	StorageState      *StorageState     `json:"storage_state,omitempty" ratchet:"free" doc:"Cookies, localStorage and IndexedDB, in Playwright's format."`
	InitScript        string            `json:"init_script,omitempty" ratchet:"same" doc:"JavaScript that runs in every frame ahead of the page's own."`
}

// View says how a source is shown.
type View struct {
	Device              string   `json:"device,omitempty" ratchet:"same" enum:"desktop,tablet,phone" doc:"Sets size, scale, touch, pointer and user agent, which other fields override."`
	Width               int      `json:"width,omitempty" ratchet:"same" doc:"Viewport in CSS px. Default: the device's, 1280, the check's own, or a media file's own."`
	Height              int      `json:"height,omitempty" ratchet:"same" doc:"Viewport in CSS px. Default: the device's, 800, the check's own, or a media file's own."`
	Scale               float64  `json:"scale,omitempty" ratchet:"same" doc:"Device pixel ratio. Default: the device's, 1, or the check's own."`
	Background          string   `json:"background,omitempty" ratchet:"same" doc:"CSS colour behind the page, or transparent. Default: white; transparent for media files."`
	CSS                 string   `json:"css,omitempty" ratchet:"same" doc:"A host's stylesheet, ahead of the page's own."`
	Selector            string   `json:"selector,omitempty" ratchet:"unset" doc:"This element or iframe is the canvas. Default: the viewport."`
	FullPage            bool     `json:"full_page,omitempty" ratchet:"keep=true" doc:"The whole document is the canvas."`
	Unscrolled          bool     `json:"unscrolled,omitempty" ratchet:"unset" doc:"With full_page: does not scroll through the page first, which can take page time."`
	ColorScheme         string   `json:"color_scheme,omitempty" ratchet:"same" enum:"light,dark,no-preference" doc:"Default: light."`
	ReducedMotion       bool     `json:"reduced_motion,omitempty" ratchet:"same" doc:"Sets prefers-reduced-motion."`
	Locale              string   `json:"locale,omitempty" ratchet:"same" doc:"Default: en-US."`
	Timezone            string   `json:"timezone,omitempty" ratchet:"same" doc:"An IANA name. Default: UTC."`
	CrossOriginIsolated bool     `json:"cross_origin_isolated,omitempty" ratchet:"same" doc:"Serve uploads with COOP and COEP."`
	Hide                []string `json:"hide,omitempty" ratchet:"shorter" doc:"Selectors made invisible."`
	Compositor          string   `json:"compositor,omitempty" ratchet:"same" enum:"gl,software" doc:"software is faster, and can draw 3D wrongly. Default: gl."`
	Clock               string   `json:"clock,omitempty" ratchet:"same" enum:"virtual,real" doc:"virtual is exact and repeatable; real suits live back ends, audio and time-sliced work. Default: virtual, or the check's own."`
	RefreshHz           float64  `json:"refresh_hz,omitempty" ratchet:"same" doc:"Display rate. Default: 60."`
	Seed                *int64   `json:"seed,omitempty" ratchet:"same" doc:"Seed of Math.random and crypto. Default: 1."`
	Now                 string   `json:"now,omitempty" ratchet:"same" doc:"The date at time 0 (RFC 3339), or real. Default: 2025-01-01T10:10:00Z; real for a URL."`
}

// The values of View.Device.
const (
	DeviceDesktop = "desktop"
	DeviceTablet  = "tablet"
	DevicePhone   = "phone"
)

// The values of View.Compositor and View.Clock.
const (
	CompositorGL       = "gl"
	CompositorSoftware = "software"
	ClockVirtual       = "virtual"
	ClockReal          = "real"
)
