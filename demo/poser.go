package demo

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

const keysPerSecond = 60

// A poser sets one frame: the trunk first, then the limbs. Angles are in
// degrees, and what is said of a limb is said of the left one.
type poser struct {
	*skeleton.Pose
	rig *rig
}

// keyTimes returns the time of each key of a clip.
func keyTimes(duration float64) []float32 {
	times := make([]float32, int(math.Round(duration*keysPerSecond))+1)
	for key := range times {
		times[key] = float32(key) / keysPerSecond
	}
	return times
}

// record makes a loop on the ground from a function of time. Its last key is its first, to the bit.
func (r *rig) record(name string, duration float64, act func(p poser, time float32)) *skeleton.Clip {
	times := keyTimes(duration)
	tracks := r.key(times, func(p poser, key int) { act(p, times[key%(len(times)-1)]) })
	r.keepAboveGround(tracks)
	return r.clipOf(name, duration, tracks)
}

// key returns tracks for the hips' translation and every rotation below the root.
func (r *rig) key(times []float32, pose func(p poser, key int)) []skeleton.Track {
	tracks := make([]skeleton.Track, jointCount)
	for j := range tracks {
		tracks[j] = skeleton.Track{Target: j, Channel: skeleton.Rotation, Times: times, Values: make([]float32, 0, 4*len(times))}
	}
	tracks[root].Target, tracks[root].Channel = hips, skeleton.Translation
	p := poser{skeleton.NewPose(&skeleton.Model{Skeleton: r.skeleton}, 0), r}
	for key := range times {
		pose(p, key)
		tracks[root].Values = append(tracks[root].Values, p.Locals[hips].Translation[:]...)
		for j := hips; j < jointCount; j++ {
			q := p.Locals[j].Rotation
			tracks[j].Values = append(tracks[j].Values, q.V[0], q.V[1], q.V[2], q.W)
		}
	}
	return tracks
}

// clipOf returns a clip in which each track that never changes has one key.
func (r *rig) clipOf(name string, duration float64, tracks []skeleton.Track) *skeleton.Clip {
	for t := range tracks {
		times := tracks[t].Times
		if first := tracks[t].Values[:tracks[t].Channel.Width()]; slices.Equal(tracks[t].Values, slices.Repeat(first, len(times))) {
			tracks[t].Times, tracks[t].Values = times[:1], first
		}
	}
	return &skeleton.Clip{Name: name, Skeleton: r.skeleton, Duration: duration, Tracks: tracks}
}

// keepAboveGround raises the hips, by a few millimetres at most, around the
// moments when a knee turns so fast that its foot arcs into the ground between
// two keys. The tracks are those of key.
func (r *rig) keepAboveGround(tracks []skeleton.Track) {
	const unseen = 0.0005
	shift := &tracks[root]
	spans := len(shift.Times) - 1
	lifts := make([]float32, spans)
	for key := range spans {
		between := float64(shift.Times[key]+shift.Times[key+1]) / 2
		for _, s := range sides {
			heel, ball := vec{0, -ankleHeight, -heelBack}, r.skeleton.Joints[toes].Rest.Translation
			for j := s.joint(foot); j != root; j = r.skeleton.Joints[j].Parent {
				q, offset := tracks[j].Sample(between), r.skeleton.Joints[j].Rest.Translation
				rotation := quat{V: q.Vec3(), W: q[3]}
				heel, ball = rotation.Rotate(heel).Add(offset), rotation.Rotate(ball).Add(offset)
			}
			dip := hipsHeight - shift.Sample(between)[1] - min(heel[1], ball[1]-ballHeight) - unseen
			lifts[key], lifts[(key+1)%spans] = max(lifts[key], dip), max(lifts[(key+1)%spans], dip)
		}
	}
	for key := range shift.Times {
		shift.Values[3*key+1] += lifts[key%spans]
	}
}

// trunk moves the hips from their place at rest, and turns the hips, the
// shoulders and the head, each in model space. The joints between share the difference.
func (p poser) trunk(shift vec, pelvis, shoulders, gaze quat) {
	p.Locals[hips].Translation, p.Locals[hips].Rotation = shift.Add(vec{0, hipsHeight, 0}), pelvis
	share := func(from, to quat, joints ...int) {
		each := skeleton.Slerp(mgl32.QuatIdent(), from.Conjugate().Mul(to), 1/float32(len(joints)))
		for _, joint := range joints {
			p.Locals[joint].Rotation = each
		}
	}
	share(pelvis, shoulders, spine, chest, upperChest)
	share(shoulders, gaze, neck, head)
}

// turnLegs turns a finished pose about the root, and the spine and the neck back again.
func (p poser) turnLegs(degrees float32) {
	pelvis := &p.Locals[hips]
	pelvis.Translation, pelvis.Rotation = yaw(degrees).Rotate(pelvis.Translation), yaw(degrees).Mul(pelvis.Rotation)
	for joint := spine; joint <= head; joint++ {
		p.Locals[joint].Rotation = p.Locals[joint].Rotation.Mul(yaw(-degrees / (head - hips)))
	}
}

