package server

import "testing"

func TestJSONValuesAreCountedExactly(t *testing.T) {
	for text, values := range map[string]int{
		`{}`: 1, `[ ]`: 1, `[1]`: 2, `[[], {}]`: 3, `{"a": 1, "b": [true, null]}`: 5,
		`{"a,[": ",{\",", "b": "\\"}`: 3, `["\\", ",", {"a": {"b": 1}}]`: 6,
	} {
		if refuseManyValues([]byte(text), values) != nil || refuseManyValues([]byte(text), values-1) == nil {
			t.Errorf("%s is not taken for %d values", text, values)
		}
	}
}
