package prefetch

import "unsafe"

// lines asks for every cache line of a range, and for one at least.
//
//go:noescape
func lines(start unsafe.Pointer, size uintptr)
