package wgpu

import (
	"sync"

	"github.com/sinew/sinew/gpu"
)

// An Option adjusts [Open] or [Share].
type Option func(*settings)

type settings struct {
	choice
	gpu.Config
}

// WithAPI makes Open use "vulkan", "metal" or "dx12". The default is $SINEW_API, or else the best there is.
func WithAPI(api string) Option { return func(s *settings) { s.api = api } }

// WithAdapter makes Open use an adapter whose name contains a text, in any letter case. The default is $SINEW_ADAPTER.
func WithAdapter(name string) Option { return func(s *settings) { s.adapter = name } }

// HardwareOnly makes Open pass over software adapters, since the CPU back end is faster than they are.
func HardwareOnly() Option { return func(s *settings) { s.hardware = true } }

// WithLock makes the GPU use the lock that the game already holds around its calls to the device.
func WithLock(lock sync.Locker) Option { return func(s *settings) { s.Lock = lock } }

// WithBufferLimit keeps each buffer within some bytes, at least 64 KiB. Output
// is then in more, smaller pages. The default is the device's limit, up to 1 GiB.
func WithBufferLimit(bytes int) Option { return func(s *settings) { s.BufferLimit = max(bytes, 1) } }

// RecordManually makes Update leave its passes for [GPU.Record].
func RecordManually() Option { return func(s *settings) { s.RecordManually = true } }

func gather(options []Option) settings {
	var s settings
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	if s.Lock == nil {
		s.Lock = new(sync.Mutex)
	}
	return s
}
