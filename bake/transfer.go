package bake

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/contact"
	"github.com/sinew/sinew/skeleton"
)

// A transfer poses one body as another is posed. Each bone turns from its T pose as the
// source's does from its own, in body space, which is what makes rest poses, rolls and axes not matter.
type transfer struct {
	to, from *anatomy.Body
	scale    float32 // From the source's lengths to the target's.
	drivers  []driver
	twisters []anatomy.Twister
	offsets  []offset

	toStands, fromStands anatomy.Posture
	given, taken         []mgl32.Quat // Each bone's rotation from its T pose, in the source and in the target.
}

// A driver says what one of the target's bones follows.
type driver struct {
	first, second int     // Bones of the source. With none, it follows its parent.
	share         float32 // The second's.
	relative      bool    // It takes the first's turn against its parent, not against the ground.
}

// An offset is a turn that a joint map adds to a role.
type offset struct {
	role humanoid.Role
	turn mgl32.Quat // In the axes that its parent has in the T pose.
}

// newTransfer also drives the target's other joints, such as a tail's, from their namesakes in the source.
func newTransfer(to, from *anatomy.Body, namesakes skeleton.Match, moving []bool, offsets []offset) *transfer {
	t := &transfer{to: to, from: from, scale: to.Leg / from.Leg, offsets: offsets}
	for _, bone := range to.Bones {
		same := from.Bone(bone.Role)
		t.drivers = append(t.drivers, driver{first: same, second: same, relative: bone.Role.InFinger()})
	}
	spine := append([]int{from.Bone(humanoid.Hips)}, from.Spine...)
	t.spread(to.Spine, len(to.Spine), spine)
	neck := from.Trunk()[len(spine)-1:]
	t.spread(to.Neck, len(to.Neck)+1, neck)
	if head := to.Bone(humanoid.Head); head >= 0 {
		t.drivers[head].first, t.drivers[head].second = neck[len(neck)-1], neck[len(neck)-1]
	}
	t.addNamesakes(namesakes, moving)
	t.twisters = to.AddTwisters()
	for range t.twisters {
		t.drivers = append(t.drivers, driver{first: -1, second: -1})
	}
	t.toStands, t.fromStands = to.Standing(), from.Standing()
	t.given, t.taken = make([]mgl32.Quat, len(from.Bones)), make([]mgl32.Quat, len(to.Bones))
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
	to, from := t.to.Neutral.Model().Skeleton, t.from.Neutral.Model().Skeleton
	inChain := make([]bool, len(to.Joints)) // Turning one of these would bend a limb that has been aimed.
	for i := range t.to.Bones {
		for j := t.to.Reads(i); j >= 0 && !inChain[j]; j = to.Joints[j].Parent {
			inChain[j] = true
		}
	}
	for j, own := range namesakes.Joints {
		if own < 0 || !moving[j] || inChain[own] || t.from.BoneOf[j] >= 0 || from.Joints[j].Parent < 0 || to.Joints[own].Parent < 0 {
			continue
		}
		fromParent, toParent := t.from.BoneOf[from.Joints[j].Parent], t.to.BoneOf[to.Joints[own].Parent]
		if fromParent < 0 || toParent < 0 || t.to.Bones[toParent].Role == humanoid.Root {
			continue
		}
		first := t.from.Add(j, fromParent)
		t.to.Add(own, toParent)
		t.drivers = append(t.drivers, driver{first: first, second: first, relative: true})
	}
}

