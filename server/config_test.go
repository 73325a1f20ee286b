package server

import "testing"

func TestAPoolIsSizedByTheCoresAndTheFreeMemory(t *testing.T) {
	for _, c := range []struct{ cores, freeMiB, want int }{{2, 20_000, 3}, {16, 2500, 2}, {64, 100_000, 8}, {4, 300, 1}} {
		if got := browsersFor(c.cores, int64(c.freeMiB)<<20); got != c.want {
			t.Errorf("%d cores and %d MiB: %d browsers, want %d", c.cores, c.freeMiB, got, c.want)
		}
	}
}
