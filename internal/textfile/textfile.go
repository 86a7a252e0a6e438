// Package textfile reads text however an editor or an exporter saved it.
package textfile

import (
	"bytes"
	"fmt"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Guessed is the warning for a text whose encoding [Decode] had to guess.
const Guessed = "the text is not UTF-8 and has no byte-order mark, so its names may be misread; save it as UTF-8"

// Decode returns a text file as UTF-8 with no byte-order mark. Text that has no mark and is not
// UTF-8 is guessed to be UTF-16 if its first two characters have zero bytes, and else Windows-1252.
func Decode(data []byte) (text []byte, guessed bool) {
	var guess encoding.Encoding
	switch {
	case len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[3] == 0:
		guess = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0:
		guess = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		return bytes.TrimPrefix(data, []byte("\uFEFF")), false
	default:
		guess = charmap.Windows1252
	}
	text, _, _ = transform.Bytes(unicode.BOMOverride(guess.NewDecoder()), data) // These decoders replace what they cannot read.
	marked := bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF"))
	return text, !marked
}

// UTF8 is [Decode], for a caller that has nobody to warn.
func UTF8(data []byte) []byte {
	text, _ := Decode(data)
	return text
}

// NeedsGuess reports whether [Decode] guesses at the file at a path. It leaves a pipe unread, for its real reader.
func NeedsGuess(path string) bool {
	const largest = 64 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	data, _ := os.ReadFile(path)
	_, guessed := Decode(data)
	return guessed
}

// Blame adds to an error that the text's encoding was guessed, which may be its cause.
func Blame(err error) error { return fmt.Errorf("%w (%s)", err, Guessed) }

// Line returns the line, counted from 1, that holds a byte of a text. Lines end in LF, CRLF or CR.
func Line(text []byte, offset int) int {
	text = text[:max(0, min(offset, len(text)))]
	return 1 + bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}
