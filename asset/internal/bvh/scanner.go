package bvh

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sinew/sinew/internal/textfile"
)

// A scanner cuts a text into words. A brace is a word by itself, a colon is like
// a space, and # or // starts a comment.
type scanner struct {
	text       []byte
	start, end int  // Of the last word.
	firstOfRow bool // Whether a line ended before it.
	ended      bool // Whether a word was asked for after the last.
}

func isBlank(b byte) bool { return b <= ' ' || b == ':' }
func isBrace(b byte) bool { return b == '{' || b == '}' }

// word returns the next word, which is empty at the end of the text.
func (s *scanner) word() []byte {
	at := s.end
	s.firstOfRow = at == 0
	for comment := false; at < len(s.text); at++ {
		b := s.text[at]
		if b == '\n' || b == '\r' {
			s.firstOfRow, comment = true, false
		} else if comment = comment || b == '#' || b == '/' && bytes.HasPrefix(s.text[at:], []byte("//")); !comment && !isBlank(b) {
			break
		}
	}
	if at == len(s.text) { // An error at the end is reported where the last word is.
		s.end, s.ended = at, true
		return nil
	}
	s.start, s.end = at, at+1
	for !isBrace(s.text[at]) && s.end < len(s.text) && !isBlank(s.text[s.end]) && !isBrace(s.text[s.end]) {
		s.end++
	}
	return s.text[s.start:s.end]
}

// keyword returns the next word in upper case.
func (s *scanner) keyword() string {
	word := s.word()
	return strings.ToUpper(string(word[:min(len(word), 40)]))
}

// accept passes the next word if it is a certain keyword.
func (s *scanner) accept(keyword string) bool {
	before := *s
	if s.keyword() == keyword {
		return true
	}
	*s = before
	return false
}

// name returns the rest of the line, up to the brace that opens a joint.
func (s *scanner) name() string {
	rest := s.text[s.end:]
	if end := bytes.IndexAny(rest, "{\r\n"); end >= 0 {
		rest = rest[:end]
	}
	s.end += len(rest)
	return string(bytes.TrimSpace(rest))
}

// number reads the next word, which may have a decimal comma or be followed by a comma.
func (s *scanner) number() (float64, error) {
	word := s.word()
	number, err := strconv.ParseFloat(string(word), 64)
	if err != nil {
		number, err = strconv.ParseFloat(strings.Replace(strings.TrimSuffix(string(word), ","), ",", ".", 1), 64)
	}
	if err != nil || !(math.Abs(number) <= math.MaxFloat32) {
		return 0, s.unexpected("a finite number")
	}
	return number, nil
}

// unexpected returns the error for a last word that is not what it should be.
func (s *scanner) unexpected(want string) error {
	if s.ended {
		return fmt.Errorf("the file is cut short: it ends where %s should be", want)
	}
	return fmt.Errorf("expected %s, not %.40q", want, s.text[s.start:s.end])
}

func (s *scanner) line(offset int) int { return textfile.Line(s.text, offset) }
