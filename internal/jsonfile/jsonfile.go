// Package jsonfile reads and writes Sinew's own JSON files.
//
// It is lenient about how a file was saved (a byte-order mark, CRLF, UTF-16) and
// strict about what it says: a key that the Go type lacks, a key given twice, or
// a value of the wrong kind or length is an error with its line.
//
//	var shape struct {
//		Morphs map[string]float32 `json:"morphs"`
//	}
//	file, err := jsonfile.Read(path, 1, &shape)
//	...
//	return file.Fault(names.Missing("morph", name, all), "morphs", name)
//
// Every file is an object. Its "version" is dealt with here, and the Go type
// needs no field for it. A file without one has version 1.
package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"

	"github.com/sinew/sinew/internal/textfile"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 64 << 20

const versionKey = "version"

// A File is a file that has been decoded, and can still tell where its values are.
type File struct {
	Version int

	name    string
	text    []byte
	guessed bool // Whether the text's encoding was, which errors then say.
}

// Read decodes a file into dst, which points to a struct. Newest is the latest version that the caller knows.
func Read(path string, newest int, dst any) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return Decode(path, data, newest, dst)
}

// Decode is like [Read], for a file's bytes. Its errors start with name, and may leave dst partly set.
func Decode(name string, data []byte, newest int, dst any) (*File, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: the file is over the limit of %d bytes", name, MaxBytes)
	}
	text, guessed := textfile.Decode(data)
	f := &File{guessed: guessed, name: name, text: bytes.TrimRight(text, "\x00\x1a \t\r\n")}
	if err := f.decode(newest, reflect.ValueOf(dst).Elem()); err != nil {
		return nil, cmp.Or(f.checkSyntax(), err) // What is not JSON has no other fault worth telling.
	}
	if hasEscapes(f.text) {
		mapStrings(reflect.ValueOf(dst).Elem(), unescape)
	}
	return f, nil
}

func (f *File) decode(newest int, dst reflect.Value) error {
	if err := f.checkVersion(newest); err != nil {
		return err
	}
	d := decoder{cursor: cursor{text: f.text}}
	if d.peek() != '{' {
		return f.Fault(errors.New("the file must be one object, in { and }"))
	}
	if fault := d.value(dst, layoutOf(dst.Type())); fault != nil {
		return f.faultAt(fault.offset, fault.path, fault.err)
	}
	if d.broken || d.offset() < len(f.text) {
		return f.explain(errors.New("the JSON is not valid"))
	}
	return nil
}

// Fault returns err with the file, the line and the path of the value that it
// is about. A path's steps are keys (string) and indices (int). Where the file
// lacks the last steps, the line is that of the last one it has.
func (f *File) Fault(err error, path ...any) error {
	c := cursor{text: f.text}
	offset := c.offset()
	for _, step := range path {
		found, ok := c.enter(step)
		if !ok {
			break
		}
		offset = found
	}
	return f.faultAt(offset, path, err)
}

func (f *File) faultAt(offset int, path []any, err error) error {
	var place strings.Builder
	for _, step := range path {
		key, isKey := step.(string)
		switch {
		case !isKey:
			fmt.Fprintf(&place, "[%v]", step)
		case key == "" || len(key) > 100 || strings.ContainsAny(key, ". []") || strconv.Quote(key) != `"`+key+`"`:
			fmt.Fprintf(&place, "[%.100q]", key)
		case place.Len() > 0:
			place.WriteString("." + key)
		default:
			place.WriteString(key)
		}
	}
	if place.Len() > 0 {
		place.WriteString(": ")
	}
	return f.explain(fmt.Errorf("line %d: %s%w", textfile.Line(f.text, offset), &place, err))
}

func (f *File) explain(err error) error {
	if f.guessed {
		err = textfile.Blame(err)
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

func (f *File) checkSyntax() error {
	if len(bytes.TrimSpace(f.text)) == 0 {
		return fmt.Errorf("%s: the file is empty", f.name)
	}
	if err := CheckSyntax(f.text, json.Unmarshal(f.text, new(json.RawMessage))); err != nil {
		return f.explain(err)
	}
	return nil
}

// CheckSyntax words the error that json.Unmarshal gave for a text, if that was a syntax error. Otherwise it returns nil.
func CheckSyntax(text []byte, unmarshalErr error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](unmarshalErr)
	if !ok {
		return nil
	}
	at := max(0, int(syntax.Offset)-1)
	if !strings.HasPrefix(syntax.Error(), "invalid character") || strings.HasPrefix(syntax.Error(), "invalid character ' '") && at >= len(text)-1 {
		return fmt.Errorf("line %d: the JSON is cut short", textfile.Line(text, len(text)))
	}
	cause := syntax.Error()
	switch before := bytes.TrimSpace(text[:at]); {
	case (text[at] == '}' || text[at] == ']') && bytes.HasSuffix(before, []byte(",")):
		at, cause = len(before), "a comma must not follow the last entry"
	case text[at] == '/' || text[at] == '#':
		cause = "it cannot have comments"
	case text[at] == '\'' || bytes.HasPrefix(text[at:], []byte("“")):
		cause = `text must be in plain double quotes (")`
	case bytes.HasPrefix(text[at:], []byte("NaN")), bytes.HasPrefix(text[at:], []byte("Infinity")):
		cause = "a number is not finite (NaN or infinity)"
	}
	return fmt.Errorf("line %d: the JSON is not valid: %s", textfile.Line(text, at), cause)
}

// checkVersion comes before the check of the keys, since a newer file has keys that we do not know.
func (f *File) checkVersion(newest int) error {
	version := 1.0
	c := cursor{text: f.text}
	if _, ok := c.enter(versionKey); ok {
		var err error
		if version, err = strconv.ParseFloat(string(c.raw()), 64); err != nil || version < 1 || version != math.Trunc(version) {
			return f.Fault(errors.New("it must be a whole number from 1, with no quotes"), versionKey)
		}
	}
	if version > float64(newest) {
		return f.Fault(fmt.Errorf("the file has version %v, and this release of Sinew reads up to %d; update Sinew", version, newest), versionKey)
	}
	f.Version = int(version)
	return nil
}
