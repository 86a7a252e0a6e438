package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/internal/textfile"
)

var (
	textSignature = regexp.MustCompile(`^; *FBX \d|(?m)^\s*FBXHeaderExtension\s*:`)
	textVersion   = regexp.MustCompile(`^\s*; *FBX (\d)\.(\d)`)
)

// IsText reports whether a text starts as ASCII FBX does.
func IsText(text []byte) bool { return textSignature.Match(text) }

// ParseText translates a UTF-8 text into the binary form.
func ParseText(load *intake.Load, text []byte) (*File, error) {
	t := &translator{load: load, text: text}
	if err := t.records(1); err != nil {
		return nil, fmt.Errorf("line %d: %w", textfile.Line(text, t.at), err)
	}
	f := &File{IsText: true, load: load, data: t.out, wordSize: 8}
	f.Version = int(f.Root().Child("FBXHeaderExtension").Child("FBXVersion").Int())
	if digits := textVersion.FindSubmatch(text[:min(len(text), 64)]); f.Version == 0 && digits != nil {
		f.Version = 1000*int(digits[1][0]-'0') + 100*int(digits[2][0]-'0')
	}
	return f, nil
}

// A translator reads records of the form `Name: value, value { records }`, where an array is `*count { a: numbers }`.
type translator struct {
	load     *intake.Load
	text     []byte
	at       int
	out      []byte
	reserved int // How much of out has been counted against the limits.
}

// DecimalCommas is the advice for too many numbers, which an exporter that prints them in its user's language causes.
const DecimalCommas = "if they have decimal commas, export the file again with points, or as binary"

var errCutShort = errors.New("the FBX is cut short: it ends inside a record")

// peek passes over space, commas and comments, and returns the next byte, or 0 at the end.
func (t *translator) peek() byte {
	for comment := false; t.at < len(t.text); t.at++ {
		switch b := t.text[t.at]; {
		case b == '\n' || b == '\r':
			comment = false
		case b == ';':
			comment = true
		case !comment && b > ' ' && b != ',':
			return b
		}
	}
	return 0
}

var endsWord = [256]bool{',': true, ':': true, ';': true, '{': true, '}': true, '"': true}

// word reads up to a space or a mark, and reports whether a colon follows, which makes it a record's name.
func (t *translator) word() (word []byte, isName bool) {
	start := t.at
	for t.at < len(t.text) && t.text[t.at] > ' ' && !endsWord[t.text[t.at]] {
		t.at++
	}
	word = t.text[start:t.at]
	for t.at < len(t.text) && (t.text[t.at] == ' ' || t.text[t.at] == '\t') {
		t.at++
	}
	return word, t.at < len(t.text) && t.text[t.at] == ':'
}

func (t *translator) unexpected(want string, start int) error {
	t.at = start
	if t.peek() == 0 || !bytes.ContainsAny(t.text[t.at:], "\r\n") {
		return errCutShort
	}
	found, _, _ := strings.Cut(string(t.text[t.at:min(len(t.text), t.at+24)]), "\n")
	return fmt.Errorf("expected %s, not %q", want, strings.TrimSpace(found))
}

// reserve counts the output so far, and some more that is to come.
func (t *translator) reserve(more int) error {
	growth := max(0, len(t.out)+more-t.reserved)
	t.reserved += growth
	if err := t.load.Reserve(growth, 1); err != nil {
		return err
	}
	if cap(t.out) < t.reserved { // Doubling copies less than append would.
		t.out = slices.Grow(t.out, max(more, len(t.out)))
	}
	return nil
}

// records translates a list, and the brace that closes it.
func (t *translator) records(depth int) error {
	for {
		switch next := t.peek(); {
		case next == 0 && depth == 1:
			return nil
		case next == '}' && depth > 1:
			t.at++
			return nil
		case depth > t.load.Limits.NestingDepth:
			return intake.Within(depth, t.load.Limits.NestingDepth, "levels of nesting", "NestingDepth")
		}
		if err := t.record(depth); err != nil {
			return err
		}
	}
}

func (t *translator) record(depth int) error {
	start := t.at
	name, isName := t.word()
	if !isName || len(name) > math.MaxUint8 {
		return t.unexpected("a name and a colon", start)
	}
	t.at++
	header := len(t.out)
	t.out = append(t.out, make([]byte, 24)...)
	t.out = append(append(t.out, byte(len(name))), name...)
	values := len(t.out)
	err := t.values()
	binary.LittleEndian.PutUint64(t.out[header+16:], uint64(len(t.out)-values))
	switch next := t.peek(); {
	case err != nil:
	case next == '{':
		t.at++
		err = t.records(depth + 1)
	case next == 0 && len(t.out) == values:
		err = errCutShort
	}
	binary.LittleEndian.PutUint64(t.out[header:], uint64(len(t.out)))
	return err
}

