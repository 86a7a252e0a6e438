package cpu

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// offsetsOf returns the offsets of a lane that has an inertial play.
func (w *worker) offsetsOf(l int) frame.Offsets {
	if w.offsets != nil {
		return w.offsets
	}
	return w.tables.OffsetsOf(frame.InertialPlay(w.lanes[l].plays))
}

// settle adds the offsets of inertialization. The reach takes them in already; see resolveInertia.
func (w *worker) settle() {
	rig, job := w.rig, &w.settleJob
	for l := range w.settling.all {
		pose, offsets := w.poseOf(l), w.offsetsOf(l)
		job.Start, job.Slope = frame.InertialPlay(w.lanes[l].plays).DecayWeights(w.clock)
		at := 1
		for channel := range job.Channels {
			part, count := &job.Channels[channel], int(offsets[0][channel])
			part.Groups = rig.groupsFor(count)
			if count > 0 {
				part.Pose, part.Offsets = &pose[rig.planes[channel]], &offsets[at][0]
				at += (count + frame.Lanes - 1) / frame.Lanes * frame.Lanes * frame.DecayRows / 4
			}
		}
		job.Next = &offsets[0][0]
		for next := range (w.settling >> (l + 1) << (l + 1)).all {
			job.Next = &w.offsetsOf(next)[0][0]
			break
		}
		w.kernels.Settle(job)
	}
}

// resolveInertia notes a lane whose last play is inertial, and widens the reach to its offsets. It returns the other plays.
func (w *worker) resolveInertia(l int, plays []frame.Play) []frame.Play {
	if frame.InertialPlay(plays) == nil {
		return plays
	}
	offsets := w.offsetsOf(l)
	w.reach.include(reach{w.rig.groupsFor(offsets.Count(skeleton.Translation)), w.rig.groupsFor(offsets.Count(skeleton.Scale))})
	w.settling |= 1 << l
	return plays[:len(plays)-1]
}

// A Motion is a pose, and how fast it changes.
type Motion struct {
	Joints []posemath.Moving
	Morphs []posemath.MovingWeight
}

// Resize gives the motion the size of a rig. Its contents are left from their last use.
func (m *Motion) Resize(rig *frame.Rig) {
	m.Joints, m.Morphs = slices.Grow(m.Joints[:0], int(rig.Joints))[:rig.Joints], slices.Grow(m.Morphs[:0], int(rig.Morphs))[:rig.Morphs]
}

// Set makes the motion a copy of some joints and morphs.
func (m *Motion) Set(joints []posemath.Moving, morphs []posemath.MovingWeight) {
	m.Joints, m.Morphs = append(m.Joints[:0], joints...), append(m.Morphs[:0], morphs...)
}

// Moments are a character's plays, frozen at three moments that follow each other a short step apart.
type Moments struct {
	Plays   [3][]frame.Play
	Step    float32 // In seconds.
	Shape   uint32
	Offsets frame.Offsets // As in an Input.
}

// Measure sets dst to the motion at the first of some moments. Each velocity is the lesser
// of the two steps', so that a STEP key or the end of a loop is not taken for one.
func (h *Host) Measure(dst *Motion, of *frame.Rig, moments *Moments) {
	h.sync()
	rig := h.plans.rigs[of.ID]
	w, _ := h.spare.Get().(*worker)
	w.begin()
	defer h.giveBack(w)
	w.startBlock(rig, 0)
	w.offsets = moments.Offsets
	for _, plays := range moments.Plays {
		w.addLane(plays, moments.Shape, nil, nil)
	}
	w.blendAndShape()

	dst.Resize(of)
	a, b, c, perSecond := w.poseOf(0), w.poseOf(1), w.poseOf(2), 1/moments.Step
	width := rig.width
	vector := func(at offset) (value, rate posemath.Vec3) {
		first, second, third := loadVector(at.in(&a[0]), width), loadVector(at.in(&b[0]), width), loadVector(at.in(&c[0]), width)
		return first, posemath.Smaller(second.Sub(first), third.Sub(second)).Times(perSecond)
	}
	for j := range dst.Joints {
		to, place := &dst.Joints[j], &rig.places[j]
		first, second, third := place.rotationIn(&a[0], width), place.rotationIn(&b[0], width), place.rotationIn(&c[0], width)
		to.Rotation, to.Spin = first, posemath.Smaller(posemath.Spin(first, second), posemath.Spin(second, third)).Times(perSecond)
		to.Translation, to.Scale, to.Velocity, to.Growth = place.restTranslation, place.restScale, posemath.Vec3{}, posemath.Vec3{}
		if int(place.group) < w.reach.moved {
			to.Translation, to.Velocity = vector(place.translation)
		}
		if int(place.group) < w.reach.scaled {
			to.Scale, to.Growth = vector(place.scale)
		}
	}
	a, b, c = rig.weights(a), rig.weights(b), rig.weights(c)
	for m := range dst.Morphs {
		change := b[m] - a[m]
		if later := c[m] - b[m]; mgl32.Abs(later) < mgl32.Abs(change) {
			change = later
		}
		dst.Morphs[m] = posemath.MovingWeight{Weight: a[m], Rate: change * perSecond}
	}
}
