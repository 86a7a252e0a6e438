package bake

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Reduce returns a clip of a model with as few keys as keep every vertex and joint within a tolerance of where it was,
// in model space. A tolerance of 0 is 0.02% of the model's size. A track that only holds the rest pose is
// dropped if no clip of the model moves its channel, since that changes no blend of them. Curves are left as they are.
func Reduce(model *skeleton.Model, clip *skeleton.Clip, tolerance float64) (*skeleton.Clip, error) {
	if tolerance != 0 && !positive(tolerance) {
		return nil, fmt.Errorf("the tolerance must be 0 or more, and is %v", tolerance)
	}
	return editClip(model, clip, func(_ *editor, clip *skeleton.Clip) (*skeleton.Clip, error) {
		return newReducer(model, append(slices.Clip(model.Clips), clip), tolerance).reduced(clip), nil
	})
}

// A reducer gives each track a share of the tolerance, measures the result in model space, and tightens the shares above each joint that is off.
type reducer struct {
	model     *skeleton.Model
	tolerance float32
	levers    *anatomy.Levers
	points    [][]mgl32.Vec3    // By joint, in its space: the corners of a box about all that it moves directly.
	morphs    [][]int           // By joint: the morphs that move those vertices.
	moved     map[property]bool // Some clip takes it from rest.
}

func newReducer(model *skeleton.Model, clips []*skeleton.Clip, tolerance float64) *reducer {
	const usual, negligible = 2e-4, 0.02 // Of the model's size; of the tolerance.
	r := &reducer{model: model, levers: anatomy.NewLevers(model), moved: map[property]bool{}}
	r.tolerance = cmp.Or(float32(tolerance), usual*r.levers.Box.LongestSide())
	r.addPoints()
	for _, clip := range clips {
		for _, track := range clip.Tracks {
			p := propertyOf(&track)
			r.moved[p] = r.moved[p] || !r.staysNear(&track, restValue(model.Skeleton, p), negligible*r.tolerance)
		}
	}
	return r
}

// addPoints bounds each joint's vertices. Skinning mixes where joints put a vertex, so it is off by no more than the worst of those.
func (r *reducer) addPoints() {
	rest := space.RestPose(r.model)
	boxes := make([]anatomy.Box, len(rest.Locals))
	r.morphs = make([][]int, len(boxes))
	for j := range boxes { // A bare joint may be a socket, so its axes count too.
		side := r.levers.Box.LongestSide() / 50 / max(space.LongestAxis(rest.Matrices[j]), 1e-6)
		boxes[j].Add(mgl32.Vec3{-side, -side, -side})
		boxes[j].Add(mgl32.Vec3{side, side, side})
	}
	space.EachVertex(rest, func(v *space.Vertex) {
		at := v.Primitive.Positions[v.Index]
		for _, influence := range v.Influences {
			joint, toJoint := v.Skin.Joints[influence.Joint], v.Skin.InverseBinds[influence.Joint]
			boxes[joint].Add(mgl32.TransformCoordinate(at, toJoint))
			for t, target := range v.Primitive.Targets {
				if target.Positions == nil || target.Positions[v.Index] == (mgl32.Vec3{}) {
					continue
				}
				boxes[joint].Add(mgl32.TransformCoordinate(at.Add(target.Positions[v.Index]), toJoint))
				if !slices.Contains(r.morphs[joint], v.Mesh.Morphs[t]) {
					r.morphs[joint] = append(r.morphs[joint], v.Mesh.Morphs[t])
				}
			}
		}
	})
	for j, box := range boxes {
		var corners []mgl32.Vec3
		for i := range 8 {
			ends := [2]mgl32.Vec3{box.Low, box.High}
			corners = append(corners, mgl32.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]})
			r.levers.Reach[j] = max(r.levers.Reach[j], corners[i].Len()*space.LongestAxis(rest.Matrices[j]))
		}
		r.points = append(r.points, corners)
	}
}

