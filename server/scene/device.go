package scene

import (
	"cmp"

	"github.com/vernier/vernier/client/api"
)

// Device is what view.device stands for.
type Device struct {
	// Width and Height are the screen's, in CSS px.
	Width, Height int
	Scale         float64
	// Touch says that it has a finger and no mouse, and that it heeds the viewport meta tag.
	Touch bool
}

// A phone has scale 2 and not 3, so that a full page of 25,000 CSS px fits the default limit on pixels.
var devices = map[string]Device{
	api.DeviceDesktop: {Width: 1280, Height: 800, Scale: 1},
	api.DeviceTablet:  {Width: 820, Height: 1180, Scale: 2, Touch: true},
	api.DevicePhone:   {Width: 390, Height: 844, Scale: 2, Touch: true},
}

// DeviceOf is the zero Device for a view that names none.
func DeviceOf(view api.View) Device { return devices[view.Device] }

// OnDevice gives a view with the size and scale that it leaves open taken from its device.
func OnDevice(view api.View) api.View {
	device := DeviceOf(view)
	view.Width, view.Height, view.Scale = cmp.Or(view.Width, device.Width), cmp.Or(view.Height, device.Height), cmp.Or(view.Scale, device.Scale)
	return view
}
