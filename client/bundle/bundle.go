// Package bundle joins embedded scripts or stylesheets into one text. The service and the client share it;
// it is not meant for users.
package bundle

import (
	"io/fs"
	"path"
	"strings"
)

// Join gives the text of the named files of one folder, in that order and with nothing between them.
// It panics if one cannot be read: the files are built in, so that is a mistake in the program.
func Join(files fs.FS, folder string, names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		text, err := fs.ReadFile(files, path.Join(folder, name))
		if err != nil {
			panic(err)
		}
		joined.Write(text)
	}
	return joined.String()
}
