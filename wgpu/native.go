package wgpu

// The binding's MapAsync leaves C with a pointer that the collector frees, and
// its CreateBuffer aborts when memory runs out. These call the library that it links.

/*
#include <stdint.h>
#include <stdlib.h>

extern void wgpuBufferMapAsync(void *buffer, uint32_t mode, size_t offset, size_t size, void (*done)(uint32_t, void *), void *cell);
extern void wgpuDevicePushErrorScope(void *device, uint32_t filter);
extern void wgpuDevicePopErrorScope(void *device, void (*done)(uint32_t, const char *, void *), void *cell);

enum { map_mode_read = 1, filter_out_of_memory = 1 };

static void note_status(uint32_t status, void *cell) { *(int32_t *)cell = status; }
static void note_error(uint32_t type, const char *message, void *cell) { *(int32_t *)cell = type; }

static void map_for_reading(void *buffer, size_t size, int32_t *cell) {
	*cell = -1;
	wgpuBufferMapAsync(buffer, map_mode_read, 0, size, note_status, cell);
}

static void watch_memory(void *device) { wgpuDevicePushErrorScope(device, filter_out_of_memory); }

static int32_t ran_out_of_memory(void *device) {
	int32_t type = 0;
	wgpuDevicePopErrorScope(device, note_error, &type);
	return type;
}
*/
import "C"

import (
	"unsafe"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
)

// field returns one of the C handles that a struct of the binding starts with. A test guards their order.
func field[T any](object *T, index int) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(object), index*int(unsafe.Sizeof(object))))
}

// A mapping is a request to read a buffer. Its status is in C memory, which the library writes when it likes.
type mapping struct{ status *C.int32_t }

// startMapping needs a buffer with MapRead usage that is not mapped already.
func startMapping(buffer *webgpu.Buffer, size uint64) mapping {
	m := mapping{(*C.int32_t)(C.malloc(4))}
	C.map_for_reading(field(buffer, 1), C.size_t(size), m.status)
	return m
}

func (m mapping) done() bool { return *m.status >= 0 }

// finish follows done, and reports whether the buffer is mapped.
func (m *mapping) finish() bool {
	mapped := *m.status == 0
	C.free(unsafe.Pointer(m.status))
	m.status = nil
	return mapped
}

// ranOutOfMemory calls create, and reports whether the device had no memory for it.
func ranOutOfMemory(device *webgpu.Device, create func()) bool {
	C.watch_memory(field(device, 0))
	create()
	return C.ran_out_of_memory(field(device, 0)) != 0
}
