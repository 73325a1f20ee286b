package browser

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// pids lists the browser's processes, which are those of its group.
func (b *Browser) pids() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if group, err := syscall.Getpgid(pid); err == nil && group == b.process.Process.Pid {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// commandOf is empty for a process that has ended, reaped or not.
func commandOf(pid int) string {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return string(command)
}

// memoryBytes is what the browser's processes hold that no file backs. Their code, which all browsers share, is left out.
func (b *Browser) memoryBytes() (total int64) {
	for _, pid := range b.pids() {
		if info, err := (&process.Process{Pid: int32(pid)}).MemoryInfoEx(); err == nil {
			total += int64(info.RSS - info.Shared)
		}
	}
	return total
}

// capPages limits the zygote that pages' processes are forked from, and those forked already. RLIMIT_DATA covers
// typed arrays and WebAssembly, which V8's heap limit does not. Chromium's other processes are left alone,
// so that a small cap stops the page and not the browser.
func (b *Browser) capPages(bytes int64) error {
	limit := unix.Rlimit{Cur: uint64(bytes), Max: uint64(bytes)}
	for _, kind := range []string{"--type=zygote", "--type=renderer"} { // in this order, so that no fork slips between
		for _, pid := range b.pids() {
			command := commandOf(pid)
			if !strings.Contains(command, kind) || strings.Contains(command, "--no-zygote-sandbox") {
				continue
			}
			var present unix.Rlimit
			err := unix.Prlimit(pid, unix.RLIMIT_DATA, nil, &present)
			if err == nil && present.Max > limit.Max {
				err = unix.Prlimit(pid, unix.RLIMIT_DATA, &limit, nil)
			}
			if err != nil && !errors.Is(err, unix.ESRCH) {
				return fmt.Errorf("capping the memory of pages: %w", err)
			}
		}
	}
	return nil
}

// noteVitals remembers the processes that draw and that fetch. Chromium replaces them in silence when they die,
// and the page is left with a lost canvas or failed requests that are not its fault.
func (b *Browser) noteVitals() {
	b.vitals = slices.DeleteFunc(b.pids(), func(pid int) bool {
		command := commandOf(pid)
		return !strings.Contains(command, "--type=gpu-process") && !strings.Contains(command, "network.mojom.NetworkService")
	})
}

func (b *Browser) lostAVital() bool {
	return slices.ContainsFunc(b.vitals, func(pid int) bool { return commandOf(pid) == "" })
}

// reapOrphans waits for the killed processes of the browser's group. They fall to this process if it is process 1 or
// a subreaper, and would stay as zombies. Otherwise there are none.
func (b *Browser) reapOrphans() {
	for {
		_, err := syscall.Wait4(-b.process.Process.Pid, nil, 0, nil)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}
