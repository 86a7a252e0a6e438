// Package textfile reads text however an editor or an exporter saved it.
package textfile

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// UTF8 returns a text file as UTF-8 with no byte-order mark. UTF-16 is known by
// its mark, or by the zero bytes of its first two characters. In other text, a
// byte that is not UTF-8 is read as Latin-1.
func UTF8(data []byte) []byte {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[3] == 0:
		data = fromUTF16(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0:
		data = fromUTF16(data, binary.BigEndian)
	case !utf8.Valid(data):
		data = fromLatin1(data)
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF"))
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	text := make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) && len(data) >= 4 {
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); r != utf8.RuneError {
				data = data[2:]
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text
}

func fromLatin1(data []byte) []byte {
	text := make([]byte, 0, len(data)+len(data)/8)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size == 1 {
			r = rune(data[0])
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text
}

// Line returns the line, counted from 1, that holds a byte of a text. Lines end in LF, CRLF or CR.
func Line(text []byte, offset int) int {
	text = text[:max(0, min(offset, len(text)))]
	return 1 + bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}
