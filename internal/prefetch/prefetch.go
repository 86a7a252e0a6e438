// Package prefetch asks the processor to bring memory into its cache, and does
// not wait for it. A loop over data that lies all over memory asks for what it
// will need a few turns later. It is only a hint, and on some processors nothing.
package prefetch

import "unsafe"

// Value asks for what p points to. It may be nil.
func Value[T any](p *T) {
	if p != nil {
		lines(uintptr(unsafe.Pointer(p)), unsafe.Sizeof(*p))
	}
}

// Bytes asks for some bytes from p on.
func Bytes[T any](p *T, size uintptr) { lines(uintptr(unsafe.Pointer(p)), size) }

// Following asks for some bytes that follow as many from p on. Values that were allocated one after
// another mostly lie side by side, so that is the next of them, to which there may be no pointer.
func Following[T any](p *T, size uintptr) { lines(uintptr(unsafe.Pointer(p))+size, size) }

// All asks for every element of s, for a loop that will not go through them in order.
func All[T any](s []T) {
	if len(s) > 0 {
		lines(uintptr(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}

// Slice asks for the elements of s, or for the first few of a long one: from
// there on, the processor sees the pattern by itself.
func Slice[T any](s []T) {
	const most = 512
	if len(s) > 0 {
		lines(uintptr(unsafe.Pointer(&s[0])), min(uintptr(len(s))*unsafe.Sizeof(s[0]), most))
	}
}
