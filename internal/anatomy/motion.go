package anatomy

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A motion is frames from all of a model's clips, which tell what its rest pose does not.
type motion struct {
	rest   figure
	frames []frame
}

type frame struct {
	figure
	clip   int
	weight float32 // How like standing it is, up to 1.
}

func sampleMotion(rest figure, clips []*skeleton.Clip) *motion {
	const rate, mostInAll, leastInClip = 30, 240, 16
	m := &motion{rest: rest}
	add := func(clip int, pose *skeleton.Pose) {
		f := figure{pose, rest.rig}
		straight := (f.bone(humanoid.Left, humanoid.UpperLeg, humanoid.Foot).Len() + f.bone(humanoid.Right, humanoid.UpperLeg, humanoid.Foot).Len()) / 2 / f.legLength()
		if weight := math.Pow(float64(max(0.05, f.upright()*straight)), 16); weight <= 1.1 {
			m.frames = append(m.frames, frame{f, clip, max(float32(weight), 1e-12)})
		}
	}
	for c, clip := range clips {
		if !slices.ContainsFunc(clip.Tracks, func(t skeleton.Track) bool { return t.Channel == skeleton.Rotation }) {
			continue
		}
		steps := int(mgl32.Clamp(float32(clip.Duration*rate), 1, float32(max(mostInAll/len(clips), leastInClip))))
		for i := range steps + 1 {
			pose := rest.Clone(0)
			pose.Sample(clip, clip.Duration*float64(i)/float64(steps))
			add(c, pose)
		}
	}
	if len(m.frames) == 0 {
		m.frames = []frame{{rest, 0, 1}}
	}
	return m
}

// upend returns a frame turned to stand along the axis that the motion does. That is +Y, unless the body keeps to
// another and is not just lying down or swimming: it rests along that one, has its feet at 0 on it, or travels along Y.
func (m *motion) upend(rests mgl32.Quat) mgl32.Quat {
	var sum mgl32.Vec3
	for _, f := range m.frames {
		sum = sum.Add(space.Unit(f.middle(humanoid.UpperArm).Sub(f.middle(humanoid.Foot))))
	}
	up, other, leg := space.Up, space.NearestAxis(sum), m.rest.legLength()
	feet := make([]float32, len(m.frames))
	lies := true
	var pelvis Box
	for i, f := range m.frames {
		feet[i] = min(f.at(humanoid.Left.Of(humanoid.Foot)).Dot(other), f.at(humanoid.Right.Of(humanoid.Foot)).Dot(other))
		pelvis.Add(f.middle(humanoid.UpperLeg))
		hips := f.middle(humanoid.UpperLeg)[1] / leg
		lies = lies && hips > 0.03 && hips < 0.3
	}
	restsAlong := rests.Rotate(space.Up).Dot(other) > 0.5
	roams := pelvis.High.Sub(pelvis.Low)
	walksAlongY := roams[1] > leg && mgl32.Abs(roams.Dot(other)) < leg/2
	if space.Unit(sum).Dot(other) > 0.85 && (restsAlong || walksAlongY || !lies && mgl32.Abs(LowLevel(feet, leg)) < leg/4) {
		up = other
	}
	return space.Swing(space.NearestAxis(rests.Rotate(space.Up)), up).Mul(rests)
}

// postures returns each frame as a posture of a body.
func (m *motion) postures(b *Body) []Posture {
	all, reader := make([]Posture, len(m.frames)), b.Reader()
	for i, f := range m.frames {
		all[i] = reader.Read(f.Pose, 0)
	}
	return all
}

// correct returns a body like one on a sound rest pose, but standing as the motion does, with its feet and hinges.
func (m *motion) correct(b *Body) *Body {
	const plainlyOther = 40 * space.Degree
	frame, postures := m.upend(b.frame), m.postures(b)
	b.straighten([4]mgl32.Vec3{})
	hinges := b.hingesIn(postures)
	for l, limb := range b.Limbs {
		if space.Between(hinges[l], limb.Hinge) < plainlyOther {
			hinges[l] = mgl32.Vec3{}
		}
	}
	b.straighten(hinges)
	p := b.TPosture()
	for l, limb := range b.Limbs[:LeftArm] {
		// The foot is splayed with its leg.
		b.Rotate(p, limb.End, p[limb.Lower].Turn.Mul(p[limb.End].Turn.Conjugate()))
		flat := slices.Clone(p)
		if m.flatten(b, flat, postures, humanoid.Side(l), frame) && space.Angle(flat[limb.End].Turn, p[limb.End].Turn) < 35*space.Degree {
			p = flat
		}
	}
	return b.stood(p, frame)
}

