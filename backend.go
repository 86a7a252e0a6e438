package sinew

import (
	"fmt"

	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
)

// A Backend evaluates a service's characters. Nil is the CPU, and a *wgpu.GPU or a *gpu.GPU
// is one. It has no methods to call, and only Sinew's own packages implement it.
type Backend interface{ frame.Backend }

// SetBackend moves the service to another back end, or with nil to the CPU.
// Characters go on as they were. An error changes nothing.
func (s *Service) SetBackend(backend Backend) error {
	defer s.inbox.reopen()
	s.applyCalls(s.inbox.take())
	if s.evaluator == nil {
		return fmt.Errorf("sinew: SetBackend: %w", ErrClosed)
	}
	if err := s.moveTo(backend); err != nil {
		return fmt.Errorf("sinew: SetBackend: %w", err)
	}
	return nil
}

// moveTo does all that can fail before it lets go of the old back end, if there is one.
func (s *Service) moveTo(backend Backend) error {
	var next frame.Evaluator = cpu.NewOn(s.pool)
	var err error
	if backend != nil {
		next, err = frame.Open(backend)
		if err != nil {
			return err
		}
	}
	err = s.checkRoom(s.tables.Options, next.Limit(), nil, nil)
	if err == nil {
		err = s.tables.CheckLimit(next.Limit())
	}
	if err == nil {
		err = next.Start(s.evaluator)
	}
	if err != nil {
		next.Close()
		return err
	}
	s.tables.SetLimit(next.Limit())
	s.tables.FixedPages = next.FixedPages()
	s.evaluator, s.config.Backend = next, backend
	s.reallocateOutput()
	return nil
}
