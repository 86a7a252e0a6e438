package bake

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// The least that a loop carries over as root motion. What is less is sway, or a seam.
const (
	longWay  = 0.1  // Of the model's size.
	wideTurn = 0.35 // Radians.
)

var errNoRoot = errors.New("the model has no root joint; bake.AddRoot gives it one")

// ExtractRootMotion returns a clip of a model in which the root joint does the travelling and turning that the hips did.
// No joint below the root moves in model space. The root goes smoothly along the ground, and the hips keep their sway.
// A clip in place comes back as it is. The model must have a root joint; see [AddRoot].
func ExtractRootMotion(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, (*editor).extracted)
}

// StripRootMotion returns a clip of a model that stays where it starts, whichever joint did the travelling.
func StripRootMotion(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, (*editor).stripped)
}

// AddRootMotion returns a walk in place with its root joint travelling as fast as its feet push. Any other
// clip comes back as it is. The model must have legs, and a root joint; see [AddRoot].
func AddRootMotion(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, (*editor).travelling)
}

// A path is where a joint goes in model space.
type path struct {
	times []float32
	at    []mgl32.Vec3
	yaw   []float32 // Since the start. It counts whole turns.
}

func tracePath(times []float32, matrix func(time float32) mgl32.Mat4) path {
	p := path{times: times}
	turns := linearTrack(property{0, skeleton.Rotation}, times, func(key int) mgl32.Vec4 {
		m := matrix(times[key])
		p.at = append(p.at, space.Position(m))
		return vecOf(space.Rotation(m))
	})
	// Clip.Motion knows what yaw means in a somersault.
	lone := &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}
	motion := (&skeleton.Clip{Skeleton: lone, Duration: float64(times[len(times)-1]), Tracks: []skeleton.Track{turns}}).Motion(0, skeleton.AxisYaw)
	for _, time := range times {
		p.yaw = append(p.yaw, motion.Between(0, float64(time)).Yaw)
	}
	return p
}

// roams returns the furthest that a path gets from its start, over the ground and in yaw.
func (p path) roams() (distance, yaw float32) {
	for i, at := range p.at {
		distance, yaw = max(distance, space.Level(at.Sub(p.at[0])).Len()), max(yaw, mgl32.Abs(p.yaw[i]))
	}
	return distance, yaw
}

// steadied returns a signal without its sway: a line if it strays no further than that from one, and else a blur. The ends stay.
func steadied(times []float32, signal []mgl32.Vec3, sway float32) []mgl32.Vec3 {
	const blur = 0.15 // Seconds.
	last := len(times) - 1
	result, straight := make([]mgl32.Vec3, len(times)), true
	for i, time := range times {
		result[i] = signal[0].Add(signal[last].Sub(signal[0]).Mul(time / times[last]))
		straight = straight && result[i].Sub(signal[i]).Len() <= sway
	}
	if straight {
		return result
	}
	// What is left beside the line is 0 at both ends, and goes on beyond them upside down.
	beside := linearTrack(property{0, skeleton.Translation}, times, func(i int) mgl32.Vec4 { return signal[i].Sub(result[i]).Vec4(0) })
	end := float64(times[last])
	for i, time := range times {
		var sum mgl32.Vec3
		var total float32
		for x := -3.0; x <= 3; x += 0.25 {
			weight, at := float32(math.Exp(-x*x/2)), math.Remainder(float64(time)+x*blur, 2*end)
			sum, total = sum.Add(beside.Sample(math.Abs(at)).Vec3().Mul(weight*float32(math.Copysign(1, at)))), total+weight
		}
		result[i] = result[i].Add(sum.Mul(1 / total))
	}
	return result
}

