package media

import (
	"cmp"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// newCanvas makes the memory in which a worker draws frames for its parent. It can never shrink, since reading
// a mapping past its file's end would crash the parent.
func newCanvas() (*os.File, error) {
	descriptor, err := unix.MemfdCreate("frame", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	canvas := os.NewFile(uintptr(descriptor), "frame")
	if _, err := unix.FcntlInt(uintptr(descriptor), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK); err != nil {
		_ = canvas.Close() // it holds nothing
		return nil, err
	}
	return canvas, nil
}

// mapCanvas grows a canvas to hold a file's frames, and maps that much of it. The canvas may be closed at any moment.
func mapCanvas(canvas *os.File, info Info, access int) (pix []byte, err error) {
	held, err := canvas.SyscallConn()
	if err != nil {
		return nil, err
	}
	size := 4 * info.Width * info.Height
	closed := held.Control(func(descriptor uintptr) {
		if err = unix.Fallocate(int(descriptor), 0, int64(size-1), 1); err == nil {
			pix, err = syscall.Mmap(int(descriptor), 0, size, access, syscall.MAP_SHARED)
		}
	})
	return pix, cmp.Or(closed, err)
}
