package ledger

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/vernier/vernier/client/internal/prose"
)

// wordsDigest is a digest of the words in a subject's files, whatever their markup and style, and whichever file holds them.
func (s *survey) wordsDigest(subject *Subject, files FileSet) string {
	places := map[string]bool{}
	for name := range files.Loaded {
		if onDisk, there := s.project.root.Locate(name); there {
			places[onDisk] = true
		}
	}
	for name := range files.Inputs {
		places[filepath.Join(s.project.Dir, name)] = true
	}
	var digests []string
	for onDisk := range places {
		if !prose.CanRead(onDisk) {
			continue
		}
		text, _ := os.ReadFile(onDisk) // a file that cannot be read has no words
		if words := prose.Words(onDisk, string(text)); len(words) > 0 {
			digests = append(digests, digestOf(words...))
		}
	}
	// The words of a picture or a film are in its pixels.
	if !prose.CanRead(subject.Path()) {
		digests = append(digests, files.Loaded[subject.Path()])
	}
	slices.Sort(digests)
	return digestOf(digests...)
}
