package mix

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sinew/sinew/internal/frame"
)

const second = frame.TicksPerSecond

// A rig has clips of one second, which are resident unless they are missing.
type rig struct {
	missing map[ClipID]bool
	users   map[ClipID]int
}

func newMixer() (*Mixer, *rig) {
	r := &rig{map[ClipID]bool{}, map[ClipID]int{}}
	return &Mixer{Rig: r, Clock: 1 << 62}, r
}

func (*rig) Duration(ClipID) float64       { return 1 }
func (*rig) ModelSpace(uint8) bool         { return false }
func (*rig) Additive(uint8) bool           { return false }
func (r *rig) Request(clip ClipID) bool    { return !r.missing[clip] }
func (r *rig) Use(clip ClipID, change int) { r.users[clip] += change }

func (r *rig) Binding(clip ClipID) uint32 {
	if r.missing[clip] {
		return 0
	}
	return uint32(clip)
}

func (m *Mixer) play(clip ClipID, fade uint64) {
	m.Play(&Request{Clip: clip, Shown: clip, Weight: 1, Speed: 1, Fade: fade})
}

// weights returns each clip's, as a back end works it out.
func (m *Mixer) weights() map[uint32]float32 {
	plays, _ := m.Encode(nil, func(uint8) (float32, uint32) { return 1, 0 })
	weights := map[uint32]float32{}
	var held float32
	for i := range plays {
		weights[plays[i].Binding] += plays[i].Weigh(m.Clock, &held)
	}
	return weights
}

func TestAnInterruptedFadeGoesOnFromWhereItIs(t *testing.T) {
	m, _ := newMixer()
	m.play(1, 0)
	m.play(2, second)
	m.Clock += second / 2
	m.play(3, second)
	m.Clock += second / 4
	for clip, want := range map[uint32]float32{1: 0.25, 2: 0.375, 3: 0.375} {
		if got := m.weights()[clip]; math.Abs(float64(got-want)) > 1e-6 {
			t.Errorf("clip %d has the weight %v, want %v", clip, got, want)
		}
	}
}

func TestSlowLoadsNeitherJumpNorPileUp(t *testing.T) {
	const step, fade = second / 60, 18 * second / 60
	m, r := newMixer()
	random := rand.New(rand.NewPCG(1, 1))
	m.play(1, 0)
	last := m.weights()
	for clip := ClipID(2); clip < 200; clip++ {
		r.missing[clip] = true
		m.play(clip, fade)
		arrival := random.IntN(15)
		for frame := range 15 {
			r.missing[clip] = frame < arrival
			m.Resume(false)
			m.Clock += step
			m.Retire()
			now, total := m.weights(), float32(0)
			for clip, weight := range now {
				total += weight
				if math.Abs(float64(weight-last[clip])) > 3.0*step/fade {
					t.Fatalf("clip %d jumps from the weight %v to %v", clip, last[clip], weight)
				}
			}
			// A fade of 18 frames starts at most once in 15, so two overlap, beside a stand-in and the current play.
			if math.Abs(float64(total-1)) > 1e-5 || len(m.Plays) > 4 {
				t.Fatalf("%d plays have the weights %v", len(m.Plays), now)
			}
			last = now
		}
	}
	m.Clear()
	for clip, users := range r.users {
		if users != 0 {
			t.Errorf("clip %d is left with %d users", clip, users)
		}
	}
}
