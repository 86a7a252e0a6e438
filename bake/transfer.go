package bake

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A transfer poses one body as another is posed. Each bone turns from its T
// pose as the source's does from its own, in the ground's space, which is what
// makes rest poses, rolls and axes not matter.
type transfer struct {
	to, from *body
	onto     stance  // The target's.
	scale    float32 // From the source's lengths to the target's.
	drivers  []driver
	feet     map[int]humanoid.Side // The target's.

	source, target *skeleton.Pose
	given, taken   []mgl32.Quat // Each bone's rotation from its T pose, in the source and in the target.
	turns          []mgl32.Quat
	matrices       []mgl32.Mat4
}

// A driver says what one of the target's bones follows.
type driver struct {
	first, second int     // Bones of the source. With none, it follows its parent.
	share         float32 // The second's.
	relative      bool    // It takes the first's turn against its parent, not against the ground.
}

// newTransfer also drives the target's other joints, such as a tail's, from their namesakes in the source.
func newTransfer(to, from *body, namesakes skeleton.Match, moving []bool) *transfer {
	t := &transfer{to: to, from: from, onto: to.stance(), feet: to.footJoints(),
		scale: to.leg / from.leg, source: from.neutral.Clone(0), target: to.neutral.Clone(0)}
	for _, bone := range to.bones {
		same := from.bone(bone.role)
		t.drivers = append(t.drivers, driver{first: same, second: same, relative: bone.role.InFinger()})
	}
	spine := append([]int{from.bone(humanoid.Hips)}, from.spine...)
	t.spread(to.spine, len(to.spine), spine)
	neck := slices.Concat(spine[len(spine)-1:], from.neck)
	if head := from.bone(humanoid.Head); head >= 0 {
		neck = append(neck, head)
	}
	t.spread(to.neck, len(to.neck)+1, neck)
	if head := to.bone(humanoid.Head); head >= 0 {
		t.drivers[head].first, t.drivers[head].second = neck[len(neck)-1], neck[len(neck)-1]
	}
	t.addNamesakes(namesakes, moving)
	for len(t.onto.toT) < len(to.bones) {
		t.onto.toT = append(t.onto.toT, to.bones[len(t.onto.toT)].toT)
	}
	t.given, t.taken, t.turns = make([]mgl32.Quat, len(from.bones)), make([]mgl32.Quat, len(to.bones)), make([]mgl32.Quat, len(to.bones))
	return t
}

// spread shares the bend of a chain of the source's, which starts with the bone that it hangs from, among some steps of the target's.
func (t *transfer) spread(bones []int, steps int, chain []int) {
	for i, bone := range bones {
		along := (i + 1) * (len(chain) - 1)
		t.drivers[bone] = driver{first: chain[along/steps], second: chain[(along+steps-1)/steps], share: float32(along%steps) / float32(steps)}
	}
}

func (t *transfer) addNamesakes(namesakes skeleton.Match, moving []bool) {
	to, from := t.to.neutral.Model().Skeleton, t.from.neutral.Model().Skeleton
	inChain := make([]bool, len(to.Joints)) // Turning one of these would bend a limb that has been aimed.
	for _, bone := range t.to.bones {
		for j := bone.joint; j >= 0 && !inChain[j]; j = to.Joints[j].Parent {
			inChain[j] = true
		}
	}
	for j, own := range namesakes.Joints {
		if own < 0 || !moving[j] || inChain[own] || t.from.boneOf[j] >= 0 || from.Joints[j].Parent < 0 || to.Joints[own].Parent < 0 {
			continue
		}
		fromParent, toParent := t.from.boneOf[from.Joints[j].Parent], t.to.boneOf[to.Joints[own].Parent]
		if fromParent < 0 || toParent < 0 || t.to.bones[toParent].role == humanoid.Root {
			continue
		}
		first, added := t.from.add(j, fromParent), t.to.add(own, toParent)
		t.from.bones[first].toT, t.to.bones[added].toT = t.from.bones[fromParent].toT, t.to.bones[toParent].toT
		t.drivers = append(t.drivers, driver{first: first, second: first, relative: true})
	}
}

