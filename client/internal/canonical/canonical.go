// Package canonical writes a value as the same text every time. Digests and the lock file rest on that text.
package canonical

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// JSON is compact and has sorted keys. It is for values that are known to have a JSON form, and panics for any other.
func JSON(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

// Number has the fewest digits that give the value back, and no exponent.
func Number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
