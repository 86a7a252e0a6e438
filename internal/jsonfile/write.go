package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"sync"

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

// Compact is [Encode] on one line, for what only programs read. It is several times as fast.
func Compact(version int, value any) ([]byte, error) { return CompactWith(version, value, "", nil) }

// CompactWith is [Compact] with one more key, unless that has no entries. It
// checks those in a fraction of the time that encoding/json would take over them.
func CompactWith(version int, value any, key string, entries map[string]json.RawMessage) ([]byte, error) {
	w, _ := spareWriters.Get().(*writer)
	defer spareWriters.Put(w)
	err := w.begin(version, value)
	if err == nil && bytes.Contains(w.Bytes(), []byte(`\ufffd`)) { // This is what becomes of a stray byte.
		escaped := value
		mapStrings(reflect.ValueOf(&escaped).Elem(), escape)
		err = w.begin(version, escaped)
	}
	if err == nil && len(entries) > 0 {
		err = w.addEntries(key, entries)
	}
	if err != nil {
		return nil, err
	}
	w.WriteByte('}')
	return bytes.Clone(w.Bytes()), nil
}

type writer struct {
	bytes.Buffer
	encoder *json.Encoder
}

var spareWriters = sync.Pool{New: func() any {
	w := new(writer)
	w.encoder = json.NewEncoder(w)
	w.encoder.SetEscapeHTML(false)
	return w
}}

// add leaves out the line break that an encoder ends with.
func (w *writer) add(value any) error {
	err := w.encoder.Encode(value)
	if err == nil {
		w.Truncate(w.Len() - 1)
	}
	return err
}

// begin starts a file with a struct's keys, and leaves it open for more.
func (w *writer) begin(version int, value any) error {
	w.Reset()
	w.WriteString(`{"` + versionKey + `":`)
	w.WriteString(strconv.Itoa(version))
	start := w.Len()
	if err := w.add(value); err != nil {
		return err
	}
	switch body := w.Bytes()[start:]; {
	case body[0] != '{':
		return fmt.Errorf("a %T is not a JSON object", value)
	case body[1] == '}':
		w.Truncate(start)
	default:
		body[0] = ','
		w.Truncate(w.Len() - 1)
	}
	return nil
}

func (w *writer) addEntries(key string, entries map[string]json.RawMessage) error {
	w.WriteString(`,"` + key + `":{`)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		_ = w.add(escape(name)) // A string cannot fail.
		w.WriteByte(':')
		if raw := entries[name]; isOneLine(raw) {
			w.Write(raw)
		} else if err := w.add(raw); err != nil {
			return fmt.Errorf("%s: %q: %w", key, name, err)
		}
		w.WriteByte(',')
	}
	w.Bytes()[w.Len()-1] = '}'
	return nil
}

// isOneLine reports whether a text is one JSON value with no line break.
func isOneLine(text []byte) bool {
	c := cursor{text: text}
	return len(c.raw()) == len(text) && !c.broken && bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0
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
