package sinew

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
)

// A Backend evaluates a service's characters. Nil is the CPU, and a *wgpu.GPU is
// one. It has no methods to call, and only Sinew's own packages implement it.
type Backend interface{ frame.Backend }

func (s *Service) open(backend Backend) (frame.Evaluator, error) {
	if backend != nil {
		return frame.Open(backend)
	}
	evaluator, err := cpu.New(s.config.Workers)
	if err != nil {
		return nil, err
	}
	return evaluator, nil
}

// SetBackend moves the service to another back end, or with nil to the CPU.
// Characters go on as they were. After an error it is on the old one still.
func (s *Service) SetBackend(backend Backend) error {
	s.applyOrders(s.inbox.take())
	defer s.inbox.reopen()
	if s.evaluator == nil {
		return fmt.Errorf("sinew: SetBackend: %w", ErrClosed)
	}
	// The old one closes first, since the two may be the same device.
	old := s.evaluator
	old.Close()
	err := s.moveTo(backend)
	if err == nil {
		return nil
	}
	if lost := s.moveTo(s.config.Backend); lost != nil {
		s.stop()
		err = errors.Join(err, lost, ErrClosed)
	}
	return fmt.Errorf("sinew: SetBackend: %w", err)
}

func (s *Service) moveTo(backend Backend) error {
	evaluator, err := s.open(backend)
	if err != nil {
		return err
	}
	if err = s.checkRoom(s.tables.Options, evaluator.Limit()); err == nil {
		err = s.tables.SetLimit(evaluator.Limit())
	}
	if err != nil {
		evaluator.Close()
		return err
	}
	s.evaluator, s.config.Backend = evaluator, backend
	s.reseatAll()
	return nil
}
