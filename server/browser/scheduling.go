package browser

import (
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// PreferThroughput has Linux treat this process, and all that it starts, as batch work. Each thread keeps its share of the cores,
// but no longer takes one from another the moment that it wakes, which a message to a page otherwise does a dozen times.
// A process that was given another policy keeps it.
func PreferThroughput() {
	for range 3 { // a thread that is made during one round is met in the next
		reschedule([]int{os.Getpid()}, unix.SCHED_NORMAL, unix.SCHED_BATCH)
	}
}

// wakePromptly undoes PreferThroughput for a browser in which real time is measured, until the function that it gives is called.
func (b *Browser) wakePromptly() (undo func()) {
	if reschedule(b.pids(), unix.SCHED_BATCH, unix.SCHED_NORMAL) == 0 {
		return func() {}
	}
	return func() { reschedule(b.pids(), unix.SCHED_NORMAL, unix.SCHED_BATCH) }
}

// reschedule moves the threads of some processes from one policy to another, and counts them. A refusal costs only speed.
func reschedule(pids []int, from, to uint32) (moved int) {
	for _, pid := range pids {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			attributes, err := unix.SchedGetAttr(id, 0)
			if err != nil || attributes.Policy != from {
				continue
			}
			if attributes.Policy = to; unix.SchedSetAttr(id, attributes, 0) == nil {
				moved++
			}
		}
	}
	return moved
}
