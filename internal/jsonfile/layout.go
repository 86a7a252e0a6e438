package jsonfile

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A layout is what the decoder needs to know of a Go type.
type layout struct {
	kind             reflect.Kind
	ownJSON, ownText bool           // Whether it has an UnmarshalJSON or an UnmarshalText that reads it.
	element          func() *layout // It is found when first needed, since a type may hold itself.
	fields           []field
}

// A field is one of a struct's, or of one that is embedded in that.
type field struct {
	key    string
	index  []int
	layout func() *layout
	// list is the field tagged `list:"key"`, which takes the key's value if that is a list.
	// Its struct's UnmarshalJSON does the same for encoding/json, and is not called here.
	list *field
}

var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l, pointer := &layout{kind: t.Kind(), fields: fieldsOf(t)}, reflect.PointerTo(t)
	l.element = sync.OnceValue(func() *layout { return layoutOf(t.Elem()) })
	l.ownText = pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	l.ownJSON = pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) && !slices.ContainsFunc(l.fields, func(f field) bool { return f.list != nil })
	layouts.Store(t, l)
	return l
}

func fieldsOf(t reflect.Type) []field {
	if t.Kind() != reflect.Struct {
		return nil
	}
	var fields, promoted, lists []field
	for of := range t.Fields() {
		key, _, _ := strings.Cut(of.Tag.Get("json"), ",")
		f := field{key: cmp.Or(of.Tag.Get("list"), key, of.Name), index: of.Index, layout: sync.OnceValue(func() *layout { return layoutOf(of.Type) })}
		switch {
		case of.Anonymous && key == "" && of.Type.Kind() == reflect.Struct:
			for _, inner := range fieldsOf(of.Type) {
				promoted = append(promoted, inner.within(of.Index))
			}
		case of.Tag.Get("list") != "":
			lists = append(lists, f)
		case of.IsExported() && key != "-":
			fields = append(fields, f)
		}
	}
	for _, f := range promoted {
		if findField(fields, []byte(f.key), 0) < 0 {
			fields = append(fields, f)
		}
	}
	slices.SortFunc(fields, func(a, b field) int { return slices.Compare(a.index, b.index) }) // As they are written.
	for _, list := range lists {
		fields[findField(fields, []byte(list.key), 0)].list = &list
	}
	return fields
}

// within returns the field as a struct has it that embeds its own.
func (f field) within(index []int) field {
	f.index = slices.Concat(index, f.index)
	if f.list != nil {
		f.list = new(f.list.within(index))
	}
	return f
}

// findField returns the index of a key's field, or -1. It looks from a start, since keys mostly come in order.
func findField(fields []field, key []byte, start int) int {
	for i := range fields {
		at := start + i
		if at >= len(fields) {
			at -= len(fields)
		}
		if fields[at].key == string(key) {
			return at
		}
	}
	return -1
}

// Describe says what JSON a Go type takes, in the words of someone who edits the file.
func Describe(t reflect.Type) string {
	if layoutOf(t).ownText || t.Kind() == reflect.String {
		return "text in quotes"
	}
	switch value := reflect.Zero(t); {
	case value.CanInt():
		return "a whole number"
	case value.CanUint():
		return "a whole number from 0"
	case value.CanFloat():
		return "a finite number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return "a list"
	case t.Kind() == reflect.Pointer:
		return Describe(t.Elem())
	}
	return "an object"
}
