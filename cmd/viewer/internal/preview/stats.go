package preview

import (
	"errors"
	"time"

	"github.com/sinew/sinew"
)

// Stats returns the service's.
func (s *Stage) Stats() sinew.Stats { return s.svc.Stats() }

// UseGPU moves animation to the GPU, or to the CPU.
func (s *Stage) UseGPU(on bool) error {
	s.Stale = true
	if on {
		return s.svc.SetBackend(s.GPU)
	}
	return s.svc.SetBackend(s.GPU.OnCPU(0))
}

// Measure returns how long one character takes to pose, and to skin, at best over a few updates. The CPU's
// times are those of its passes, without the upload for drawing. The GPU's are of whole updates until it has
// the results, without skinning and with. Each is 0 if the service had none of it to do.
func (s *Stage) Measure() (pose, skin time.Duration, err error) {
	onGPU := s.Stats().Backend == "gpu"
	measure := func(output sinew.Output, part func(sinew.FrameStats) time.Duration) time.Duration {
		err = errors.Join(err, s.svc.SetOutput(output))
		took := typical(func() (time.Duration, bool) {
			err = errors.Join(err, s.Takes.update(0)) // The service would pass over a take that has not changed.
			s.GPU.Wait()
			start := time.Now()
			err = errors.Join(err, s.svc.Update(0))
			s.GPU.Wait()
			took, frame := time.Since(start), s.Stats().Frame
			if !onGPU {
				took = part(frame)
			}
			return took, err == nil && frame.Evaluated > 0
		})
		return took / time.Duration(max(s.Stats().Frame.Evaluated, 1))
	}
	pose = measure(sinew.Output{SkinInShader: true}, func(f sinew.FrameStats) time.Duration { return f.Pose })
	if !s.Crowds.output.SkinInShader {
		if skin = measure(sinew.Output{}, func(f sinew.FrameStats) time.Duration { return f.Skin }); onGPU {
			skin = max(skin-pose, 0)
		}
	}
	return pose, skin, err
}

// typical returns the best of a few runs' times, or 0 if one fails. Where the
// clock is too coarse to see some of them, as on Windows, it returns the mean of many.
func typical(run func() (took time.Duration, ok bool)) time.Duration {
	var best, total time.Duration
	for count, began := 1, time.Now(); ; count++ {
		took, ok := run()
		if !ok {
			return 0
		}
		if total += took; count == 1 || took < best {
			best = took
		}
		switch spent := time.Since(began); {
		case count < 3:
		case best > 0 && (count >= 30 || spent > 200*time.Millisecond):
			return best
		case spent > time.Second:
			return total / time.Duration(count)
		}
	}
}
