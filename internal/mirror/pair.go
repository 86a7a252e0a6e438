package mirror

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// A finder holds what is known of a skeleton's symmetry so far.
type finder struct {
	model     *skeleton.Model
	joints    []skeleton.Joint
	children  map[int][]int  // The roots are under -1.
	weight    []int          // The number of joints in each branch.
	byRole    []int          // Each joint's counterpart by its humanoid role, or itself.
	reference *skeleton.Pose // The most symmetrical pose to be had.
	estimated bool           // That pose was worked out from the clips.
	size      float32
	props     []bool // It only carries a mesh, and its origin may be anywhere.

	pairs  []int
	loose  []bool // It hangs from one side and has no counterpart, as a sword does. Its keys stay as they are.
	normal mgl32.Vec3
}

func newFinder(model *skeleton.Model) *finder {
	joints := model.Skeleton.Joints
	f := &finder{model: model, joints: joints, children: map[int][]int{}, weight: make([]int, len(joints)), byRole: identity(len(joints))}
	for j, joint := range joints {
		f.children[joint.Parent] = append(f.children[joint.Parent], j)
	}
	for j, joint := range slices.Backward(joints) {
		f.weight[j]++
		if joint.Parent >= 0 {
			f.weight[joint.Parent] += f.weight[j]
		}
	}
	f.props = make([]bool, len(joints))
	for _, mesh := range model.Meshes {
		f.props[mesh.Joint] = f.weight[mesh.Joint] == 1
	}
	f.reference = anatomy.BindPose(model)
	roles := anatomy.FindRoles(model)
	for role := humanoid.Left.Of(0); role < humanoid.Right.Of(0); role++ {
		if left, right := roles.Rig[role], roles.Rig[role+humanoid.Right.Of(0)-humanoid.Left.Of(0)]; left >= 0 && right >= 0 {
			f.byRole[left], f.byRole[right] = right, left
		}
	}
	// A capture may rest in a heap, and a clip file in mid-stride.
	if !slices.ContainsFunc(model.Meshes, func(mesh *skeleton.Mesh) bool { return mesh.Skin != nil }) {
		if body, err := anatomy.NewBody(model, roles.Rig, anatomy.Hints{}); err == nil && body.Evidence == anatomy.FromMotion {
			f.reference, f.estimated = body.Neutral.Clone(0), true
			body.Apply(f.reference, body.TPosture())
		}
	}
	var box anatomy.Box
	for j := range joints {
		box.Add(f.at(j))
	}
	f.size = box.LongestSide()
	return f
}

func (f *finder) at(joint int) mgl32.Vec3 { return space.Position(f.reference.Matrices[joint]) }

// pairJoints goes by names and roles, which give the plane, and then by places too.
func (f *finder) pairJoints() {
	f.pairAll()
	normal := f.across()
	if normal == (mgl32.Vec3{}) {
		// Nothing is named for its side. A table is as symmetrical in Z as in X, so X has the benefit of the doubt.
		f.normal = space.Front
		inZ := f.pairAll()
		f.normal = space.Left
		normal = space.Left
		if inZ > f.pairAll() {
			normal = space.Front
		}
	}
	f.normal = normal
	f.pairAll()
}

// across returns the direction from one side to the other, where the sides leave the middle, or zero.
func (f *finder) across() (sum mgl32.Vec3) {
	var gaps []mgl32.Vec3
	var widest mgl32.Vec3
	for j, other := range f.pairs {
		if j >= other || f.props[j] {
			continue
		}
		// A pair that starts in one place, as a capture's hip joints may, is judged by its children.
		parent := f.joints[j].Parent
		if parent < 0 || f.at(parent).Sub(f.at(f.pairs[parent])).Len() < 1e-3*f.size {
			gap := f.at(j).Sub(f.at(other)).Mul(float32(f.weight[j]))
			gaps = append(gaps, gap)
			if gap.Len() > widest.Len() {
				widest = gap
			}
		}
	}
	for _, gap := range gaps {
		if gap.Dot(widest) < 0 {
			gap = gap.Mul(-1)
		}
		sum = sum.Add(gap)
	}
	if sum.Len() < 1e-3*f.size {
		return mgl32.Vec3{}
	}
	if axis := space.NearestAxis(sum); space.Between(axis, sum) < 15*space.Degree {
		return mgl32.Vec3{mgl32.Abs(axis[0]), mgl32.Abs(axis[1]), mgl32.Abs(axis[2])}
	}
	return space.Unit(sum)
}

