package jsonfile

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// UTF8 returns a text file as UTF-8 with no byte-order mark. UTF-16 is known by
// its mark, or by the zero bytes of its first two characters.
func UTF8(data []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[3] == 0:
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0:
		order = binary.BigEndian
	}
	if order != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		data = []byte(string(utf16.Decode(units)))
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF"))
}

// Line returns the line, counted from 1, that holds a byte of a text. Lines end in LF, CRLF or CR.
func Line(text []byte, offset int) int {
	text = text[:max(0, min(offset, len(text)))]
	return 1 + bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}
