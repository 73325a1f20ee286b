package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
)

// openRegular refuses a pipe or a device, which may never end.
func openRegular(onDisk string) (*os.File, error) {
	if info, err := os.Stat(onDisk); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", onDisk)
	}
	return os.Open(onDisk)
}

func readRegular(onDisk string) ([]byte, error) {
	file, err := openRegular(onDisk)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}

// hashFile gives what digestOf would for the file's contents, or unreadable.
func hashFile(onDisk string) string {
	file, err := openRegular(onDisk)
	if err != nil {
		return unreadable
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return unreadable
	}
	return hex.EncodeToString(sum.Sum(nil))[:digestLength]
}

// exists is false for a link that leads nowhere.
func exists(onDisk string) bool {
	_, err := os.Stat(onDisk)
	return err == nil
}

// sizeOf is 0 for a file that is not there.
func sizeOf(onDisk string) int64 {
	info, err := os.Stat(onDisk)
	if err != nil {
		return 0
	}
	return info.Size()
}