// distance estimates how far the difference between two values moves what is seen.
func (r *reducer) distance(p property, a, b mgl32.Vec4) float32 {
	switch p.channel {
	case skeleton.Translation:
		return a.Sub(b).Len() * r.levers.Unit[p.target]
	case skeleton.Rotation:
		return 2 * min(a.Sub(b).Len(), a.Add(b).Len()) * r.levers.Reach[p.target]
	case skeleton.Scale:
		return a.Sub(b).Len() * r.levers.Reach[p.target] / max(r.model.Skeleton.Joints[p.target].Rest.Scale.Len()/2, 1e-6)
	}
	// A morph that moves nothing here may drive a mesh in another file.
	return mgl32.Abs(a[0]-b[0]) * max(r.levers.Morph[p.target], r.levers.Box.LongestSide()/50)
}

func (r *reducer) staysNear(track *skeleton.Track, value mgl32.Vec4, share float32) bool {
	for key, time := range track.Times {
		if r.distance(propertyOf(track), track.Key(key), value) > share {
			return false
		}
		if track.Interpolation == skeleton.CubicSpline && key > 0 &&
			r.distance(propertyOf(track), track.Sample(float64(3*track.Times[key-1]+time)/4), value) > share {
			return false
		}
	}
	return true
}

func (r *reducer) reduced(clip *skeleton.Clip) *skeleton.Clip {
	const tighter, mostRounds = 0.7, 24
	shares := slices.Repeat([]float32{r.tolerance}, len(clip.Tracks))
	tracks := make([]skeleton.Track, len(clip.Tracks)) // One with no keys is dropped.
	stale := slices.Repeat([]bool{true}, len(tracks))
	result, judge := *clip, r.newJudge(clip)
	for round := range mostRounds {
		for i := range tracks {
			if stale[i] {
				tracks[i] = r.thinned(&clip.Tracks[i], shares[i])
			}
		}
		result.Tracks = slices.DeleteFunc(slices.Clone(tracks), func(track skeleton.Track) bool { return track.Times == nil })
		if len(result.Tracks) == 0 && len(tracks) > 0 { // glTF has no empty animation.
			result.Tracks = []skeleton.Track{constantTrack(propertyOf(&clip.Tracks[0]), clip.Tracks[0].Key(0))}
		}
		joints, morphs := judge.atFault(&result)
		if !slices.Contains(joints, true) {
			return orSame(clip, &result)
		}
		for i, track := range clip.Tracks {
			stale[i] = movesJoint(track) && joints[track.Target] || !movesJoint(track) && morphs[track.Target]
			if stale[i] {
				shares[i] *= tighter
			}
			if stale[i] && round >= mostRounds-4 {
				shares[i] = 0
			}
		}
	}
	return clip
}

// thinned returns a track with fewer keys that stays within a share of the tolerance, or one with none if it can be dropped.
func (r *reducer) thinned(track *skeleton.Track, share float32) skeleton.Track {
	p := propertyOf(track)
	switch {
	case share == 0:
		return *track
	case !r.moved[p] && r.staysNear(track, restValue(r.model.Skeleton, p), share):
		return skeleton.Track{}
	case len(track.Times) == 1:
		return *track
	case r.staysNear(track, track.Key(0), share):
		return constantTrack(p, track.Key(0))
	}
	source := *track
	if track.Interpolation == skeleton.CubicSpline {
		source = filledIn(track, track.Times[len(track.Times)-1], 1.0/120)
	}
	values := make([]mgl32.Vec4, len(source.Times))
	for key := range values {
		values[key] = source.Key(key)
	}
	kept := []int{0}
	for from := 0; from < len(values)-1; {
		if source.Interpolation == skeleton.Step {
			if from++; r.distance(p, values[from], values[kept[len(kept)-1]]) > share {
				kept = append(kept, from)
			}
			continue
		}
		from = r.furthestKey(p, source.Times, values, from, share)
		kept = append(kept, from)
	}
	times := make([]float32, len(kept))
	for i, key := range kept {
		times[i] = source.Times[key]
	}
	result := linearTrack(p, times, func(i int) mgl32.Vec4 { return values[kept[i]] })
	if source.Interpolation == skeleton.Step {
		result.Interpolation = skeleton.Step
	}
	if len(result.Times)+len(result.Values) >= len(track.Times)+len(track.Values) {
		return *track
	}
	return result
}

