package needs

import (
	"fmt"
	"strings"
)

// Refusal gives the cause and the remedy if a file on disk would answer to the name, and may not be sent.
func (l *Listing) Refusal(name string) string {
	for _, candidate := range l.Candidates(name) {
		if _, refusal := l.root.Examine(candidate); refusal != "" {
			return refusal
		}
	}
	return ""
}

// Withheld is a sentence about a name that a job missed although its file is on disk. It is empty if there is no such file.
func (f *Finder) Withheld(name string) string {
	const sentence = "%s is on disk and was not sent: %s."
	if refusal := f.listing.Refusal(name); refusal != "" {
		return fmt.Sprintf(sentence, name, refusal)
	}
	// A browser drops the steps of an address that climb above the root, so the job cannot tell of them. Where a
	// script works the address out, it is enough that some file climbs as high. A crawl guesses names, and proves nothing.
	climbs, plain := f.climbs[name]
	if levels := f.listing.root.Above(name); levels > 0 && levels <= f.highestClimb && (climbs || !plain && !f.Crawls) {
		up := strings.Repeat("../", levels)
		return fmt.Sprintf(sentence, up+name, "it lies above the root; move it in, or choose a root that holds it (--root, or root in vernier.yaml)")
	}
	return ""
}

// noteClimbs raises highestClimb to the longest run of ../ in a text.
func (f *Finder) noteClimbs(text string) {
	const highest = 16
	for f.highestClimb < highest && strings.Contains(text, strings.Repeat("../", f.highestClimb+1)) {
		f.highestClimb++
	}
}
