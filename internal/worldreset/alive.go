package worldreset

import (
	"reflect"
	"unsafe"

	ark "github.com/mlange-42/ark/ecs"
)

// Alive is World.Alive for an entity that may be from before a reset. Ark takes
// one whose ID it has not handed out again to be alive, and then panics on any use of it.
func Alive(world *ark.World, entity ark.Entity) bool {
	if indexOffset >= 0 && int(entity.ID()) >= len(*(*[]struct{})(unsafe.Add(unsafe.Pointer(world), indexOffset))) {
		return false
	}
	return world.Alive(entity)
}

// indexOffset is where a World has its slice with an element for each ID in use,
// or -1 in a version of ark that has none. No call gives that length cheaply, and
// recovering from the panic instead slows icons and areas by a tenth.
var indexOffset = func() int {
	storage, found := reflect.TypeFor[ark.World]().FieldByName("storage")
	if !found || storage.Type.Kind() != reflect.Struct {
		return -1
	}
	index, found := storage.Type.FieldByName("entities")
	if !found || index.Type.Kind() != reflect.Slice {
		return -1
	}
	return int(storage.Offset + index.Offset)
}()
