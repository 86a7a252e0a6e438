package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"

	"github.com/sinew/sinew/internal/atomicfile"
)

// numberList matches an indented list of numbers. No string can hold one, since a string has no line breaks.
var numberList = regexp.MustCompile(`\[\n(\s*-?\d[^\n]*\n)+\s*\]`)

// Encode returns a struct as a file that people can read, with its version first.
func Encode(version int, value any) ([]byte, error) {
	compact, err := Compact(version, value)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = json.Indent(&text, append(compact, '\n'), "", "  ")
	return numberList.ReplaceAllFunc(text.Bytes(), func(list []byte) []byte {
		return fmt.Appendf(nil, "[%s]", bytes.Join(bytes.Fields(list[1:len(list)-1]), []byte(" ")))
	}), err
}

// Compact is [Encode] with no spaces, for what only programs read. It is several times as fast.
func Compact(version int, value any) ([]byte, error) {
	text, body, err := appendValue(version, value)
	if bytes.Contains(body, []byte(`\ufffd`)) { // This is what becomes of a stray byte.
		escaped := value
		mapStrings(reflect.ValueOf(&escaped).Elem(), escape)
		text, body, err = appendValue(version, escaped)
	}
	switch {
	case err != nil:
		return nil, err
	case body[0] != '{':
		return nil, fmt.Errorf("a %T is not a JSON object", value)
	case body[1] == '}':
		body[0] = ' '
	default:
		body[0] = ','
	}
	return text[:len(text)-1], nil
}

// appendValue returns the start of a file, and then a value with a line break, which is the body.
func appendValue(version int, value any) (text, body []byte, err error) {
	out := bytes.NewBuffer(fmt.Appendf(nil, `{"%s":%d`, versionKey, version))
	start, encoder := out.Len(), json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(value)
	return out.Bytes(), out.Bytes()[start:], err
}

// Write saves what [Encode] returns. An error leaves the old file as it was.
func Write(path string, version int, value any) error {
	data, err := Encode(version, value)
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
