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
	body, err := indented(value)
	if bytes.Contains(body, []byte(`\ufffd`)) { // This is what becomes of a stray byte.
		mapStrings(reflect.ValueOf(&value).Elem(), escape)
		body, err = indented(value)
	}
	if err != nil {
		return nil, err
	}
	entries, ok := bytes.CutPrefix(body, []byte("{"))
	if !ok {
		return nil, fmt.Errorf("a %T is not a JSON object", value)
	}
	separator := ","
	if entries[0] == '}' {
		separator = "\n"
	}
	entries = numberList.ReplaceAllFunc(entries, func(list []byte) []byte {
		return fmt.Appendf(nil, "[%s]", bytes.Join(bytes.Fields(list[1:len(list)-1]), []byte(" ")))
	})
	return fmt.Appendf(nil, "{\n  \"version\": %d%s%s", version, separator, entries), nil
}

func indented(value any) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return body.Bytes(), err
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
