package browser

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/vernier/vernier/client/api"
)

func TestBrowsersAreBatchWorkExceptWhileRealTimeIsMeasured(t *testing.T) {
	PreferThroughput()
	t.Cleanup(func() { reschedule([]int{os.Getpid()}, unix.SCHED_BATCH, unix.SCHED_NORMAL) })
	pool := startPool(t, 1, 1)
	wantPolicy := func(b *Browser, want uint32) {
		t.Helper()
		for _, pid := range b.pids() {
			if got, err := unix.SchedGetAttr(pid, 0); err == nil && got.Policy != want {
				t.Errorf("%.80q has the policy %d, want %d", commandOf(pid), got.Policy, want)
			}
		}
	}
	lease, b := borrow(t, pool, api.CompositorGL)
	wantPolicy(b, unix.SCHED_BATCH)
	lease.Release()

	lease, err := pool.AcquireAll(t.Context(), api.CompositorGL)
	if err != nil {
		t.Fatal(err)
	}
	if b, err = lease.Browser(t.Context(), api.CompositorGL); err != nil {
		t.Error(err)
	} else {
		wantPolicy(b, unix.SCHED_NORMAL)
		defer wantPolicy(b, unix.SCHED_BATCH)
	}
	lease.Release()
}