// guessBody finds a neutral pose in the motion alone. It starts from the mean of the frames that stand. Nearly every
// rig has joint axes that are square to the body, so where some are near that they settle it, the same for every take.
func (m *motion) guessBody() (*Body, error) {
	best := slices.MaxFunc(m.frames, func(a, b frame) int { return cmp.Compare(a.weight, b.weight) })
	if best.Pose == m.rest.Pose && !(best.upright() > leastUpright) {
		return nil, ErrNotUpright
	}
	start := best.Clone(0)
	for _, j := range start.Model().Skeleton.Chain(nil, start.Model().Skeleton.Joints[m.rest.rig[humanoid.Hips]].Parent) {
		start.Locals[j] = m.rest.Locals[j]
	}
	start.Compose()
	b := onPose(best.Pose, *m.rest.rig, mgl32.QuatIdent())
	frame, postures := m.upend(mgl32.QuatIdent()), m.postures(b)

	p := m.mean(b, postures)
	squared := b.squareTrunk(p)
	for l, hinge := range b.hingesIn(postures) {
		b.squareLimb(p, l, hinge)
	}
	flat := true
	for _, side := range humanoid.Sides {
		flat = m.flatten(b, p, postures, side, frame) && flat
		foot := b.Limbs[side].End
		if toeward := space.Level(p[foot].Turn.Rotate(best.toeward(side))); toeward.Len() > 0.3 {
			b.Rotate(p, foot, space.Swing(toeward, space.Front))
		}
	}
	var standing float32
	for _, f := range m.frames {
		standing += f.weight
	}
	switch {
	case best.upright() < 0.85 || !flat:
		b.doubt("never stands on both feet, and its rest pose is not neutral, so its posture is a guess")
	case !squared && standing < 8:
		b.doubt("hardly stands straight, and its rest pose is not neutral, so its posture is a guess")
	}
	// What is above the hips goes back to rest, wherever the frame had it.
	b.Neutral.Locals = start.Locals
	if root := b.Bone(humanoid.Root); root >= 0 {
		p[root] = Placement{b.place(start, b.Bones[root].Joint), b.axesOf(start, b.Bones[root].Joint).Mul(b.Bones[root].axes.Conjugate())}
	}
	b = b.stood(p, frame)
	b.Evidence = FromMotion
	return b, nil
}

// mean returns the posture in which each bone has its mean turn against its parent, with the trunk upright and facing forwards.
func (m *motion) mean(b *Body, postures []Posture) Posture {
	p := b.Standing()
	for i, bone := range b.Bones {
		if bone.Parent < 0 {
			continue
		}
		var sum mgl32.Quat
		for f, posture := range postures {
			turn := posture[bone.Parent].Turn.Conjugate().Mul(posture[i].Turn)
			sum = sum.Add(turn.Scale(float32(math.Copysign(float64(m.frames[f].weight), float64(turn.W)))))
		}
		p[i].Turn = p[bone.Parent].Turn.Mul(sum.Scale(1 / max(mgl32.Abs(sum.W), mgl32.MinNormal)).Normalize())
	}
	b.Arrange(p)
	b.Rotate(p, b.Bone(humanoid.Hips), space.Basis(b.across(p), b.Shoulders(p).Sub(b.Pelvis(p))).Conjugate())
	return p
}

// hingesIn returns the axis that each limb bends about, as it lies in the neutral pose, or zero if it never bends.
func (b *Body) hingesIn(postures []Posture) (hinges [4]mgl32.Vec3) {
	const bent = 0.25 // The sine of the least bend.
	for l, limb := range b.Limbs {
		for _, p := range postures {
			lower := p[limb.Upper].Turn.Conjugate().Mul(p[limb.Lower].Turn).Rotate(b.Bones[limb.Lower].Direction)
			if axis := space.Unit(b.Bones[limb.Upper].Direction).Cross(space.Unit(lower)); axis.Len() > bent {
				hinges[l] = hinges[l].Add(axis)
			}
		}
		hinges[l] = space.Unit(hinges[l])
	}
	return hinges
}

// square returns the turn that lays a bone's own axes along the body's, if they are within some degrees of that: its left, and its up.
func (b *Body) square(p Posture, bone int, mostLeft, mostUp float32) (mgl32.Quat, bool) {
	toJoint := p[bone].Turn.Mul(b.Bones[bone].axes).Conjugate()
	left, up := toJoint.Rotate(space.Left), toJoint.Rotate(space.Up)
	ownLeft, ownUp := space.NearestAxis(left), space.NearestAxis(up)
	near := space.Between(left, ownLeft) < mostLeft*space.Degree && space.Between(up, ownUp) < mostUp*space.Degree
	return space.Basis(ownLeft, ownUp).Conjugate().Mul(toJoint), near
}

// squareTrunk squares the trunk's joints if all of them are nearly so, and reports whether they were.
func (b *Body) squareTrunk(p Posture) bool {
	squared, trunk := slices.Clone(p), b.Trunk()
	for i, bone := range trunk {
		mostLeft := float32(15)
		if i > len(b.Spine) {
			mostLeft = 35 // A head may look aside for a whole take.
		}
		turn, near := b.square(p, bone, mostLeft, 35)
		if !near && i <= len(b.Spine) {
			return false
		}
		if near {
			b.Rotate(squared, bone, turn, trunk[min(i+1, len(trunk)):]...)
		}
	}
	if space.Between(b.Shoulders(squared).Sub(b.Pelvis(squared)), space.Up) > 12*space.Degree {
		return false
	}
	copy(p, squared)
	for _, side := range humanoid.Sides {
		if collar := b.Bone(side.Of(humanoid.Shoulder)); collar >= 0 {
			if turn, near := b.square(p, collar, 12, 12); near {
				b.Rotate(p, collar, turn)
			}
		}
	}
	return true
}

