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

// Measure returns how long one character takes to pose, and to skin, at best over a few updates. The CPU's
// times are those of its passes, without the upload for drawing. The GPU's are of whole updates until it has
// the results, without skinning and with. Each is 0 if the service had none of it to do.
func (s *Session) Measure() (pose, skin time.Duration, err error) {
	onGPU := s.Stats().Backend == "gpu"
	best := func(output sinew.Output, part func(sinew.FrameStats) time.Duration) (shortest time.Duration) {
		err = errors.Join(err, s.svc.SetOutput(output))
		for run, began := 0, time.Now(); err == nil && (run < 3 || run < 30 && time.Since(began) < 200*time.Millisecond); run++ {
			err = s.driveTakes(0) // The service would pass over a take that has not changed.
			s.GPU.Wait()
			start := time.Now()
			err = errors.Join(err, s.svc.Update(0))
			s.GPU.Wait()
			took := time.Since(start)
			if !onGPU {
				took = part(s.Stats().Frame)
			}
			if run == 0 || took < shortest {
				shortest = took
			}
		}
		if evaluated := s.Stats().Frame.Evaluated; evaluated > 0 {
			return shortest / time.Duration(evaluated)
		}
		return 0
	}
	pose = best(sinew.Output{SkinInShader: true}, func(f sinew.FrameStats) time.Duration { return f.Pose })
	if !s.crowds.output.SkinInShader {
		if skin = best(sinew.Output{}, func(f sinew.FrameStats) time.Duration { return f.Skin }); onGPU {
			skin = max(skin-pose, 0)
		}
	}
	return pose, skin, err
}