// An armPose is measured from an arm that hangs straight, with its palm to the thigh.
type armPose struct {
	shrug, reach       float32 // The collarbone, up and forward.
	swing, raise, turn float32 // The upper arm: forward, sideways, and outward about itself.
	elbow, twist       float32 // The forearm: bent, and turned palm-forward.
	flex, tilt         float32 // The wrist: towards the palm, and towards the thumb.
	curl               float32 // From a flat hand at 0 to a fist at 1.
}

func (p poser) arm(s side, a armPose) {
	set := func(joint int, q quat) { p.Locals[s.joint(joint)].Rotation = s.turn(q) }
	set(shoulder, euler(0, -a.reach, a.shrug))
	aim := euler(-a.swing, 0, -a.shrug).Mul(roll(a.raise))
	set(upperArm, aim.Mul(yaw(a.turn)))
	// The skin at the shoulder takes only half of the arm's twist from its rest pose.
	fromRest := p.rig.skeleton.Joints[upperArm].Rest.Rotation.Conjugate().Mul(aim).Mul(yaw(a.turn))
	set(upperArmTwist, yaw(-mgl32.RadToDeg(float32(math.Atan2(float64(fromRest.V[1]), float64(fromRest.W))))))
	set(forearm, pitch(-a.elbow))
	set(forearmTwist, yaw(0.6*a.twist))
	set(hand, yaw(a.twist).Mul(roll(-a.flex)).Mul(pitch(-a.tilt)))

	set(thumb, pitch(10*sqrt(a.curl)).Mul(digits[0].aim).Mul(roll(-12*a.curl)))
	set(thumb+1, roll(-32*a.curl))
	set(thumb+2, roll(-45*a.curl))
	for d := 1; d < len(digits); d++ {
		curl := a.curl * (1 + 0.22*float32(d-2)*(1-a.curl)) // A loose hand curls more towards the little finger.
		set(thumb+3*d, roll(-72*curl).Mul(skeleton.Slerp(digits[d].aim, mgl32.QuatIdent(), sqrt(a.curl))))
		set(thumb+3*d+1, roll(-92*curl))
		set(thumb+3*d+2, roll(-58*curl))
	}
}

// reach moves a posed arm by IK, so that its wrist is at a place in the root's space and its elbow points some way.
func (p poser) reach(s side, wrist, elbow vec) {
	p.Compose()
	at := func(joint int) skeleton.IKJoint {
		return skeleton.IKJoint{Matrix: p.Matrices[s.joint(joint)], Local: p.Locals[s.joint(joint)]}
	}
	ik := skeleton.TwoBoneIK{Target: s.point(wrist), Pole: s.point(elbow), Weight: 1}
	upper, lower := ik.Solve(at(upperArm), at(forearm), at(hand).Matrix.Col(3).Vec3())
	p.Locals[s.joint(upperArm)].Rotation, p.Locals[s.joint(forearm)].Rotation = upper, lower
	fromRest := p.rig.skeleton.Joints[s.joint(upperArm)].Rest.Rotation.Conjugate().Mul(upper)
	p.Locals[s.joint(upperArmTwist)].Rotation = yaw(-mgl32.RadToDeg(float32(math.Atan(float64(fromRest.V[1] / fromRest.W)))))
}

// A footPose is in the root's space.
type footPose struct {
	ankle vec
	splay float32 // Toes outward.
	tip   float32 // Toes down.
	bend  float32 // The toes' own joint, up.
}

// planted returns a foot that has rolled onto its heel or its ball, without
// slipping, from lying flat with its ankle over a point of the ground.
func planted(ground vec, splay, tip float32) footPose {
	pivot := vec{0, 0, -heelBack}
	if tip > 0 {
		pivot = vec{0, ballHeight, ballAhead}
	}
	ankle := pivot.Add(pitch(tip).Rotate(vec{0, ankleHeight, 0}.Sub(pivot)))
	return footPose{ground.Add(yaw(splay).Rotate(ankle)), splay, tip, max(tip, 0)}
}

// leg puts a foot in its place by IK, with the knee over the toes.
func (p poser) leg(s side, f footPose) {
	joints, parent := p.rig.skeleton.Joints, p.Locals[hips].Matrix()
	var chain [3]skeleton.IKJoint
	for i := range chain {
		rest := joints[s.joint(thigh+i)].Rest
		parent = parent.Mul4(rest.Matrix())
		chain[i] = skeleton.IKJoint{Matrix: parent, Local: rest}
	}
	// The pole is square to the leg, so that it holds for a heel kicked high.
	line := s.point(f.ankle).Sub(chain[0].Matrix.Col(3).Vec3())
	ik := skeleton.TwoBoneIK{Target: s.point(f.ankle), Pole: line.Cross(s.turn(yaw(0.7 * f.splay)).Rotate(vec{1, 0, 0})), Weight: 1}
	upper, lower := ik.Solve(chain[0], chain[1], parent.Col(3).Vec3())
	p.Locals[s.joint(thigh)].Rotation, p.Locals[s.joint(shin)].Rotation = upper, lower
	p.Locals[s.joint(foot)].Rotation = p.Locals[hips].Rotation.Mul(upper).Mul(lower).Conjugate().Mul(s.turn(euler(f.tip, f.splay, 0)))
	p.Locals[s.joint(toes)].Rotation = pitch(-f.bend)
}
