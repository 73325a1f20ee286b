package ledger

import "strings"

// layOut spreads a lock's compact JSON over lines, one for each result, review, waiver and file. Lines that
// seldom change stand between them, without which git takes two neighbouring changes for a conflict.
func layOut(compact []byte) []byte {
	out := make([]byte, 0, len(compact)+len(compact)/8)
	var path []string // the key that leads into each open bracket
	key := ""
	spread := func() bool { return spreads(path) }
	newLine := func(depth int) { out = append(append(out, '\n'), strings.Repeat("  ", depth)...) }
	for i := 0; i < len(compact); i++ {
		switch c := compact[i]; c {
		case '"':
			end := stringEnd(compact, i)
			out = append(out, compact[i:end+1]...)
			if spread() {
				key = string(compact[i+1 : end])
			}
			i = end
		case '{', '[':
			out, path, key = append(out, c), append(path, key), ""
			if spread() && compact[i+1] != c+2 { // c+2 is the closing bracket
				newLine(len(path))
			}
		case '}', ']':
			if spread() && compact[i-1] != c-2 {
				newLine(len(path) - 1)
			}
			out, path, key = append(out, c), path[:len(path)-1], ""
		case ',':
			out = append(out, c)
			if spread() {
				newLine(len(path))
			}
		case ':':
			out = append(out, c)
			if spread() {
				out = append(out, ' ')
			}
		default:
			out = append(out, c)
		}
	}
	return append(out, '\n')
}

// spreads says whether the members of the value at path get a line each. The path begins with the whole file's empty key.
func spreads(path []string) bool {
	switch {
	case len(path) <= 2:
		return true
	case path[1] == "service":
		return len(path) == 3
	case path[1] != "subjects":
		return false
	case len(path) == 3 || path[3] == "files":
		return true
	case path[3] == "checks":
		return len(path) <= 5
	}
	return len(path) == 4 && path[3] != "inputs" && path[3] != "needs_review"
}

func stringEnd(text []byte, start int) int {
	i := start + 1
	for ; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