// furthestKey returns a late key that a straight line from another can reach. It doubles and then bisects, so a long take is not quadratic.
func (r *reducer) furthestKey(p property, times []float32, values []mgl32.Vec4, from int, share float32) int {
	fits := func(to int) bool {
		const widest = 0.3 // The cosine of half of a turn of 145 degrees. Near 180, the way round is in doubt.
		if times[to] == times[from] || p.channel == skeleton.Rotation && mgl32.Abs(values[from].Dot(values[to])) < widest {
			return false
		}
		for key := from + 1; key < to; key++ {
			fraction := (times[key] - times[from]) / (times[to] - times[from])
			line := values[from].Add(values[to].Sub(values[from]).Mul(fraction))
			if p.channel == skeleton.Rotation {
				line = vecOf(skeleton.Slerp(quatOf(values[from]), quatOf(values[to]), fraction))
			}
			if r.distance(p, line, values[key]) > share {
				return false
			}
		}
		return true
	}
	span := 1
	for from+2*span < len(times) && fits(from+2*span) {
		span *= 2
	}
	return from + span + sort.Search(min(span-1, len(times)-1-from-span), func(i int) bool { return !fits(from + span + i + 1) })
}

// A judge compares a clip's reductions with it, at its keys and between them.
type judge struct {
	*reducer
	clip    *skeleton.Clip
	times   []float32
	was, is *skeleton.Pose
	saved   []*skeleton.Pose // The clip's first poses, so that each round need not sample them again.
}

func (r *reducer) newJudge(clip *skeleton.Clip) *judge {
	bare := &skeleton.Model{Skeleton: r.model.Skeleton}
	j := &judge{reducer: r, clip: clip, was: skeleton.NewPose(bare, 0), is: skeleton.NewPose(bare, 0)}
	keys, parts := frameTimes(clip), 2
	for _, track := range clip.Tracks {
		if !movesJoint(track) && !slices.Equal(keys, track.Times) {
			keys = slices.Compact(slices.Sorted(slices.Values(append(keys, track.Times...))))
		}
		if track.Interpolation == skeleton.CubicSpline {
			parts = 8
		}
	}
	for i, key := range keys {
		for part := 1; i > 0 && part < parts; part++ {
			j.times = append(j.times, keys[i-1]+(key-keys[i-1])*float32(part)/float32(parts))
		}
		j.times = append(j.times, key)
	}
	return j
}

func (j *judge) original(sample int) *skeleton.Pose {
	const mostJoints = 200_000 // In all the saved poses.
	if sample < len(j.saved) {
		return j.saved[sample]
	}
	j.was.Sample(j.clip, float64(j.times[sample]))
	if sample*len(j.was.Locals) < mostJoints {
		j.saved = append(j.saved, &skeleton.Pose{Matrices: slices.Clone(j.was.Matrices), Weights: slices.Clone(j.was.Weights)})
	}
	return j.was
}

// atFault reports the joints and the morphs that have a part in moving something too far.
func (j *judge) atFault(reduced *skeleton.Clip) (joints, morphs []bool) {
	const margin = 0.97 // For what lies between the samples.
	s := j.model.Skeleton
	joints, morphs = make([]bool, len(s.Joints)), make([]bool, len(s.Morphs))
	for sample, time := range j.times {
		was := j.original(sample)
		j.is.Sample(reduced, float64(time))
		for joint := range joints {
			var most float32
			change := j.is.Matrices[joint].Sub(was.Matrices[joint])
			for _, point := range j.points[joint] {
				most = max(most, change.Mul4x1(point.Vec4(1)).LenSqr())
			}
			most = float32(math.Sqrt(float64(most)))
			for _, m := range j.morphs[joint] {
				most += mgl32.Abs(j.is.Weights[m]-was.Weights[m]) * j.levers.Morph[m]
			}
			if most <= margin*j.tolerance {
				continue
			}
			for _, m := range j.morphs[joint] {
				morphs[m] = true
			}
			for above := joint; above >= 0 && !joints[above]; above = s.Joints[above].Parent {
				joints[above] = true
			}
		}
	}
	return joints, morphs
}