// pairAll pairs joints from the roots down, and returns how many pairs there are.
func (f *finder) pairAll() (count int) {
	f.pairs, f.loose = identity(len(f.joints)), make([]bool, len(f.joints))
	f.pairChildren(-1, -1)
	for j, joint := range f.joints {
		if parent := joint.Parent; parent >= 0 && f.pairs[j] == j {
			f.loose[j] = f.loose[parent] || f.pairs[parent] != parent
		}
		// One thumb may hang from the palm, and the other from the joint after it.
		if k := f.byRole[j]; f.loose[j] && k > j && f.pairs[k] == k && f.joints[k].Parent >= 0 && !slices.Contains(f.model.Skeleton.Chain(nil, k), f.joints[j].Parent) {
			f.pairs[j], f.pairs[k], f.loose[j] = k, j, false
		}
		if j <= f.pairs[j] && !f.loose[j] {
			f.pairChildren(j, f.pairs[j])
		}
		if j < f.pairs[j] {
			count++
		}
	}
	return count
}

// pairChildren tries each kind of evidence in turn, from the strongest.
func (f *finder) pairChildren(parent, other int) {
	ours, theirs := f.children[parent], f.children[other]
	opposites := make([]string, len(ours))
	for i, j := range ours {
		opposites[i] = Name(f.joints[j].Name)
	}
	sided := func(i int) bool { return opposites[i] != f.joints[ours[i]].Name }
	for _, fits := range []func(i, k int) bool{
		func(i, k int) bool {
			return (sided(i) || parent != other) && opposites[i] != "" && opposites[i] == f.joints[k].Name
		},
		func(i, k int) bool { return f.byRole[ours[i]] == k },
		func(i, k int) bool { return f.opposed(ours[i], k) },
		func(i, k int) bool { return sided(i) && letters(opposites[i]) == letters(f.joints[k].Name) },
		func(i, k int) bool {
			return parent != other && initialsDiffer(f.joints[ours[i]].Name, f.joints[k].Name)
		},
		func(i, k int) bool {
			return parent != other && len(ours) == 1 && len(theirs) == 1 && f.sameBone(ours[i], k)
		},
	} {
		for i, j := range ours {
			for _, k := range theirs {
				if j != k && f.pairs[j] == j && f.pairs[k] == k && fits(i, k) {
					f.pairs[j], f.pairs[k] = k, j
				}
			}
		}
	}
}

// initialsDiffer reports whether two names are as "lhand" and "rhand" are.
func initialsDiffer(a, b string) bool {
	return len(a) > 1 && len(b) > 1 && a[1:] == b[1:] && opposites[a[:1]] == b[:1]
}

// letters leaves out the numbers that some exporters give to every joint.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, name)
}

// opposed reports whether two like branches lie opposite each other, once the plane is known.
func (f *finder) opposed(a, b int) bool {
	if f.normal == (mgl32.Vec3{}) || f.weight[a] != f.weight[b] {
		return false
	}
	bone := func(j int) mgl32.Vec3 {
		return f.at(j).Sub(space.Position(space.ParentMatrix(f.reference, j)))
	}
	u, v := bone(a), bone(b)
	if u.Len() < 1e-4*f.size && v.Len() < 1e-4*f.size && len(f.children[a]) == 1 && len(f.children[b]) == 1 {
		return f.opposed(f.children[a][0], f.children[b][0])
	}
	misfit := reflection(f.normal).Mul3x1(u).Sub(v).Len()
	if f.joints[a].Parent == f.joints[b].Parent { // Two joints in the middle are not each other's image.
		apart := mgl32.Abs(u.Sub(v).Dot(f.normal))
		return apart > 1e-3*f.size && misfit < 0.1*apart
	}
	return misfit < 0.1*u.Len()
}

// sameBone reports whether two joints lie about as far from their parents.
func (f *finder) sameBone(a, b int) bool {
	u, v := f.at(a).Sub(f.at(f.joints[a].Parent)).Len(), f.at(b).Sub(f.at(f.joints[b].Parent)).Len()
	return mgl32.Abs(u-v) <= 0.25*max(u, v)+1e-4*f.size
}

func reflection(normal mgl32.Vec3) mgl32.Mat3 {
	return mgl32.Ident3().Sub(normal.OuterProd3(normal).Mul(2))
}

// warnings name the joints that seem to have a counterpart, but hang from something that is not its parent's.
func (f *finder) warnings() (warnings []string) {
	named := make(map[string]bool, len(f.joints))
	for _, joint := range f.joints {
		named[joint.Name] = true
	}
	var strays []string
	for j, joint := range f.joints {
		other := Name(joint.Name)
		if f.pairs[j] == j && (f.byRole[j] != j || other != joint.Name && named[other]) {
			strays = append(strays, joint.Name)
		}
	}
	if len(strays) > 0 {
		warnings = append(warnings, "these joints are not swapped, since their counterparts hang from something else: "+names.Quoted(strays))
	}
	if slices.Equal(f.pairs, identity(len(f.pairs))) {
		warnings = append(warnings, "no joint has a counterpart on the other side, so each is mirrored in X by itself")
	}
	return warnings
}