// groundPath returns the way that the hips go against the joint above them, which is taken to stay as it starts. It is
// the path of a point on the ground, which starts at that joint if the hips start over it. It reports false for a clip in place.
func (e *editor) groundPath(clip *skeleton.Clip) (path, bool) {
	const (
		step, far, sway = 0.1, 0.4, 0.12 // Of the leg's length.
		swing           = 0.8            // Radians.
	)
	b, chain := e.body(), chainOf(clip, e.body().hips)
	top := slices.Index(b.chain, b.top)
	above := chain[:top].at(0)
	p := tracePath(chain[top:].times(clip.Duration), func(time float32) mgl32.Mat4 { return above.Mul4(chain[top:].at(time)) })
	last := len(p.times) - 1
	distance, yaw := p.roams()
	stride := b.leg
	if len(e.model.Meshes) > 0 { // A beetle leans by more than the length of its legs.
		stride = max(stride, e.levers().size/3)
	}
	turns := mgl32.Abs(p.yaw[last]) > wideTurn && e.feetTurn(clip, p.yaw[last]) || distance > far*stride && yaw > swing
	if !turns && distance <= far*stride && space.Level(p.at[last].Sub(p.at[0])).Len() <= step*stride {
		return p, false
	}
	yaws := make([]mgl32.Vec3, len(p.yaw))
	for i := 0; turns && i < len(yaws); i++ {
		yaws[i][0] = p.yaw[i]
	}
	offset := space.Level(p.at[0].Sub(space.Position(above)))
	if stands := e.hipsOffset(); offset.Sub(stands).Len() > far*b.leg {
		offset = stands
	}
	for i, yaw := range steadied(p.times, yaws, wideTurn) {
		p.yaw[i] = yaw[0]
		p.at[i] = space.Level(p.at[i].Sub(mgl32.Rotate3DY(yaw[0]).Mul3x1(offset)))
	}
	p.at = steadied(p.times, p.at, sway*b.leg)
	return p, true
}

// feetTurn reports whether some foot follows a yaw of the hips from a clip's start to its end. If none does, the body only twists.
func (e *editor) feetTurn(clip *skeleton.Clip, yaw float32) bool {
	const widestTwist = 1 // Radians.
	if e.legs() == nil || mgl32.Abs(yaw) > widestTwist {
		return true
	}
	// Beside IK feet, the ends of the shins say nothing of where the feet point.
	feet := slices.DeleteFunc(slices.Clone(e.legs().Feet), func(foot int) bool { return slices.Contains(clip.Skeleton.Chain(nil, foot), e.body().hips) })
	if len(feet) == 0 {
		feet = e.legs().Feet
	}
	return slices.ContainsFunc(feet, func(foot int) bool {
		chain := chainOf(clip, foot)
		p := tracePath(chain.times(clip.Duration), chain.at)
		return p.yaw[len(p.yaw)-1]/yaw > 0.5
	})
}

// hipsOffset returns where the hips are, seen from above, when the character stands on its root. An animal's are far back.
func (e *editor) hipsOffset() mgl32.Vec3 {
	if e.isHumanoid() && len(e.model.Meshes) == 0 { // A capture may rest anywhere.
		return mgl32.Vec3{}
	}
	rest, b := e.levers().rest, e.body()
	return space.Level(space.Position(rest.Matrices[b.hips]).Sub(space.Position(space.ParentMatrix(rest, b.top))))
}

func (e *editor) extracted(clip *skeleton.Clip) (*skeleton.Clip, error) {
	root := e.body().root
	if root < 0 {
		return nil, errNoRoot
	}
	p, travels := e.groundPath(clip)
	if !travels {
		return clip, nil
	}
	start := chainOf(clip, root).at(0)
	ground := p.movement(space.Level(space.Position(start)))
	old := keysOf(clip, root)
	result := withTracks(clip, e.carried(clip, root, p.times, func(time float32, local mgl32.Mat4) mgl32.Mat4 {
		return local.Mul4(inSpace(start, ground(time)))
	})...)
	// The children make up for the root's keys as they are, so the root need not follow the path exactly.
	now := keysOf(result, root)
	times := chainKeys{old, now}.times(clip.Duration)
	for _, child := range e.children(root) {
		result = withTracks(result, e.carried(clip, child, times, func(time float32, local mgl32.Mat4) mgl32.Mat4 {
			undo, ok := skeleton.Inverse(now.at(time).Matrix())
			if !ok {
				return local
			}
			return undo.Mul4(old.at(time).Matrix()).Mul4(local)
		})...)
	}
	return result, nil
}