func (t *translator) values() error {
	for {
		err := t.reserve(0)
		switch next := t.peek(); {
		case err != nil, next == 0, next == '{', next == '}':
			return err
		case next == '*':
			return t.array()
		case next == '"':
			err = t.quoted()
		default:
			start := t.at
			word, isName := t.word()
			if isName {
				t.at = start
				return nil
			}
			t.bare(word)
		}
		if err != nil {
			return err
		}
	}
}

var entities = strings.NewReplacer("&quot;", `"`, "&cr;", "\r", "&lf;", "\n")

func (t *translator) quoted() error {
	text, _, closed := bytes.Cut(t.text[t.at+1:], []byte(`"`))
	if !closed {
		return errCutShort
	}
	t.at += len(text) + 2
	if err := t.reserve(len(text)); err != nil {
		return err
	}
	if bytes.IndexByte(text, '&') >= 0 {
		text = []byte(entities.Replace(string(text)))
	}
	t.appendString(text)
	return nil
}

func (t *translator) appendString(text []byte) {
	t.out = append(binary.LittleEndian.AppendUint32(append(t.out, 'S'), uint32(len(text))), text...)
}

// bare translates a value that has no quotes: a number, a letter that stands for a flag, or some other word.
func (t *translator) bare(word []byte) {
	switch bits, isFloat, ok := parseNumber(word); {
	case ok && isFloat:
		t.out = binary.LittleEndian.AppendUint64(append(t.out, 'D'), bits)
	case ok:
		t.out = binary.LittleEndian.AppendUint64(append(t.out, 'L'), bits)
	case len(word) == 1:
		t.out = append(t.out, 'C', word[0])
	default:
		t.appendString(word)
	}
}

// array translates to 64-bit integers if all the numbers are whole, which keeps times and ids exact, and else to doubles.
func (t *translator) array() error {
	start := t.at
	t.at++
	word, _ := t.word()
	stated, err := strconv.Atoi(string(word))
	if err != nil || t.peek() != '{' {
		return t.unexpected("an array's count and {", start)
	}
	t.at++
	if t.peek() == 'a' {
		t.word()
		t.at = min(t.at+1, len(t.text))
	}
	header, kind := len(t.out), byte('l')
	if err := t.reserve(1 + arrayHeaderSize + 8*max(0, min(stated, (len(t.text)-t.at)/2))); err != nil {
		return err
	}
	t.out = append(t.out, make([]byte, 1+arrayHeaderSize)...)
	first, count := len(t.out), 0
	for ; t.peek() != '}'; count++ {
		place := t.at
		word, _ := t.word()
		bits, isFloat, ok := parseNumber(word)
		switch {
		case !ok:
			return t.unexpected("a number or }", place)
		case count == stated:
			return fmt.Errorf("an array has more than the %d numbers that it says; %s", stated, DecimalCommas)
		case isFloat && kind == 'l':
			kind = 'd'
			for earlier := range slices.Chunk(t.out[first:], 8) {
				binary.LittleEndian.PutUint64(earlier, toFloat(binary.LittleEndian.Uint64(earlier)))
			}
		case !isFloat && kind == 'd':
			bits = toFloat(bits)
		}
		t.out = binary.LittleEndian.AppendUint64(t.out, bits)
	}
	t.at++
	if int64(8*count) > math.MaxUint32 {
		return errors.New("an array is over 4 GiB")
	}
	t.out[header] = kind
	binary.LittleEndian.PutUint32(t.out[header+1:], uint32(count))
	binary.LittleEndian.PutUint32(t.out[header+9:], uint32(8*count))
	return nil
}

func toFloat(integer uint64) uint64 { return math.Float64bits(float64(int64(integer))) }

// notFinite matches how Microsoft's C library prints infinity and NaN: 1.#INF, -1.#IND, -nan(ind).
var notFinite = regexp.MustCompile(`^[-+]?(\d\.#|(?i:[qs]?nan))`)

// parseNumber returns the bits of an int64 or of a float64.
func parseNumber(word []byte) (bits uint64, isFloat, ok bool) {
	digits := bytes.TrimPrefix(word, []byte("-"))
	if !slices.ContainsFunc(digits, func(b byte) bool { return b < '0' || b > '9' }) {
		if integer, err := strconv.ParseInt(string(word), 10, 64); err == nil {
			return uint64(integer), false, true
		}
		if id, err := strconv.ParseUint(string(word), 10, 64); err == nil {
			return id, false, true
		}
	}
	number, err := strconv.ParseFloat(string(word), 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return math.Float64bits(math.NaN()), true, notFinite.Match(word)
	}
	return math.Float64bits(number), true, true
}
