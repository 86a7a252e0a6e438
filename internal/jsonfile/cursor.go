package jsonfile

import (
	"bytes"
	"encoding/json"
)

// A cursor walks JSON that is known to be valid, so reading it cannot fail.
type cursor struct {
	*json.Decoder
	text []byte
}

func newCursor(text []byte) cursor { return cursor{json.NewDecoder(bytes.NewReader(text)), text} }

// offset returns where the next key or value starts.
func (c cursor) offset() int {
	return len(c.text) - len(bytes.TrimLeft(c.text[c.InputOffset():], " \t\r\n,:"))
}

// peek returns the first byte of the next value.
func (c cursor) peek() byte { return c.text[c.offset()] }

// bracket passes the start or the end of a list or an object.
func (c cursor) bracket() { _, _ = c.Token() }

func (c cursor) key() string {
	token, _ := c.Token()
	key, _ := token.(string)
	return key
}

func (c cursor) raw() (value json.RawMessage) {
	_ = c.Decode(&value)
	return value
}

// enter moves to an entry of the next value, given its key or its index, and returns where the entry starts.
func (c cursor) enter(step any) (offset int, ok bool) {
	opener := c.peek()
	if opener != '{' && opener != '[' {
		return 0, false
	}
	c.bracket()
	for index := 0; c.More(); index++ {
		offset = c.offset()
		if opener == '{' && step == c.key() || opener == '[' && step == index {
			return offset, true
		}
		c.raw()
	}
	return 0, false
}
