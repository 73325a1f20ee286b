package ledger

import (
	"path/filepath"
	"slices"

	"github.com/vernier/vernier/client/internal/prose"
)

// wordsDigest is a digest of the words in a subject's files, whatever their markup and style, and whichever file holds them.
func (s *survey) wordsDigest(subject *Subject, files FileSet) string {
	places := map[string]string{} // the name that says how to read each, which a link's target need not have
	for name := range files.Loaded {
		if onDisk, there := s.project.For(subject).root.Locate(name); there {
			places[onDisk] = max(places[onDisk], name)
		}
	}
	for name := range files.Inputs {
		onDisk := withoutLinks(filepath.Join(s.project.Dir, name))
		places[onDisk] = max(places[onDisk], name)
	}
	var digests []string
	for onDisk, name := range places {
		if !prose.CanRead(name) {
			continue
		}
		text, _ := readRegular(onDisk) // a file that cannot be read has no words
		if words := prose.Words(name, string(text)); len(words) > 0 {
			digests = append(digests, digestOf(words...))
		}
	}
	// The words of a picture or a film are in its pixels.
	if subject.File == "" || !prose.CanRead(subject.Path()) {
		digests = append(digests, files.Loaded[subject.Path()])
	}
	slices.Sort(digests)
	return digestOf(digests...)
}
