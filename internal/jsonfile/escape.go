package jsonfile

import (
	"bytes"
	"reflect"
	"strings"
	"unicode/utf8"
)

// JSON holds only Unicode, and a name that a program made may hold any bytes. So
// that the name is found again, each stray byte is written as this private-use character plus its value.
const strayBytes = 0x10fe00

func escape(text string) string {
	var escaped strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			r = strayBytes + rune(text[0])
		}
		escaped.WriteRune(r)
		text = text[size:]
	}
	return escaped.String()
}

func isEscape(r rune) bool { return r >= strayBytes+utf8.RuneSelf && r <= strayBytes+0xff }

// hasEscapes looks first for the byte that they all start with, which is much quicker.
func hasEscapes(text []byte) bool {
	return bytes.IndexByte(text, string(rune(strayBytes))[0]) >= 0 && bytes.ContainsFunc(text, isEscape)
}

func unescape(text string) string {
	var original strings.Builder
	for _, r := range text {
		if isEscape(r) {
			original.WriteByte(byte(r))
		} else {
			original.WriteRune(r)
		}
	}
	return original.String()
}

// Clone returns a copy of what a file decodes to, which shares no memory that can be changed.
func Clone[T any](value T) T {
	mapStrings(reflect.ValueOf(&value).Elem(), func(text string) string { return text })
	return value
}

// mapStrings changes every string that a value holds, keys too. It copies all that the value points to, which stays as it was.
func mapStrings(v reflect.Value, change func(string) string) {
	mapped := func(v reflect.Value) reflect.Value {
		copied := reflect.New(v.Type()).Elem()
		copied.Set(v)
		mapStrings(copied, change)
		return copied
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			mapStrings(field, change)
		}
	case !v.CanSet() || v.IsZero():
	case kind == reflect.String:
		v.SetString(change(v.String()))
	case kind == reflect.Pointer:
		v.Set(mapped(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(mapped(v.Elem()))
	case kind == reflect.Slice:
		list := reflect.MakeSlice(v.Type(), 0, v.Len())
		for _, element := range v.Seq2() {
			list = reflect.Append(list, mapped(element))
		}
		v.Set(list)
	case kind == reflect.Map:
		entries := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			entries.SetMapIndex(mapped(key), mapped(element))
		}
		v.Set(entries)
	}
}
