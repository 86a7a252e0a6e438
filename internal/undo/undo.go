// Package undo puts a game's values back as they were, whatever their types.
//
// A value goes back into the very memory that it was read from, so slices and
// pointers that shared memory at that time share it again, and others never come to.
package undo

import (
	"errors"
	"reflect"
	"sync"
	"unsafe"

	"github.com/sinew/sinew/internal/prefetch"
)

// A Log is what some values were. The zero value is empty. Once it has held values of some types and sizes, it allocates nothing for them.
type Log struct {
	entries []entry
	memory  [2]entry
}

// An entry is a variable, the elements of a slice, or the contents of a map.
type entry struct {
	at         reflect.Value
	kept, keys reflect.Value // A variable of the log's own. For a slice or a map that is a slice.
}

// Reset empties the log, and keeps its memory.
func (l *Log) Reset() { l.entries = l.entries[:0] }

// Prefetch asks for the memory of the log's variables.
func (l *Log) Prefetch() {
	for i := range l.entries {
		kept := l.entries[i].kept
		prefetch.Slice(unsafe.Slice((*byte)(unsafe.Pointer(kept.UnsafeAddr())), kept.Type().Size()))
	}
}

// Keep notes what a pointer, which must not be nil, points to, and nothing beyond that.
func (l *Log) Keep(pointer any) { l.keepVariable(reflect.ValueOf(pointer)) }

// KeepAll is Keep, and goes on through slices, maps and exported pointers. It does not
// go through interfaces, unexported pointers, or fields with the tag `json:"-"`.
func (l *Log) KeepAll(pointer any) error {
	return l.follow(l.keepVariable(reflect.ValueOf(pointer)), true, 0)
}

// Undo puts back all that was kept.
func (l *Log) Undo() {
	for i := range l.entries {
		switch e := &l.entries[i]; {
		case e.at.Kind() == reflect.Map:
			e.at.Clear()
			for j := range e.keys.Len() {
				e.at.SetMapIndex(e.keys.Index(j), e.kept.Index(j))
			}
		case e.at.Kind() == reflect.Slice:
			reflect.Copy(e.at, e.kept)
		default:
			e.at.Elem().Set(e.kept)
		}
	}
}

// add returns the next entry, with the memory that it had last time.
func (l *Log) add(at reflect.Value) *entry {
	if l.entries == nil {
		l.entries = l.memory[:0]
	}
	if len(l.entries) == cap(l.entries) {
		l.entries = append(l.entries, entry{})
	} else {
		l.entries = l.entries[:len(l.entries)+1]
	}
	e := &l.entries[len(l.entries)-1]
	e.at = at
	return e
}

func (l *Log) keepVariable(pointer reflect.Value) (kept reflect.Value) {
	e, v := l.add(pointer), pointer.Elem()
	fit(&e.kept, v.Type()).Set(v)
	return e.kept
}

// fit makes v a variable of a type, unless it is one.
func fit(v *reflect.Value, t reflect.Type) reflect.Value {
	if !v.IsValid() || v.Type() != t {
		*v = reflect.New(t).Elem()
	}
	return *v
}

// fitSlice makes v a variable that holds a slice of some length.
func fitSlice(v *reflect.Value, element reflect.Type, length int) reflect.Value {
	if !v.IsValid() || v.Kind() != reflect.Slice || v.Type().Elem() != element {
		*v = reflect.New(reflect.SliceOf(element)).Elem()
	}
	v.SetLen(0)
	v.Grow(length)
	v.SetLen(length)
	return *v
}

const deepest = 200

var errCycle = errors.New("it refers to itself")

// follow keeps what a value refers to. The value is one of the log's copies, and so stays as it is.
func (l *Log) follow(v reflect.Value, exported bool, depth int) (err error) {
	if depth > deepest {
		return errCycle
	}
	switch v.Kind() {
	case reflect.Pointer:
		if exported && !v.IsNil() {
			return l.follow(l.keepVariable(v), true, depth+1)
		}
	case reflect.Struct:
		for _, f := range referringFields(v.Type()) {
			field := v.Field(f.index)
			if !field.CanSet() {
				field = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
			}
			if err := l.follow(field, exported && f.exported, depth); err != nil {
				return err
			}
		}
	case reflect.Array:
		return l.followElements(v, exported, depth)
	case reflect.Slice:
		if v.Len() > 0 {
			kept := fitSlice(&l.add(v).kept, v.Type().Elem(), v.Len())
			reflect.Copy(kept, v)
			return l.followElements(kept, exported, depth+1)
		}
	case reflect.Map:
		if !v.IsNil() {
			return l.followElements(l.keepMap(v), exported, depth+1)
		}
	}
	return nil
}

func (l *Log) keepMap(v reflect.Value) (values reflect.Value) {
	e := l.add(v)
	keys, values := fitSlice(&e.keys, v.Type().Key(), v.Len()), fitSlice(&e.kept, v.Type().Elem(), v.Len())
	var entries reflect.MapIter
	entries.Reset(v)
	for i := 0; entries.Next(); i++ {
		keys.Index(i).SetIterKey(&entries)
		values.Index(i).SetIterValue(&entries)
	}
	return values
}

func (l *Log) followElements(list reflect.Value, exported bool, depth int) (err error) {
	if !refers(list.Type().Elem()) {
		return nil
	}
	for i := 0; err == nil && i < list.Len(); i++ {
		err = l.follow(list.Index(i), exported, depth)
	}
	return err
}

// refers reports whether a type has anything to follow.
func refers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return true
	case reflect.Array:
		return refers(t.Elem())
	case reflect.Struct:
		return len(referringFields(t)) > 0
	}
	return false
}

type field struct {
	index    int
	exported bool
}

var fieldsByType sync.Map

func referringFields(t reflect.Type) []field {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for i := range t.NumField() {
		if f := t.Field(i); f.Tag.Get("json") != "-" && refers(f.Type) {
			fields = append(fields, field{i, f.IsExported() || f.Anonymous})
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}
