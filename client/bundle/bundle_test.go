package bundle_test

import (
	"testing"
	"testing/fstest"

	"github.com/vernier/vernier/client/bundle"
)

var files = fstest.MapFS{"scripts/a.js": {Data: []byte("a\n")}, "scripts/b.js": {Data: []byte("b\n")}, "scripts/c.js": {Data: []byte("c\n")}}

func TestOnlyTheNamedFilesAreJoinedInTheirOrder(t *testing.T) {
	if got := bundle.Join(files, "scripts", "c.js", "a.js"); got != "c\na\n" {
		t.Errorf("got %q", got)
	}
}

func TestAMissingFileIsNotPassedOver(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it did not panic")
		}
	}()
	bundle.Join(files, "scripts", "a.js", "d.js")
}
