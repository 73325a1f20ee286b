//go:build soak

package deploy_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	growthLimit = 10 // percent
	// liveGrowthLimit is in MiB. The live heaps wander by about one, with the buffers of whichever browsers and workers there are.
	liveGrowthLimit = 2
	// jobsForMemory is the least at which the first half of the run has had every kind of job and fault.
	jobsForMemory = 1000
)

// sample is memory that no file backs, in MiB, when so many jobs had ended.
type sample struct {
	ended        int
	service, all float64
}

// rest is what the idle service holds once its garbage is collected. Memory is in MiB.
type rest struct {
	goHeap, cHeap, resident float64
	goroutines, files       int
}

func (r rest) String() string {
	return fmt.Sprintf("%.2f MiB live in Go, %.2f in C, %.0f resident, %d goroutines, %d open files", r.goHeap, r.cHeap, r.resident, r.goroutines, r.files)
}

func (s *service) sample(ended int) sample {
	taken := sample{ended: ended}
	for pid := range s.processes() {
		if info, err := (&process.Process{Pid: int32(pid)}).MemoryInfoEx(); err == nil {
			miB := float64(info.RSS-info.Shared) / (1 << 20)
			if taken.all += miB; pid == s.process.Pid {
				taken.service = miB
			}
		}
	}
	return taken
}

// judgeMemory compares the last quarter of the jobs with the second. The first is spent warming up.
// Resident memory is what a machine must have. The live heaps show a leak that is far too small to move it.
func judgeMemory(t *testing.T, samples []sample, rests [4]rest) {
	var live [4]float64
	for quarter, r := range rests {
		live[quarter] = r.goHeap + r.cHeap
	}
	t.Logf("vernierd's live heaps at rest: %.1f MiB by quarters", live)
	if live[3]-live[1] > liveGrowthLimit {
		t.Errorf("they grew by more than %d MiB; go tool pprof -top -base heap-2.pprof heap-4.pprof in %s shows where", liveGrowthLimit, *profiles)
	}
	judgeGrowth(t, "vernierd's median resident memory", medians(samples, func(s sample) float64 { return s.service }))
	judgeGrowth(t, "that with all its children", medians(samples, func(s sample) float64 { return s.all }))
	if *jobs < jobsForMemory {
		t.Logf("resident memory is not judged, since it takes %d jobs to tell", jobsForMemory)
	}
}

func judgeGrowth(t *testing.T, name string, quarters [4]float64) {
	growth := 100 * (quarters[3]/quarters[1] - 1)
	t.Logf("%s: %.1f MiB by quarters, %+.1f%% from the second to the last", name, quarters, growth)
	if *jobs >= jobsForMemory && !(growth <= growthLimit) {
		t.Errorf("%s grew by more than %d%%", name, growthLimit)
	}
}

func medians(samples []sample, of func(sample) float64) (quarters [4]float64) {
	for quarter := range quarters {
		// One sample for each count of jobs, or the seconds in which a page hangs would outweigh the rest.
		values := map[int]float64{}
		for _, s := range samples {
			if s.ended*4 / *jobs == quarter {
				values[s.ended] = of(s)
			}
		}
		if sorted := slices.Sorted(maps.Values(values)); len(sorted) > 0 {
			quarters[quarter] = sorted[len(sorted)/2]
		}
	}
	return quarters
}
