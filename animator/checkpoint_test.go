package animator

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// graphs are the types that an animator only refers to.
var graphs = []reflect.Type{reflect.TypeFor[Graph](), reflect.TypeFor[layer](), reflect.TypeFor[state](), reflect.TypeFor[stateClip](), reflect.TypeFor[transition]()}

// eachOwned visits every slice, map and pointer within two values of one type, and then what those hold.
func eachOwned(a, b reflect.Value, path string, visit func(a, b reflect.Value, path string)) {
	t := a.Type()
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			open := func(v reflect.Value) reflect.Value {
				return reflect.NewAt(t.Field(i).Type, v.Field(i).Addr().UnsafePointer()).Elem()
			}
			eachOwned(open(a), open(b), path+"."+t.Field(i).Name, visit)
		}
	case reflect.Map:
		visit(a, b, path)
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice {
			visit(a, b, path)
		}
		for i := range min(a.Len(), b.Len()) {
			eachOwned(a.Index(i), b.Index(i), path+"[]", visit)
		}
	case reflect.Pointer:
		if t.Elem().PkgPath() == graphs[0].PkgPath() && !slices.Contains(graphs, t.Elem()) && strings.Count(path, ".base") < 2 { // A base has none of its own.
			if visit(a, b, path); !a.IsNil() && !b.IsNil() {
				eachOwned(a.Elem(), b.Elem(), path, visit)
			}
		}
	}
}

func checkCopy[T any](t *testing.T, copyFrom func(to, from *T)) {
	var original, copied T
	from, to := reflect.ValueOf(&original).Elem(), reflect.ValueOf(&copied).Elem()
	eachOwned(from, from, "", func(v, _ reflect.Value, _ string) {
		switch v.Kind() {
		case reflect.Map:
			v.Set(reflect.MakeMap(v.Type()))
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		default:
			v.Set(reflect.New(v.Type().Elem()))
		}
	})
	copyFrom(&copied, &original)
	eachOwned(from, to, from.Type().Name(), func(a, b reflect.Value, path string) {
		if b.IsNil() || a.Pointer() == b.Pointer() {
			t.Errorf("copyFrom leaves out %s, or shares it. If that is part of a graph, add its type to graphs", path)
		}
	})
}

func TestCheckpointsHaveMemoryOfTheirOwnForEveryField(t *testing.T) {
	checkCopy(t, (*Animator).copyFrom)
	checkCopy(t, (*memory).copyFrom)
}