// movement returns, for any time, the matrix that takes what starts at a point along the path.
func (p path) movement(from mgl32.Vec3) func(time float32) mgl32.Mat4 {
	track := linearTrack(property{0, skeleton.Translation}, p.times, func(i int) mgl32.Vec4 { return mgl32.Vec4{p.at[i][0], p.yaw[i], p.at[i][2]} })
	return func(time float32) mgl32.Mat4 {
		v := track.Sample(float64(time))
		return yawMatrix(from, v[1], mgl32.Vec3{v[0], 0, v[2]})
	}
}

// carried returns the tracks that give a joint another local matrix at every time. They have keys at its own times and at some more.
func (e *editor) carried(clip *skeleton.Clip, joint int, times []float32, change func(time float32, local mgl32.Mat4) mgl32.Mat4) []skeleton.Track {
	const exact = 2e-5 // Of the leg's length.
	k := keysOf(clip, joint)
	more := jointKeys{tracks: [3]*skeleton.Track{new(linearTrack(property{}, times, func(i int) mgl32.Vec4 { return mgl32.Vec4{times[i]} }))}}
	unit := max(space.Scale(space.ParentMatrix(e.levers().rest, joint)), mgl32.MinNormal)
	return k.fitted(chainKeys{k, more}.times(clip.Duration), exact*e.body().leg/unit, func(time float32) skeleton.Transform {
		local := k.at(time)
		return space.LocalFor(mgl32.Ident4(), change(time, local.Matrix()), local)
	})
}

func (e *editor) stripped(clip *skeleton.Clip) (*skeleton.Clip, error) {
	const least = 1e-3 // Of the leg's length, and in radians.
	b, result := e.body(), clip
	top := slices.Index(b.chain, b.top)
	for i, joint := range b.chain[:top] {
		chain := chainOf(result, joint)
		if distance, yaw := tracePath(chain[i:].times(clip.Duration), chain.at).roams(); distance > least*b.leg || yaw > least {
			result = result.InPlace(joint, skeleton.GroundAxes)
		}
	}
	p, travels := e.groundPath(result)
	if !travels {
		return result, nil
	}
	parent := e.model.Skeleton.Joints[b.top].Parent
	above, ground := chainOf(result, parent).at(0), p.movement(p.at[0])
	for _, joint := range e.children(parent) {
		if joint == b.top || keysOf(clip, joint).moves() { // An IK foot goes with the body, and a mesh's node does not.
			result = withTracks(result, e.carried(clip, joint, p.times, func(time float32, local mgl32.Mat4) mgl32.Mat4 {
				undo, _ := skeleton.Inverse(ground(time))
				return inSpace(above, undo).Mul4(local)
			})...)
		}
	}
	return result, nil
}

var errNoLegs = errors.New("no legs were found: a model needs two or more, and must stand along +Y")

func (e *editor) travelling(clip *skeleton.Clip) (*skeleton.Clip, error) {
	root := e.body().root
	switch {
	case e.legs() == nil:
		return nil, errNoLegs
	case root < 0:
		return nil, errNoRoot
	}
	velocity := e.legs().Analyse(clip).Ground.Mul(-1)
	if velocity == (mgl32.Vec3{}) {
		return clip, nil
	}
	above := chainOf(clip, e.model.Skeleton.Joints[root].Parent).at(0)
	return withTracks(clip, e.carried(clip, root, []float32{0, float32(clip.Duration)}, func(time float32, local mgl32.Mat4) mgl32.Mat4 {
		return inSpace(above, mgl32.Translate3D(velocity.Mul(time).Elem())).Mul4(local)
	})...), nil
}
