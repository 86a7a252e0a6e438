package jsonfile

import (
	"bytes"
	"encoding/json"
)

// A cursor walks JSON. At the first fault of syntax it is broken: it goes to the end, where every list and object ends.
type cursor struct {
	text   []byte
	at     int
	broken bool
	opened bool // The last thing read was the start of a list or an object.
}

func (c *cursor) fail() { c.at, c.broken = len(c.text), true }

// peek passes any space, and returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.at < len(c.text); c.at++ {
		if b := c.text[c.at]; b > ' ' || b != ' ' && b != '\n' && b != '\r' && b != '\t' {
			return b
		}
	}
	return 0
}

// offset returns where the next key or value starts.
func (c *cursor) offset() int {
	c.peek()
	return c.at
}

func (c *cursor) expect(b byte) {
	if c.peek() == b {
		c.at++
	} else {
		c.fail()
	}
}

// open passes the start of a list or an object, which peek has found.
func (c *cursor) open() { c.at, c.opened = c.at+1, true }

// more reports whether the list or object has another entry. If not, it passes its end.
func (c *cursor) more(end byte) bool {
	if c.peek() == end {
		c.at, c.opened = c.at+1, false
		return false
	}
	if !c.opened {
		c.expect(',')
	}
	c.opened = false
	return !c.broken
}

// key reads a key and its colon. The result may be part of the text.
func (c *cursor) key() []byte {
	key := c.unquote()
	c.expect(':')
	return key
}

// unquote reads a string. The result may be part of the text.
func (c *cursor) unquote() []byte {
	start := c.offset()
	escaped := c.skipString()
	if c.broken {
		return nil
	}
	if !escaped {
		return c.text[start+1 : c.at-1]
	}
	var text string
	if json.Unmarshal(c.text[start:c.at], &text) != nil {
		c.fail()
	}
	return []byte(text)
}

// skipString reports whether the string has escapes, which are then yet to be checked.
func (c *cursor) skipString() (escaped bool) {
	c.expect('"')
	for text, i := c.text, c.at; i < len(text) && text[i] >= ' '; i++ {
		switch text[i] {
		case '"':
			c.at = i + 1
			return escaped
		case '\\':
			escaped = true
			i++
		}
	}
	c.fail()
	return false
}

// raw passes a value, and returns its text.
func (c *cursor) raw() []byte {
	start := c.offset()
	c.skip(0)
	return c.text[start:c.at]
}

func (c *cursor) skip(depth int) {
	const deepest = 10000 // As in encoding/json.
	switch first := c.peek(); {
	case first == '"':
		c.unquote()
	case first == '-' || isDigit(first):
		c.skipNumber()
	case first == '[' && depth < deepest:
		for c.open(); c.more(']'); {
			c.skip(depth + 1)
		}
	case first == '{' && depth < deepest:
		for c.open(); c.more('}'); {
			c.key()
			c.skip(depth + 1)
		}
	case !c.takeWord("true") && !c.takeWord("false") && !c.takeWord("null"):
		c.fail()
	}
}

func (c *cursor) takeWord(word string) bool {
	found := bytes.HasPrefix(c.text[c.at:], []byte(word))
	if found {
		c.at += len(word)
	}
	return found
}

func (c *cursor) take(b byte) bool {
	found := c.at < len(c.text) && c.text[c.at] == b
	if found {
		c.at++
	}
	return found
}

func (c *cursor) skipNumber() {
	c.take('-')
	if !c.take('0') {
		c.skipDigits()
	}
	if c.take('.') {
		c.skipDigits()
	}
	if c.take('e') || c.take('E') {
		_ = c.take('+') || c.take('-')
		c.skipDigits()
	}
}

func (c *cursor) skipDigits() {
	text, end := c.text, c.at
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	if end > c.at {
		c.at = end
	} else {
		c.fail()
	}
}

func isDigit(b byte) bool { return b-'0' < 10 }

// enter moves to an entry of the next value, given its key or its index, and returns where the entry starts.
func (c *cursor) enter(step any) (offset int, ok bool) {
	opener, end := c.peek(), byte(']')
	if opener == '{' {
		end = '}'
	} else if opener != '[' {
		return 0, false
	}
	c.open()
	for index := 0; c.more(end); index++ {
		offset = c.offset()
		if opener == '{' && step == string(c.key()) || opener == '[' && step == index {
			return offset, true
		}
		c.raw()
	}
	return 0, false
}
