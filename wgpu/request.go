package wgpu

// The binding's MapAsync and OnSubmittedWorkDone leave C with a pointer that the collector
// frees, and its CreateBuffer aborts when memory runs out. These call the library that it links.

/*
#include <stdint.h>
#include <stdlib.h>

extern void wgpuBufferMapAsync(void *buffer, uint32_t mode, size_t offset, size_t size, void (*done)(uint32_t, void *), void *cell);
extern void wgpuQueueOnSubmittedWorkDone(void *queue, void (*done)(uint32_t, void *), void *cell);
extern void wgpuDevicePushErrorScope(void *device, uint32_t filter);
extern void wgpuDevicePopErrorScope(void *device, void (*done)(uint32_t, const char *, void *), void *cell);

enum { map_mode_read = 1, filter_out_of_memory = 1 };

static void note_status(uint32_t status, void *cell) { *(int32_t *)cell = status; }
static void note_error(uint32_t type, const char *message, void *cell) { *(int32_t *)cell = type; }

static void map_for_reading(void *buffer, size_t size, int32_t *cell) {
	*cell = -1;
	wgpuBufferMapAsync(buffer, map_mode_read, 0, size, note_status, cell);
}

static void watch_queue(void *queue, int32_t *cell) {
	*cell = -1;
	wgpuQueueOnSubmittedWorkDone(queue, note_status, cell);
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
	"runtime"
	"time"
	"unsafe"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
)

// field returns one of the C handles that a struct of the binding starts with. A test guards their order.
func field[T any](object *T, index int) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(object), index*int(unsafe.Sizeof(object))))
}

// A request is something that the device will finish. Its status is in C memory, which the library writes when polled.
type request struct{ status *C.int32_t }

// requestMapping needs a buffer with MapRead usage that is not mapped already.
func requestMapping(buffer *webgpu.Buffer, size uint64) request {
	r := request{(*C.int32_t)(C.malloc(4))}
	C.map_for_reading(field(buffer, 1), C.size_t(size), r.status)
	return r
}

// requestSubmitted is done when all that has been submitted so far is.
func requestSubmitted(queue *webgpu.Queue) request {
	r := request{(*C.int32_t)(C.malloc(4))}
	C.watch_queue(field(queue, 1), r.status)
	return r
}

// done is true of the zero request.
func (r request) done() bool { return r.status == nil || *r.status >= 0 }

// finish waits for the request, and reports whether it succeeded.
//
// It never makes a blocking poll. That gives up after five seconds and then
// frees what the device is still using, which crashes the driver.
func (r *request) finish(device *webgpu.Device) (ok bool) {
	const spin, nap = 2 * time.Millisecond, 200 * time.Microsecond
	for start := time.Now(); !r.done(); runtime.Gosched() {
		if device.Poll(false, nil); !r.done() && time.Since(start) > spin {
			time.Sleep(nap)
		}
	}
	ok = r.status != nil && *r.status == 0
	C.free(unsafe.Pointer(r.status))
	r.status = nil
	return ok
}

// ranOutOfMemory calls create, and reports whether the device had no memory for it.
func ranOutOfMemory(device *webgpu.Device, create func()) bool {
	C.watch_memory(field(device, 0))
	create()
	return C.ran_out_of_memory(field(device, 0)) != 0
}
