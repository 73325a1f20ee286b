package tail_test

import (
	"io"
	"testing"

	"github.com/vernier/vernier/client/tail"
)

func TestOnlyTheEndIsKept(t *testing.T) {
	w := tail.New(4)
	for _, step := range []struct{ written, kept string }{{"ab", "ab"}, {"cde", "bcde"}, {"123456", "3456"}} {
		n, err := io.WriteString(w, step.written)
		if err != nil || n != len(step.written) || w.String() != step.kept {
			t.Errorf("writing %q gave %d, %v and left %q, want %q", step.written, n, err, w, step.kept)
		}
	}
}
