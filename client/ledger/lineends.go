package ledger

import "bytes"

const lineEndsRemedy = `"* -text" in .gitattributes keeps git from converting line ends`

// differsInLineEnds reports whether a file would have the earlier digest with LF, or CRLF, at the end of every line.
func (d *disk) differsInLineEnds(onDisk, earlier string) bool {
	const largest = 16 << 20 // bytes; a film need not be read again
	digests, known := d.converted[onDisk]
	if !known && sizeOf(onDisk) <= largest {
		text, _ := readRegular(onDisk) // what cannot be read has changed in more than that
		lf := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		if bytes.Contains(lf, []byte("\n")) {
			digests = [2]string{digestOf(string(lf)), digestOf(string(bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))))}
		}
		d.converted[onDisk] = digests
	}
	return earlier == digests[0] || earlier == digests[1]
}