// pose sets the target to match the source, which stands as given.
func (t *transfer) pose(stands *stance) {
	to, from := t.to, t.from
	toGround := stands.world.Conjugate()
	for i := range from.bones {
		t.given[i] = toGround.Mul(from.turn(t.source, i)).Mul(stands.toT[i].Conjugate()).Mul(from.frame)
	}
	for i, bone := range to.bones {
		d, taken := t.drivers[i], mgl32.QuatIdent()
		switch {
		case d.first < 0 && bone.parent >= 0:
			taken = t.taken[bone.parent]
		case d.relative:
			taken = t.taken[bone.parent].Mul(t.given[from.bones[d.first].parent].Conjugate()).Mul(t.given[d.first])
		case d.first >= 0:
			taken = skeleton.Slerp(t.given[d.first], t.given[d.second], d.share)
		}
		fromNeutral := to.frame.Conjugate().Mul(t.onto.toT[i])
		if d.first >= 0 { // The source's bone may have been bent or stretched by joints that have no role.
			points := taken.Mul(fromNeutral).Rotate(to.direction(to.neutral, i))
			taken = space.Swing(points, toGround.Rotate(from.direction(t.source, d.first))).Mul(taken)
		}
		t.taken[i], t.turns[i] = taken, to.frame.Mul(taken).Mul(fromNeutral).Normalize()
	}
	t.matrices = to.arrange(t.matrices, t.turns)
	to.apply(t.target, t.matrices)
	for _, side := range humanoid.Sides {
		t.levelFoot(side, stands)
	}
	t.matrices = to.arrange(t.matrices, t.turns)
	t.place(stands)
}

// levelFoot tips a foot back towards level where it would reach into the ground.
// A foot that is long for its leg would otherwise lift the body off the other one.
func (t *transfer) levelFoot(side humanoid.Side, stands *stance) {
	const slack, gain, most = 0.02, 1.5, 0.8 // Of the leg's length; since a tipped foot rises less than its arc; in radians.
	to, role := t.to, side.Of(humanoid.Foot)
	up, ankle := to.frame.Rotate(space.Up), to.at(t.target, role)
	raised := max(0, t.scale*(t.from.at(t.source, role).Dot(stands.world.Rotate(space.Up))-stands.ankle))
	var sunk, length float32
	for _, point := range t.onto.sole {
		if own, inFoot := t.feet[point.joint]; inFoot && own == side {
			offset := point.at(t.target).Sub(ankle)
			sunk, length = max(sunk, point.height-t.onto.ankle-raised-offset.Dot(up)-slack*to.leg), max(length, offset.Len())
		}
	}
	if sunk == 0 || length == 0 {
		return
	}
	foot := to.bone(role)
	upright := mgl32.Clamp(2*t.taken[to.bone(humanoid.Hips)].Rotate(space.Up)[1], 0, 1) // A body that lies down stands on neither foot.
	level := space.Swing(t.taken[foot].Rotate(space.Up), space.Up)
	tilt := space.Angle(level, mgl32.QuatIdent())
	share := min(1, upright*min(gain*sunk/length, most)/max(tilt, 1e-6))
	for i, bone := range to.bones {
		if i == foot || bone.parent == foot {
			flat := to.frame.Mul(level).Mul(t.taken[foot]).Mul(to.frame.Conjugate()).Mul(t.onto.toT[i])
			t.turns[i] = skeleton.Slerp(t.turns[i], flat, share)
		}
	}
}

