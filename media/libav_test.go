package media

import (
	"testing"

	"github.com/asticode/go-astiav"
)

func TestAWrapperThatHasChangedIsRefused(t *testing.T) {
	type moved struct {
		_ int
		_ *astiav.Packet
	}
	for name, check := range map[string]func(){
		"another field first": func() { checkWrapper[moved]("AVPacket") },
		"another C type":      func() { checkWrapper[astiav.Frame]("AVPacket") },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it passed")
				}
			}()
			check()
		})
	}
}
