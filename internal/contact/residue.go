package contact

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
)

// A Miss is the worst of one kind of fault.
type Miss struct {
	Distance float32
	Time     float32
}

func (m *Miss) offer(distance, time float32) {
	if distance > m.Distance {
		*m = Miss{distance, time}
	}
}

// Measure returns how far a body's planted foot slides beyond what the source's does, and how deep the body goes into the floor.
func (t *Touches) Measure(body *anatomy.Body, postures []anatomy.Posture) (slide, depth Miss) {
	const planted = 0.9
	k := t.keeper(body, postures)
	var slid [2]mgl32.Vec3
	for i, p := range postures {
		for part := range anatomy.PartCount {
			depth.offer(k.depth(p, part, i), t.times[i])
		}
		for _, l := range legs {
			if i+1 == len(postures) || min(t.Planted[l][i], t.Planted[l][i+1]) < planted {
				slid[l] = mgl32.Vec3{}
				continue
			}
			slid[l] = slid[l].Add(k.slip(l, i))
			slide.offer(slid[l].Len(), t.times[i+1])
		}
	}
	return slide, depth
}
