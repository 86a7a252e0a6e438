package gltf

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
)

// A speller gives a document's keys the letter case of the specification. The reader, like all of encoding/json, takes
// "bufferview" for "bufferView". The writer would not, and would leave that index behind when it renumbers the views.
// It has the keys of each type of the schema, with their values' types.
type speller map[reflect.Type]map[string]reflect.Type

// correct changes a value in place, given the type that it was read into.
func (s speller) correct(value any, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if entries, ok := value.([]any); ok && t.Kind() == reflect.Slice {
		for _, entry := range entries {
			if err := s.correct(entry, t.Elem()); err != nil {
				return err
			}
		}
	}
	o, ok := value.(object)
	if !ok || t.Kind() != reflect.Struct {
		return nil
	}
	keys := s.keysOf(t)
	for given, inner := range o {
		key := spelling(keys, given)
		if key == "" {
			continue
		}
		if key != given {
			if _, twice := o[key]; twice {
				return fmt.Errorf("the source's JSON has the key %q again in another letter case; export it again", key)
			}
			delete(o, given)
			o[key] = inner
		}
		if err := s.correct(inner, keys[key]); err != nil {
			return err
		}
	}
	return nil
}

// spelling returns the key that a given one is read as, or "".
func spelling(keys map[string]reflect.Type, given string) string {
	if keys[given] != nil {
		return given
	}
	for key := range keys {
		if strings.EqualFold(key, given) {
			return key
		}
	}
	return ""
}

func (s speller) keysOf(t reflect.Type) map[string]reflect.Type {
	if s[t] == nil {
		s[t] = map[string]reflect.Type{}
		for _, field := range reflect.VisibleFields(t) {
			if field.IsExported() {
				s[t][cmp.Or(field.Tag.Get("json"), lowerFirstWord(field.Name))] = field.Type
			}
		}
	}
	return s[t]
}

// lowerFirstWord gives "bufferView", "uri" and "pbrMetallicRoughness" for the names of their fields.
func lowerFirstWord(name string) string {
	end := len(name) - len(strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if end > 1 && end < len(name) {
		end--
	}
	return strings.ToLower(name[:end]) + name[end:]
}
