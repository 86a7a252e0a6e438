//go:build amd64 || arm64

package prefetch

// lines asks for every cache line of a range, and for one at least.
func lines(start, size uintptr)
