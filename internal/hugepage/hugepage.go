// Package hugepage asks the system to back large arrays with large pages.
// A crowd's keys and palettes span thousands of small ones, and looking those up costs more than the arithmetic.
package hugepage

import "unsafe"

const size = 2 << 20

// Make is the built-in make, for an array that may be large.
func Make[T any](length int) []T {
	array := make([]T, length)
	if bytes := length * int(unsafe.Sizeof(*new(T))); bytes >= size {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&array[0])), bytes))
	}
	return array
}
