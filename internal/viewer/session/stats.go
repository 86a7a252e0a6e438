package session

import (
	"errors"
	"time"

	"github.com/sinew/sinew"
)

// Stats returns the service's.
func (s *Session) Stats() sinew.Stats { return s.svc.Stats() }

// UseGPU moves animation to the GPU, or to the CPU.
func (s *Session) UseGPU(on bool) error {
	s.stale = true
	if on {
		return s.svc.SetBackend(s.GPU)
	}
	return s.svc.SetBackend(s.GPU.OnCPU(0))
}

// Measure returns how long one character takes to pose, and to pose and skin. Each is
// the best of a few whole updates, until the GPU has the results.
func (s *Session) Measure() (posed, skinned time.Duration, err error) {
	best := func(output sinew.Output) (shortest time.Duration) {
		err = errors.Join(err, s.svc.SetOutput(output))
		for run, began := 0, time.Now(); err == nil && (run < 3 || run < 30 && time.Since(began) < 200*time.Millisecond); run++ {
			s.GPU.Wait()
			start := time.Now()
			err = s.svc.Update(0)
			s.GPU.Wait()
			if took := time.Since(start); run == 0 || took < shortest {
				shortest = took
			}
		}
		return shortest / time.Duration(max(s.Population(), 1))
	}
	posed = best(sinew.Output{SkinInShader: true})
	return posed, best(sinew.Output{}), err
}
