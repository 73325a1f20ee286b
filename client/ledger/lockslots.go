package ledger

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/vernier/vernier/client/internal/canonical"
)

// Git cannot merge two insertions at one place, which is where alphabetical order would put the pages that two branches
// add side by side. So subjects are spread over slots, with a line between them that never changes: an entry with
// nothing in it, which any reader of the format passes over. The number is a prime above every difference of two
// ASCII characters, so ids that differ in one of them never share a slot.
const lockSlots = 127

var slotMark = regexp.MustCompile(`^// \d{3}$`)

// lockedSubjects are by id.
type lockedSubjects map[string]*lockedSubject

func slotOf(id string) (slot int) {
	for _, b := range []byte(id) {
		slot = (slot*43 + int(b)) % lockSlots
	}
	return slot
}

// MarshalJSON ends each slot with its mark, so that no subject is last and gains a comma when another is added.
func (s lockedSubjects) MarshalJSON() ([]byte, error) {
	var slots [lockSlots][]string
	for _, id := range slices.Sorted(maps.Keys(s)) {
		slots[slotOf(id)] = append(slots[slotOf(id)], id)
	}
	text := []byte("{")
	for slot, ids := range slots {
		for _, id := range ids {
			text = fmt.Appendf(text, "%s:%s,", canonical.JSON(id), canonical.JSON(s[id]))
		}
		text = fmt.Appendf(text, `"// %03d":{},`, slot)
	}
	text[len(text)-1] = '}'
	return text, nil
}

func (s lockedSubjects) dropMarks() {
	maps.DeleteFunc(s, func(id string, _ *lockedSubject) bool { return slotMark.MatchString(id) })
}