// place moves the root and the hips, by the legs' length, and then puts the feet as near the ground as the source's are.
func (t *transfer) place(stands *stance) {
	to, from := t.to, t.from
	travel := func(now, neutral mgl32.Vec3) mgl32.Vec3 {
		return stands.world.Conjugate().Rotate(now).Sub(from.frame.Conjugate().Rotate(neutral)).Mul(t.scale)
	}
	if root := to.bone(humanoid.Root); root >= 0 && t.drivers[root].first >= 0 {
		moved := to.frame.Rotate(travel(from.at(t.source, humanoid.Root), from.at(from.neutral, humanoid.Root)))
		t.matrices[root].SetCol(3, space.Position(t.matrices[root]).Add(moved).Vec4(1))
	}
	pelvis := from.middle(t.source, humanoid.UpperLeg)
	wanted := to.frame.Conjugate().Rotate(to.middle(to.neutral, humanoid.UpperLeg)).Add(travel(pelvis, from.middle(from.neutral, humanoid.UpperLeg)))
	wanted[1] = t.onto.ankle + t.scale*(pelvis.Dot(stands.world.Rotate(space.Up))-stands.ankle)
	left, right := t.matrices[to.bone(humanoid.Left.Of(humanoid.UpperLeg))], t.matrices[to.bone(humanoid.Right.Of(humanoid.UpperLeg))]
	to.shift(t.matrices, to.frame.Rotate(wanted).Sub(space.Position(left).Add(space.Position(right)).Mul(0.5)))
	to.apply(t.target, t.matrices)

	// In leg lengths. Feet that sink a little are meant to be on the ground; those of a swimmer or a jumper say nothing about it.
	const sinking, near, far = 0.08, 0.15, 0.5
	clearance := stands.clearance(t.source) / from.leg
	trust := mgl32.Clamp((far-mgl32.Abs(clearance))/(far-near), 0, 1)
	clearance = max(clearance-stands.noise/from.leg, 0) + min(clearance+sinking, 0)
	to.shift(t.matrices, to.frame.Rotate(space.Up).Mul(trust*(clearance*to.leg-t.onto.clearance(t.target))))
	to.apply(t.target, t.matrices)
}

// tracks returns the target's joint tracks for one of the source's clips.
func (t *transfer) tracks(clip *skeleton.Clip, stands *stance) []skeleton.Track {
	times := frameTimes(clip)
	var tracks []skeleton.Track
	for i, bone := range t.to.bones {
		if bone.role == humanoid.Root && t.drivers[i].first < 0 {
			continue
		}
		if bone.loose {
			tracks = append(tracks, skeleton.Track{Target: bone.joint, Channel: skeleton.Translation, Times: times})
		}
		tracks = append(tracks, skeleton.Track{Target: bone.joint, Channel: skeleton.Rotation, Times: times})
	}
	for _, time := range times {
		t.source.Sample(clip, float64(time))
		t.pose(stands)
		for i := range tracks {
			track := &tracks[i]
			value := valueOf(t.target.Locals[track.Target], track.Channel)
			// Not every tool turns the short way between keys of opposite sign.
			if n := len(track.Values); n > 0 && track.Channel == skeleton.Rotation && value.Dot(mgl32.Vec4(track.Values[n-4:])) < 0 {
				value = value.Mul(-1)
			}
			track.Values = append(track.Values, value[:track.Channel.Width()]...)
		}
	}
	for i := range tracks {
		if holdsStill(&tracks[i]) {
			tracks[i] = constantTrack(propertyOf(&tracks[i]), tracks[i].Key(0))
		}
	}
	return tracks
}

// pairs reports which joint each of the target's bones follows.
func (t *transfer) pairs() (pairs []Pair) {
	target, source := t.target.Model().Skeleton, t.source.Model().Skeleton
	for i, bone := range t.to.bones {
		pair := Pair{Target: target.UniqueName(bone.joint)}
		if bone.role != noRole {
			pair.Role = bone.role.String()
		}
		if d := t.drivers[i]; d.first >= 0 {
			if pair.Source = source.UniqueName(t.from.bones[d.first].joint); d.second != d.first {
				pair.Source += " + " + source.UniqueName(t.from.bones[d.second].joint)
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