// follow returns the target's posture for a pose of the source and its posture. Limbs point as the source's do, and travel goes by the legs' length.
func (t *transfer) follow(source *skeleton.Pose, posture anatomy.Posture) anatomy.Posture {
	to, from, p := t.to, t.from, slices.Clone(t.toStands)
	for i := range from.Bones {
		t.given[i] = posture[i].Turn.Mul(from.Bones[i].ToT.Conjugate())
	}
	for i := range to.Bones {
		bone, d, taken := &to.Bones[i], t.drivers[i], mgl32.QuatIdent()
		switch {
		case d.first < 0 && bone.Parent >= 0:
			taken = t.taken[bone.Parent]
		case d.first >= 0 && d.relative:
			taken = t.taken[bone.Parent].Mul(t.given[from.Bones[d.first].Parent].Conjugate()).Mul(t.given[d.first])
		case d.first >= 0:
			taken = skeleton.Slerp(t.given[d.first], t.given[d.second], d.share)
		}
		if d.first >= 0 && bone.Direction != (mgl32.Vec3{}) { // The source's bone may have been bent or stretched by joints that have no role.
			taken = space.Swing(taken.Mul(bone.ToT).Rotate(bone.Direction), from.Direction(source, d.first)).Mul(taken)
		}
		t.taken[i], p[i].Turn = taken, taken.Mul(bone.ToT).Normalize()
	}
	to.Arrange(p)
	for _, offset := range t.offsets {
		if i := to.Bone(offset.role); i >= 0 {
			parent := max(to.Bones[i].Parent, to.Bone(humanoid.Hips))
			axes := p[parent].Turn.Mul(to.Bones[parent].ToT.Conjugate())
			to.Rotate(p, i, axes.Mul(offset.turn).Mul(axes.Conjugate()))
		}
	}
	if root := to.Bone(humanoid.Root); root >= 0 && t.drivers[root].first >= 0 {
		theirs := t.drivers[root].first
		p[root].At = p[root].At.Add(posture[theirs].At.Sub(from.Bones[theirs].At).Mul(t.scale))
	}
	// The pelvis travels from where it stands, and is as far above the ankles' own height as the source's.
	origin := func(b *anatomy.Body, stands anatomy.Posture) mgl32.Vec3 {
		return space.Level(b.Pelvis(stands)).Add(mgl32.Vec3{0, b.Ankles(stands)[1], 0})
	}
	pelvis := origin(to, t.toStands).Add(from.Pelvis(posture).Sub(origin(from, t.fromStands)).Mul(t.scale))
	to.Shift(p, pelvis.Sub(to.Pelvis(p)))
	return p
}

// tracks returns the target's joint tracks for one of the source's clips, and the worst slide and depth in them.
func (t *transfer) tracks(clip *skeleton.Clip, floor anatomy.Floor, keepContacts bool) (tracks []skeleton.Track, slide, depth contact.Miss) {
	times := frameTimes(clip)
	theirs, postures := make([]anatomy.Posture, len(times)), make([]anatomy.Posture, len(times))
	source, reader := t.from.Neutral.Clone(0), t.from.Reader()
	for i, time := range times {
		source.Sample(clip, float64(time))
		theirs[i] = reader.Read(source, floor.Height)
		postures[i] = t.follow(source, theirs[i])
	}
	touches := contact.Find(t.from, times, theirs, floor.Solid)
	if keepContacts {
		touches.Keep(t.to, postures)
	} else {
		touches.Settle(t.to, postures)
	}
	slide, depth = touches.Measure(t.to, postures)
	return t.keys(times, postures), slide, depth
}

// keys returns the tracks that take the target through some postures.
func (t *transfer) keys(times []float32, postures []anatomy.Posture) (tracks []skeleton.Track) {
	for i, bone := range t.to.Bones {
		if bone.Role == humanoid.Root && t.drivers[i].first < 0 {
			continue
		}
		if bone.Loose {
			tracks = append(tracks, skeleton.Track{Target: bone.Joint, Channel: skeleton.Translation, Times: times})
		}
		tracks = append(tracks, skeleton.Track{Target: bone.Joint, Channel: skeleton.Rotation, Times: times})
	}
	pose := t.to.Neutral.Clone(0)
	for _, p := range postures {
		t.to.Twist(p, t.twisters)
		t.to.Apply(pose, p)
		for i := range tracks {
			track := &tracks[i]
			value := valueOf(pose.Locals[track.Target], track.Channel)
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
	target, source := t.to.Neutral.Model().Skeleton, t.from.Neutral.Model().Skeleton
	for i, bone := range t.to.Bones {
		pair := Pair{Target: target.UniqueName(bone.Joint)}
		if bone.Role != anatomy.NoRole {
			pair.Role = bone.Role.String()
		} else if i >= len(t.to.Bones)-len(t.twisters) {
			pair.Role = "twist"
		}
		if d := t.drivers[i]; d.first >= 0 {
			pair.Source = source.UniqueName(t.from.Bones[d.first].Joint)
			if d.second != d.first {
				pair.Source += " + " + source.UniqueName(t.from.Bones[d.second].Joint)
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// unfollowed returns the moving joints of the source whose movement reaches no bone of the target. Twist joints are worked out afresh, and are no loss.
func (t *transfer) unfollowed(moving []bool) (lost []int) {
	source := t.from.Neutral.Model().Skeleton
	moving = slices.Clone(moving)
	for i, bone := range t.from.Bones {
		if bone.Role == anatomy.NoRole || slices.ContainsFunc(t.drivers, func(d driver) bool { return d.first == i || d.second == i }) {
			for _, j := range source.Chain(nil, t.from.Reads(i)) {
				moving[j] = false
			}
		}
	}
	for j, twists := range humanoid.Twisters(source) {
		if moving[j] && !twists {
			lost = append(lost, j)
		}
	}
	return lost
}
