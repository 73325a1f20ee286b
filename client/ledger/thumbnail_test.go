package ledger

import (
	"testing"

	"github.com/vernier/vernier/client/api"
)

func TestAThumbnailIsDrawnInTheViewportThatACheckDeclares(t *testing.T) {
	for check, want := range map[string]api.Size{"contract": {Width: 360, Height: 300}, "stages": {}, "unheard-of": {}} {
		if got := thumbnailViewport([]Check{{Kind: "smoke"}, {Name: "renamed", Kind: check}}); got != want {
			t.Errorf("with %s the viewport is %v, want %v", check, got, want)
		}
	}
}
