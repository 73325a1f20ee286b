package server

import "github.com/vernier/vernier/client/api"

// refuseManyValues bounds what decoding can cost, which goes by the number of values and not by their bytes.
// It allocates nothing. The text must be valid JSON.
func refuseManyValues(text []byte, limit int) error {
	var lastString, field []byte
	values, depth, isFirst := 1, 0, false
	for i := 0; i < len(text); i++ {
		letter := text[i]
		if letter <= ' ' {
			continue
		}
		if letter == ',' || (isFirst && letter != ']' && letter != '}') {
			values++
		}
		if values > limit {
			return api.Problemf(api.Invalid,
				"the request has more than %d JSON values, a limit that it passes in %.100q; send less at a time, or raise --max-json-values", limit, field)
		}
		isFirst = false
		switch letter {
		case '[', '{':
			depth, isFirst = depth+1, true
		case ']', '}':
			depth--
		case '"':
			end := closingQuote(text, i+1)
			lastString, i = text[i+1:end], end
		case ':':
			if depth == 1 {
				field = lastString
			}
		}
	}
	return nil
}

// closingQuote is the length of the text if there is none.
func closingQuote(text []byte, from int) int {
	for i := from; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text)
}