// squareLimb stretches a limb out as in the T pose, twisted as its hinge says, or else its joints' axes.
func (b *Body) squareLimb(p Posture, l int, hinge mgl32.Vec3) {
	const nearAxis = 25 * space.Degree
	limb, along := b.Limbs[l], limbsInT[l]
	twist := func(bone int, from mgl32.Vec3) float32 {
		return space.About(along, p[bone].Turn.Rotate(from), hingesInT[l])
	}
	for _, bone := range []int{limb.Upper, limb.Lower, limb.End} {
		if bone < 0 {
			continue
		}
		if b.Bones[bone].Direction == (mgl32.Vec3{}) {
			if turn, near := b.square(p, bone, 35, 35); near && l >= LeftArm {
				b.Rotate(p, bone, turn)
			}
			continue
		}
		b.Rotate(p, bone, space.Swing(p[bone].Turn.Rotate(b.Bones[bone].Direction), along))
		if bone == limb.Upper && hinge != (mgl32.Vec3{}) {
			b.Rotate(p, bone, mgl32.QuatRotate(twist(bone, hinge), along))
		}
		axes := b.Bones[bone].axes
		ownAxis := axes.Rotate(space.NearestAxis(p[bone].Turn.Mul(axes).Conjugate().Rotate(hingesInT[l])))
		if angle := twist(bone, ownAxis); mgl32.Abs(angle) < nearAxis {
			b.Rotate(p, bone, mgl32.QuatRotate(angle, along))
		}
	}
}

// flatten tips a foot and its toes to lie as they do when planted, and reports whether they ever are.
func (m *motion) flatten(b *Body, p Posture, postures []Posture, side humanoid.Side, frame mgl32.Quat) bool {
	planted := m.planted(side, frame.Rotate(space.Up))
	if len(planted) == 0 {
		return false
	}
	up := b.frame.Conjugate().Mul(frame).Rotate(space.Up)
	for _, bone := range []int{b.Limbs[side].End, b.Bone(side.Of(humanoid.Toes))} {
		if bone < 0 {
			continue
		}
		var ups [3][]float32
		for _, f := range planted {
			for a, x := range postures[f][bone].Turn.Conjugate().Rotate(up) {
				ups[a] = append(ups[a], x)
			}
		}
		b.Rotate(p, bone, space.Swing(p[bone].Turn.Rotate(mgl32.Vec3{median(ups[0]), median(ups[1]), median(ups[2])}), space.Up))
	}
	return true
}

// planted returns the frames in which the body is over a foot, and its ankle and toe are both as low as its clip has them.
func (m *motion) planted(side humanoid.Side, up mgl32.Vec3) (planted []int) {
	const near, neverLands = 0.015, 0.1 // Of the leg's length.
	leg, ankle := m.rest.legLength(), m.rest.rig[side.Of(humanoid.Foot)]
	toe := m.rest.toe(side)
	if toe < 0 {
		toe = ankle
	}
	for end := 0; end < len(m.frames); {
		var over []int
		for clip := m.frames[end].clip; end < len(m.frames) && m.frames[end].clip == clip; end++ {
			if space.Unit(m.frames[end].bone(side, humanoid.Foot, humanoid.LowerLeg)).Dot(up) > 0.7 {
				over = append(over, end)
			}
		}
		if len(over) == 0 {
			continue
		}
		heights := func(joint int) (all []float32, low float32) {
			for _, f := range over {
				all = append(all, space.Position(m.frames[f].Matrices[joint]).Dot(up))
			}
			return all, slices.Sorted(slices.Values(all))[len(all)/10]
		}
		ankles, lowAnkle := heights(ankle)
		toes, lowToe := heights(toe)
		_, lowOther := heights(m.rest.rig[(1 - side).Of(humanoid.Foot)])
		for i, f := range over {
			if ankles[i] < lowAnkle+near*leg && toes[i] < lowToe+2*near*leg && lowAnkle < lowOther+neverLands*leg {
				planted = append(planted, f)
			}
		}
	}
	return planted
}

func median(values []float32) float32 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// Hinges returns the axis that a model's clips bend each limb about, in the space of its upper joint, or zero if they never do.
func Hinges(model *skeleton.Model, rig humanoid.Rig) []mgl32.Vec3 {
	m := sampleMotion(figure{space.RestPose(model), &rig}, model.Clips)
	b := onPose(m.rest.Pose, rig, mgl32.QuatIdent())
	hinges := b.hingesIn(m.postures(b))
	for l, limb := range b.Limbs {
		hinges[l] = b.Bones[limb.Upper].axes.Conjugate().Rotate(hinges[l])
	}
	return hinges[:]
}

// LocalHinge returns a limb's hinge in the space of its upper joint.
func (b *Body) LocalHinge(l int) mgl32.Vec3 {
	return b.Bones[b.Limbs[l].Upper].axes.Conjugate().Rotate(b.Limbs[l].Hinge)
}
