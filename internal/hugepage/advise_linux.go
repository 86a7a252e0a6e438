package hugepage

import "golang.org/x/sys/unix"

// advise is only a hint, so its error does not matter. Large allocations start on a page, as it needs.
func advise(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
