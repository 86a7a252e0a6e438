//go:build !linux && !darwin

package bench_test

import "time"

var started = time.Now()

// threadTime falls back on the wall clock, since Windows counts a thread's time only in steps of 16 ms.
func threadTime() time.Duration { return time.Since(started) }
