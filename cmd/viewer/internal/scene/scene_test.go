package scene

import (
	"reflect"
	"testing"
)

// A field that a clone shared would change unnoticed, and the picture would not follow it.
func TestACloneSharesNothing(t *testing.T) {
	var s Scene
	fields := reflect.VisibleFields(reflect.TypeOf(s))
	for _, field := range fields {
		switch value := reflect.ValueOf(&s).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		case reflect.Map:
			value.Set(reflect.MakeMap(field.Type))
		case reflect.Pointer:
			value.Set(reflect.New(field.Type.Elem()))
		}
	}
	clone := s.Clone()
	if !clone.Equal(&s) {
		t.Errorf("got %+v, want %+v", clone, s)
	}
	for _, field := range fields {
		a, b := reflect.ValueOf(s).FieldByIndex(field.Index), reflect.ValueOf(clone).FieldByIndex(field.Index)
		if kind := a.Kind(); (kind == reflect.Slice || kind == reflect.Map || kind == reflect.Pointer) && a.Pointer() == b.Pointer() {
			t.Errorf("%s is shared", field.Name)
		}
	}
}
