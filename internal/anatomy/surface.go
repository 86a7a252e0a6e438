package anatomy

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Far is the height of what has no points, and a limit that leaves nothing out.
const Far = math.MaxFloat32 / 4

// A Surface finds the lowest point of groups of vertices, without skinning them all. It keeps the
// outermost of those that each joint moves most, since one of them is lowest however that turns.
type Surface struct {
	groups [][]*patch
}

// A patch is the points of one group that one mover moves most. A mover is a joint or a bone.
type patch struct {
	mover   int
	points  []point
	box     Box
	reduced bool
}

// A point is a vertex, or a ball that stands in for flesh.
type point struct {
	at      mgl32.Vec3
	radius  float32
	movers  [4]uint16
	weights [4]float32
}

// A Plane gives the height of a point that one mover carries: its dot product with where that was, and 1.
type Plane = mgl32.Vec4

// pointOf returns a vertex with its four greatest influences, given each joint's mover.
func pointOf(v *space.Vertex, at mgl32.Vec3, moverOf []int) point {
	p := point{at: at}
	for _, influence := range v.Influences {
		mover := moverOf[v.Skin.Joints[influence.Joint]]
		slot := slices.Index(p.weights[:], slices.Min(p.weights[:]))
		if mover >= 0 && influence.Weight > p.weights[slot] {
			p.movers[slot], p.weights[slot] = uint16(mover), influence.Weight
		}
	}
	sum := p.weights[0] + p.weights[1] + p.weights[2] + p.weights[3]
	for i := range p.weights {
		p.weights[i] /= sum
	}
	return p
}

func (s *Surface) add(group, mover int, p point) {
	for len(s.groups) <= group {
		s.groups = append(s.groups, nil)
	}
	i := slices.IndexFunc(s.groups[group], func(other *patch) bool { return other.mover == mover })
	if i < 0 {
		i, s.groups[group] = len(s.groups[group]), append(s.groups[group], &patch{mover: mover})
	}
	patch := s.groups[group][i]
	patch.points = append(patch.points, p)
	patch.box.Add(p.at)
	patch.reduced = p.radius > 0
	if patch.reduced {
		patch.box.Add(p.at.Add(mgl32.Vec3{p.radius, p.radius, p.radius}))
		patch.box.Add(p.at.Sub(mgl32.Vec3{p.radius, p.radius, p.radius}))
	}
}

// Lowest returns the height of a group's lowest point, given each mover's plane. A result above the limit may be far too high.
func (s *Surface) Lowest(group int, plane func(mover int) Plane, limit float32) float32 {
	lowest := float32(Far)
	if group >= len(s.groups) {
		return lowest
	}
	for _, patch := range s.groups[group] {
		own := plane(patch.mover)
		centre, radius := patch.box.Low.Add(patch.box.High).Mul(0.5), patch.box.High.Sub(patch.box.Low).Len()/2
		if own.Dot(centre.Vec4(1))-1.1*radius*own.Vec3().Len() > min(limit, lowest) {
			continue
		}
		patch.reduce()
		for i := range patch.points {
			p := &patch.points[i]
			height := -p.radius
			for k, weight := range p.weights {
				if weight == 0 {
					continue
				}
				by := own
				if int(p.movers[k]) != patch.mover {
					by = plane(int(p.movers[k]))
				}
				height += weight * (by[0]*p.at[0] + by[1]*p.at[1] + by[2]*p.at[2] + by[3])
			}
			lowest = min(lowest, height)
		}
	}
	return lowest
}

// ways are directions about 14° apart over half a sphere.
var ways = func() (all []mgl32.Vec3) {
	const count = 100
	for i := range count {
		y := float64(i) / (count - 1)
		sin, cos := math.Sincos(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		all = append(all, mgl32.Vec3{float32(cos * math.Sqrt(1-y*y)), float32(y), float32(sin * math.Sqrt(1-y*y))})
	}
	return all
}()

// reduce keeps the outermost points. It is put off, since most patches never come near the floor.
func (p *patch) reduce() {
	if p.reduced || len(p.points) <= 8 {
		return
	}
	var kept []int
	for _, way := range ways {
		least, most, low, high := 0, 0, float32(Far), float32(-Far)
		for i := range p.points {
			at := &p.points[i].at
			along := way[0]*at[0] + way[1]*at[1] + way[2]*at[2]
			if along < low {
				least, low = i, along
			}
			if along > high {
				most, high = i, along
			}
		}
		kept = append(kept, least, most)
	}
	slices.Sort(kept)
	var outermost []point
	for _, i := range slices.Compact(kept) {
		outermost = append(outermost, p.points[i])
	}
	p.points, p.reduced = outermost, true
}

// A Skin finds how low any model's surface gets in its poses. Props and capes with no skin are left out, if it has a skin.
type Skin struct {
	surface Surface
	undo    []mgl32.Mat4 // For each joint, from the rest pose to its own space.
	planes  []Plane
}

// NewSkin measures a model's meshes at rest.
func NewSkin(model *skeleton.Model) *Skin {
	rest := space.RestPose(model)
	s := &Skin{undo: make([]mgl32.Mat4, len(rest.Matrices)), planes: make([]Plane, len(rest.Matrices))}
	moverOf := make([]int, len(s.undo))
	for j, matrix := range rest.Matrices {
		var ok bool
		s.undo[j], ok = skeleton.Inverse(matrix)
		moverOf[j] = j
		if !ok {
			moverOf[j] = -1
		}
	}
	rigidToo := mostlyRigid(model)
	space.EachVertex(rest, func(v *space.Vertex) {
		if main := v.MainJoint(); moverOf[main] >= 0 && (v.Mesh.Skin != nil || rigidToo) {
			s.surface.add(main, main, pointOf(v, v.At, moverOf))
		}
	})
	return s
}

// mostlyRigid reports whether a model is built of rigid parts, as a robot is, rather than carrying a few.
func mostlyRigid(model *skeleton.Model) bool {
	rigid, skinned := *model, *model
	rigid.Meshes = slices.DeleteFunc(slices.Clone(model.Meshes), func(mesh *skeleton.Mesh) bool { return mesh.Skin != nil })
	skinned.Meshes = slices.DeleteFunc(slices.Clone(model.Meshes), func(mesh *skeleton.Mesh) bool { return mesh.Skin == nil })
	if len(rigid.Meshes) == 0 || len(skinned.Meshes) == 0 {
		return len(skinned.Meshes) == 0
	}
	lowest := func(part *skeleton.Model) (box Box) {
		space.EachVertex(space.RestPose(part), func(v *space.Vertex) { box.Add(v.At) })
		return box
	}
	skin, parts := lowest(&skinned), lowest(&rigid)
	return skin.High[1]-skin.Low[1] < (max(skin.High[1], parts.High[1])-min(skin.Low[1], parts.Low[1]))/2
}

// Lowest returns the height of a pose's lowest point, and the joint that moves that most, or -1 with no mesh.
func (s *Skin) Lowest(pose *skeleton.Pose) (height float32, joint int) {
	for j, matrix := range pose.Matrices {
		s.planes[j] = s.undo[j].Transpose().Mul4x1(matrix.Row(1))
	}
	height, joint = Far, -1
	for j := range s.surface.groups {
		if low := s.surface.Lowest(j, func(mover int) Plane { return s.planes[mover] }, height); low < height {
			height, joint = low, j
		}
	}
	return height, joint
}
