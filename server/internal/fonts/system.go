package fonts

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// fontHeadBytes covers a font's table directory, which holds a checksum of every table.
const fontHeadBytes = 4096

// systemSet works out its fingerprint while the browsers start.
func systemSet() Set {
	fingerprint := sync.OnceValue(fontsHash)
	go fingerprint()
	return Set{Fingerprint: fingerprint}
}

// fontsHash changes when a font is added, removed or changed, and not with where fonts are kept.
func fontsHash() string {
	var sums []string
	for _, path := range fontFiles() {
		file, err := os.Open(path)
		if err != nil {
			continue // what we cannot read, the browser cannot draw
		}
		hash := sha256.New()
		if _, err := io.Copy(hash, io.LimitReader(file, fontHeadBytes)); err == nil {
			sums = append(sums, string(hash.Sum(nil)))
		}
		_ = file.Close()
	}
	slices.Sort(sums)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(sums), "")))
	return hex.EncodeToString(sum[:8])
}

// fontFiles asks fontconfig, as the browser does. Slim images have its library without its programs.
func fontFiles() []string {
	if listed, err := exec.Command("fc-list", "--format", "%{file}\n").Output(); err == nil {
		return strings.Split(string(listed), "\n")
	}
	var paths []string
	for _, dir := range []string{"/usr/share/fonts", "/usr/local/share/fonts", "$HOME/.fonts", "$HOME/.local/share/fonts"} {
		_ = filepath.WalkDir(os.ExpandEnv(dir), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !strings.HasPrefix(entry.Name(), ".") {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}
