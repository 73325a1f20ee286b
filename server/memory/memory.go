// Package memory says how much more memory this process and its children can have.
// It is not meant for users.
package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Available is the least that the machine, or any control group around this process, has left, in bytes.
// Cached files count as free, since the kernel gives them up.
func Available() int64 { return available(os.DirFS("/")) }

// hierarchy is where one version of control groups keeps its numbers.
type hierarchy struct {
	controller, mount   string
	limit, usage, cache string // cache is the prefix of active_file and inactive_file in memory.stat
}

var hierarchies = []hierarchy{
	{controller: "", mount: "sys/fs/cgroup", limit: "memory.max", usage: "memory.current"},
	{controller: "memory", mount: "sys/fs/cgroup/memory", limit: "memory.limit_in_bytes", usage: "memory.usage_in_bytes", cache: "total_"},
}

func available(root fs.FS) int64 {
	least := int64(math.MaxInt64)
	if kiB, known := field(read(root, "proc/meminfo"), "MemAvailable:"); known {
		least = kiB << 10
	}
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3) // id:controllers:path
		for _, h := range hierarchies {
			if len(parts) == 3 && slices.Contains(strings.Split(parts[1], ","), h.controller) {
				least = min(least, h.left(root, parts[2]))
			}
		}
	}
	return max(0, least)
}

// left climbs to the root, because a limit may be set on any ancestor, and because in a container the root is
// the container's own group while the path may still be the host's.
func (h hierarchy) left(root fs.FS, group string) int64 {
	least := int64(math.MaxInt64)
	for group = path.Clean("/" + group); ; group = path.Dir(group) {
		file := func(name string) string { return read(root, path.Join(h.mount, group, name)) }
		if limit, limited := number(file(h.limit)); limited {
			usage, _ := number(file(h.usage))
			stat := file("memory.stat")
			active, _ := field(stat, h.cache+"active_file")
			inactive, _ := field(stat, h.cache+"inactive_file")
			least = min(least, limit-max(0, usage-active-inactive))
		}
		if group == "/" {
			return least
		}
	}
}

func read(root fs.FS, name string) string {
	text, _ := fs.ReadFile(root, name) // a file that is not there sets no limit
	return string(text)
}

func number(text string) (int64, bool) {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 63)
	return int64(n), err == nil
}

// field finds the number after name in lines such as "name 123 kB".
func field(text, name string) (int64, bool) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == name {
			return number(words[1])
		}
	}
	return 0, false
}
