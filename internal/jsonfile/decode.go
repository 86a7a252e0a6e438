package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/internal/textfile"
)

const maxDepth = 256

var errTooDeep = fmt.Errorf("the nesting is over the limit of %d levels", maxDepth)

// A decoder reads a text into Go values in one pass. Unlike encoding/json, it
// lets no unknown key, repeated key or misplaced null pass, and knows where each fault is.
type decoder struct {
	cursor
	depth int
}

// A fault gathers its path on the way out of the values that hold it.
type fault struct {
	err    error
	offset int
	path   []any
}

func (f *fault) within(step any) *fault {
	if !errors.Is(f.err, errTooDeep) {
		f.path = slices.Insert(f.path, 0, step)
	}
	return f
}

func (d *decoder) value(v reflect.Value, l *layout) (f *fault) {
	first := d.peek()
	if d.depth > maxDepth {
		return &fault{err: errTooDeep, offset: d.at}
	}
	for l.kind == reflect.Pointer && first != 'n' {
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		v, l = v.Elem(), l.element()
	}
	d.depth++
	switch {
	case l.ownJSON || l.ownText:
		f = d.other(v, l)
	case first == '{' && l.kind == reflect.Struct:
		f = d.object(v, l.fields)
	case first == '{' && l.kind == reflect.Map:
		f = d.entries(v, l.element())
	case first == '[' && (l.kind == reflect.Slice || l.kind == reflect.Array):
		f = d.list(v, l)
	case first == '"' && l.kind == reflect.String:
		v.SetString(string(d.unquote()))
	default:
		f = d.other(v, l)
	}
	d.depth--
	return f
}

// other reads a number, a truth value or a null, a type that reads itself, or what does not belong here.
func (d *decoder) other(v reflect.Value, l *layout) *fault {
	at, raw := d.at, d.raw()
	if d.broken || !l.ownJSON && !l.ownText && setScalar(v, raw) {
		return nil
	}
	var err error
	if l.ownJSON {
		err = v.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(raw)
	} else {
		err = json.Unmarshal(raw, v.Addr().Interface())
	}
	nullable := l.kind == reflect.Pointer || l.kind == reflect.Slice || l.kind == reflect.Map || l.kind == reflect.Interface
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && !l.ownJSON {
		err = fmt.Errorf("it must be %s, not %s", Describe(mismatch.Type), excerpt(raw))
	} else if raw[0] == 'n' && !nullable && !l.ownJSON {
		err = fmt.Errorf("it must be %s, not null", Describe(v.Type()))
	}
	if err != nil {
		return &fault{err: err, offset: at}
	}
	return nil
}

// setScalar reports whether the text is a number or a truth value that a variable can hold.
func setScalar(v reflect.Value, raw []byte) bool {
	isAny := v.Kind() == reflect.Interface && v.NumMethod() == 0
	switch truth := raw[0] == 't' || raw[0] == 'f'; {
	case v.CanFloat():
		number, err := strconv.ParseFloat(string(raw), v.Type().Bits())
		v.SetFloat(number)
		return err == nil
	case v.CanInt():
		number, err := strconv.ParseInt(string(withoutZeroFraction(raw)), 10, v.Type().Bits())
		v.SetInt(number)
		return err == nil
	case v.CanUint():
		number, err := strconv.ParseUint(string(withoutZeroFraction(raw)), 10, v.Type().Bits())
		v.SetUint(number)
		return err == nil
	case truth && v.Kind() == reflect.Bool:
		v.SetBool(raw[0] == 't')
		return true
	case truth && isAny:
		v.Set(reflect.ValueOf(raw[0] == 't'))
		return true
	case isAny && (raw[0] == '-' || isDigit(raw[0])):
		number, err := strconv.ParseFloat(string(raw), 64)
		v.Set(reflect.ValueOf(number))
		return err == nil
	}
	return false
}

// withoutZeroFraction turns 2.0 into 2, since tools that have one kind of number write whole ones so.
func withoutZeroFraction(number []byte) []byte {
	if whole, ok := bytes.CutSuffix(bytes.TrimRight(number, "0"), []byte(".")); ok {
		return whole
	}
	return number
}

func (d *decoder) list(v reflect.Value, l *layout) *fault {
	at, count, element := d.at, 0, l.element()
	if l.kind == reflect.Slice {
		v.SetZero()
	}
	for d.open(); d.more(']'); count++ {
		if l.kind == reflect.Slice {
			v.Grow(1)
			v.SetLen(count + 1)
		}
		if count >= v.Len() {
			d.raw()
		} else if f := d.value(v.Index(count), element); f != nil {
			return f.within(count)
		}
	}
	if count != v.Len() {
		return &fault{err: fmt.Errorf("it must have %d entries, not %d", v.Len(), count), offset: at}
	}
	if l.kind == reflect.Slice && count == 0 {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
	return nil
}

func (d *decoder) object(v reflect.Value, fields []field) *fault {
	start, next := d.at, 0
	seen := append(make([]bool, 0, 64), make([]bool, len(fields)+1)...) // The last is for the version.
	for d.open(); d.more('}'); {
		at, key := d.offset(), d.key()
		i := findField(fields, key, next)
		if i < 0 && d.depth == 1 && string(key) == versionKey {
			i = len(fields)
		}
		switch {
		case i < 0:
			return &fault{err: names.Missing("key", string(key), d.keys(fields)), offset: at}
		case seen[i]:
			return d.repeated(string(key), start, at)
		}
		seen[i] = true
		if i == len(fields) {
			d.raw()
			continue
		}
		field := &fields[i]
		if field.list != nil && d.peek() == '[' {
			field = field.list
		}
		if f := d.value(v.FieldByIndex(field.index), field.layout()); f != nil {
			return f.within(field.key)
		}
		next = i + 1
	}
	return nil
}

// keys returns those that the object being read may have.
func (d *decoder) keys(fields []field) (keys []string) {
	for _, f := range fields {
		keys = append(keys, f.key)
	}
	if d.depth == 1 {
		keys = append(keys, versionKey)
	}
	slices.Sort(keys)
	return keys
}

// entries reads a map, whose keys are of a string type.
func (d *decoder) entries(v reflect.Value, element *layout) *fault {
	if v.IsNil() || v.Len() > 0 {
		v.Set(reflect.MakeMap(v.Type()))
	}
	start, key, entry := d.at, reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for d.open(); d.more('}'); {
		at := d.offset()
		key.SetString(string(d.key()))
		if v.MapIndex(key).IsValid() {
			return d.repeated(key.String(), start, at)
		}
		entry.SetZero()
		if f := d.value(entry, element); f != nil {
			return f.within(key.String())
		}
		v.SetMapIndex(key, entry)
	}
	return nil
}

// repeated returns the fault of a key, given where its object and its second use start.
func (d *decoder) repeated(key string, object, again int) *fault {
	first, _ := (&cursor{text: d.text, at: object}).enter(key)
	return &fault{err: fmt.Errorf("the key %.100q is already on line %d", key, textfile.Line(d.text, first)), offset: again}
}

func excerpt(value []byte) string {
	switch value[0] {
	case '{':
		return "an object"
	case '[':
		return "a list"
	}
	return fmt.Sprintf("%.40s", value)
}
