package wgpu

import (
	"reflect"
	"testing"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
)

func TestBindingKeepsItsHandlesWhereWeReadThem(t *testing.T) {
	for of, index := range map[reflect.Type]int{
		reflect.TypeFor[webgpu.Device](): 0, reflect.TypeFor[webgpu.Buffer](): 1, reflect.TypeFor[webgpu.Queue](): 1,
	} {
		if f := of.Field(index); f.Name != "ref" || f.Type.Kind() != reflect.Pointer || f.Offset != uintptr(index)*f.Type.Size() {
			t.Errorf("field %d of %v is %+v", index, of, f)
		}
	}
}
