package sinew

import (
	"errors"
	"fmt"
	"sync"

	"github.com/sinew/sinew/internal/frame"
)

// Errors to test for with [errors.Is].
var (
	// ErrStale means that a character, rig or clip was removed, or never was of this service.
	ErrStale = errors.New("the handle is stale or empty")
	// ErrFull means that a heap, or the output, has reached its limit.
	ErrFull = frame.ErrFull
	// ErrClosed means that the service is closed.
	ErrClosed = errors.New("the service is closed")
)

var (
	errStaleRig  = fmt.Errorf("the rig: %w", ErrStale)
	errStaleClip = fmt.Errorf("the clip: %w", ErrStale)
)

// faults are the errors that wait for the next Update. Queries may add to them from many goroutines.
type faults struct {
	mu    sync.Mutex
	list  []error
	count int
}

// report keeps an error, if there is one, for the next Update.
func (s *Service) report(call string, err error) {
	if err != nil && s != nil {
		s.faults.add(call, err)
	}
}

func (f *faults) add(call string, err error) {
	const most = 8
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count++
	if f.count <= most {
		f.list = append(f.list, fmt.Errorf("sinew: %s: %w", call, err))
	}
}

func (f *faults) take() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	list := f.list
	if f.count > len(list) {
		list = append(list, fmt.Errorf("sinew: and %d errors more", f.count-len(list)))
	}
	f.list, f.count = nil, 0
	return errors.Join(list...)
}
