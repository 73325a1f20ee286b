package rows

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// Pattern is the name of a file, in which {NAME} stands for a field.
type Pattern string

var placeholder = regexp.MustCompile(`\{[^{}/]+\}`)

// Names are those of the fields that it has.
func (p Pattern) Names() (names []string) {
	for _, braced := range placeholder.FindAllString(string(p), -1) {
		names = append(names, strings.Trim(braced, "{}"))
	}
	return names
}

// Fill refuses fields that would lead the file out of its folder, or leave it with no name.
func (p Pattern) Fill(fields map[string]string) (name string, err error) {
	parts := strings.Split(filepath.ToSlash(string(p)), "/")
	for i, part := range parts {
		parts[i] = placeholder.ReplaceAllStringFunc(part, func(braced string) string {
			value := fields[strings.Trim(braced, "{}")]
			switch {
			case value == "":
				err = cmp.Or(err, fmt.Errorf("%s is empty, and names a file", braced))
			case strings.ContainsAny(value, `/\`) || strings.ContainsFunc(value, unicode.IsControl):
				err = cmp.Or(err, fmt.Errorf("%s is %q, and a file's name cannot hold a slash or a line break", braced, value))
			}
			return value
		})
		// A leading dot would also reach such folders as .git.
		if strings.HasPrefix(parts[i], ".") && !strings.HasPrefix(part, ".") || parts[i] == ".." && part != ".." {
			err = cmp.Or(err, fmt.Errorf("%s is %q, and a field cannot begin a name with a dot", part, parts[i]))
		}
	}
	return filepath.FromSlash(strings.Join(parts, "/")), err
}
