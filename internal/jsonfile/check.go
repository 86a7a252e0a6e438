package jsonfile

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/internal/textfile"
)

const maxDepth = 256

// A checker holds a text to a Go type, in the ways that encoding/json lets pass or reports with no line.
type checker struct {
	cursor
	file *File
	path []any
}

func (c *checker) value(t reflect.Type) error {
	at, first := c.offset(), c.peek()
	fault := func(err error) error { return c.file.faultAt(at, c.path, err) }
	if len(c.path) > maxDepth {
		return c.file.faultAt(at, nil, fmt.Errorf("the nesting is over the limit of %d levels", maxDepth))
	}
	nullable := slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, t.Kind())
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	target := reflect.New(t).Interface()
	_, ownJSON := target.(json.Unmarshaler)
	ownJSON = ownJSON && listsOf(t) == nil
	_, ownText := target.(encoding.TextUnmarshaler)
	switch kind := t.Kind(); {
	case ownJSON || ownText:
	case first == '{' && (kind == reflect.Struct || kind == reflect.Map):
		return c.object(t)
	case first == '[' && (kind == reflect.Slice || kind == reflect.Array):
		count, err := c.list(t.Elem())
		if err == nil && kind == reflect.Array && count != t.Len() {
			return fault(fmt.Errorf("it must have %d entries, not %d", t.Len(), count))
		}
		return err
	}
	raw := c.raw()
	err := json.Unmarshal(raw, target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && !ownJSON {
		t = mismatch.Type
	} else if err != nil {
		return fault(err)
	}
	if err != nil || first == 'n' && !nullable && !ownJSON {
		return fault(fmt.Errorf("it must be %s, not %s", Describe(t), excerpt(raw)))
	}
	return nil
}

func (c *checker) entry(step any, t reflect.Type) error {
	c.path = append(c.path, step)
	err := c.value(t)
	c.path = c.path[:len(c.path)-1]
	return err
}

func (c *checker) list(element reflect.Type) (count int, err error) {
	for c.bracket(); c.More(); count++ {
		if err := c.entry(count, element); err != nil {
			return 0, err
		}
	}
	c.bracket()
	return count, nil
}

func (c *checker) object(t reflect.Type) error {
	fields, lists := fieldsOf(t), listsOf(t)
	if len(c.path) == 0 {
		fields["version"] = reflect.TypeFor[float64]()
	}
	seen := map[string]int{}
	for c.bracket(); c.More(); {
		at := c.offset()
		key := c.key()
		if before, twice := seen[key]; twice {
			return c.file.faultAt(at, c.path, fmt.Errorf("the key %.100q is already on line %d", key, textfile.Line(c.text, before)))
		}
		seen[key] = at
		field, known := fields[key]
		if !known && t.Kind() != reflect.Map {
			return c.file.faultAt(at, c.path, names.Missing("key", key, slices.Sorted(maps.Keys(fields))))
		}
		if !known {
			field = t.Elem()
		}
		if lists[key] != nil && c.peek() == '[' {
			field = lists[key]
		}
		if err := c.entry(key, field); err != nil {
			return err
		}
	}
	c.bracket()
	return nil
}

// fieldsOf returns the types of a struct's fields by their keys. A map has none.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if t.Kind() != reflect.Struct {
		return fields
	}
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && key == "" && field.Type.Kind() == reflect.Struct:
			promoted := fieldsOf(field.Type)
			maps.Copy(promoted, fields)
			fields = promoted
		case field.IsExported() && key != "-":
			fields[cmp.Or(key, field.Name)] = field.Type
		}
	}
	return fields
}

// listsOf returns the types of the fields that are tagged `list:"key"`. Such a field takes the
// key's value if that is a list. Its struct's UnmarshalJSON sees to that, and the keys are still checked.
func listsOf(t reflect.Type) (lists map[string]reflect.Type) {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if key := t.Field(i).Tag.Get("list"); key != "" {
			if lists == nil {
				lists = map[string]reflect.Type{}
			}
			lists[key] = t.Field(i).Type
		}
	}
	return lists
}

// Describe says what JSON a Go type takes, in the words of someone who edits the file.
func Describe(t reflect.Type) string {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) || t.Kind() == reflect.String {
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

func excerpt(value json.RawMessage) string {
	switch value[0] {
	case '{':
		return "an object"
	case '[':
		return "a list"
	}
	return fmt.Sprintf("%.40s", value)
}
