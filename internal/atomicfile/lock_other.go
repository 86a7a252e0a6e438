//go:build !unix

package atomicfile

import "os"

// On Windows, a file that is open cannot be removed, so it needs no other lock.
func lock(*os.File) {}

func removeUnlocked(path string) { os.Remove(path) }
