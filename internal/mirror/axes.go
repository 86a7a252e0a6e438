package mirror

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// jointMaps finds, from the roots down, the orthogonal matrix that takes each joint's axes to its counterpart's.
func (f *finder) jointMaps() []jointMap {
	maps, toOther := make([]jointMap, len(f.joints)), make([]mgl32.Mat3, len(f.joints))
	symmetrical := f.symmetrical()
	for j, joint := range f.joints {
		if f.loose[j] {
			maps[j] = unchanged
			continue
		}
		above := reflection(f.normal)
		if theirs := f.joints[f.pairs[j]].Parent; joint.Parent >= 0 && f.pairs[joint.Parent] == theirs {
			above = toOther[joint.Parent]
		} else if joint.Parent >= 0 {
			turn := func(j int) mgl32.Mat3 { return orientation(skeleton.Decompose(f.reference.Matrices[j])) }
			above = axes(turn(theirs).Transpose().Mul3(above).Mul3(turn(joint.Parent)))
		}
		if other := f.pairs[j]; other < j {
			toOther[j] = toOther[other].Transpose()
		} else {
			toOther[j] = f.axesOf(j, above, symmetrical)
		}
		maps[j] = f.mapOf(j, above, toOther[j], symmetrical)
	}
	return maps
}

// symmetrical reports whether the reference pose was made so, apart from a few joints.
func (f *finder) symmetrical() bool {
	var pairs, lopsided int
	for j, other := range f.pairs {
		if j < other && !f.props[j] {
			pairs++
			if space.Reject(f.at(j).Sub(f.at(other)), f.normal).Len() > 0.05*f.size {
				lopsided++
			}
		}
	}
	return !f.estimated && 5*lopsided <= pairs
}

// axesOf trusts the reference pose as far as the bones bear it out. Where that is lopsided it falls
// back on what nearly every rig does: each axis of a joint is plus or minus an axis of its counterpart.
func (f *finder) axesOf(j int, above mgl32.Mat3, symmetrical bool) mgl32.Mat3 {
	const exact, fair = 2 * space.Degree, 15 * space.Degree
	locals, other := f.reference.Locals, f.pairs[j]
	posed := axes(orientation(locals[other]).Transpose().Mul3(above).Mul3(orientation(locals[j])))
	if j == other {
		posed = axes(posed.Add(posed.Transpose())) // Rounding must not build up along the spine.
	}
	misfit, limit := f.misfit(j, posed), float32(fair)
	if symmetrical || f.props[j] {
		if misfit < exact {
			return posed
		}
		limit = misfit / 4
	}
	best, nearest := posed, float32(0) // A trace of 0 is a turn of 120 degrees.
	for _, m := range axisSwaps {
		near := m.Transpose().Mul3(posed).Trace()
		if near > nearest && m.Det()*posed.Det() > 0 && (j != other || m == m.Transpose()) && f.misfit(j, m) < limit {
			best, nearest = m, near
		}
	}
	return best
}

// misfit returns the mean angle by which a matrix fails to take a joint's bones to its counterpart's.
func (f *finder) misfit(j int, toOther mgl32.Mat3) float32 {
	var sum, total float32
	for _, child := range f.children[j] {
		ours, theirs := f.reference.Locals[child].Translation, f.reference.Locals[f.pairs[child]].Translation
		if f.loose[child] || f.props[child] || f.joints[f.pairs[child]].Parent != f.pairs[j] ||
			f.pairs[child] == child && (f.carriesBody(child) || f.weight[child] == 1 && len(f.children[j]) > 1) {
			continue // Where a prop hangs, or where the body stands, says nothing about axes.
		}
		weight := ours.Len() * float32(f.weight[child])
		sum, total = sum+weight*space.Between(toOther.Mul3x1(ours), theirs), total+weight
	}
	return sum / max(total, mgl32.MinNormal)
}

// carriesBody reports whether a joint is the hips or above them.
func (f *finder) carriesBody(j int) bool {
	for ; j >= 0; j = f.joints[j].Parent {
		for _, sibling := range f.children[f.joints[j].Parent] {
			if sibling != j && f.weight[sibling] > 2 {
				return false
			}
		}
	}
	return true
}

func (f *finder) mapOf(j int, above, toOther mgl32.Mat3, symmetrical bool) jointMap {
	other := f.pairs[j]
	ours, theirs := f.reference.Locals[j], f.reference.Locals[other]
	if f.estimated {
		ours.Translation, theirs.Translation = f.joints[j].Rest.Translation, f.joints[other].Rest.Translation
	}
	units := ratio(space.Scale(space.ParentMatrix(f.reference, other).Mat3().Mat4()), space.Scale(space.ParentMatrix(f.reference, j).Mat3().Mat4()))
	m := jointMap{linear: above.Transpose().Mul(units)}
	// The offset keeps each bone's own length. In a lopsided pose a large one is movement, as of the hips or an IK foot.
	m.offset = ours.Translation.Sub(m.linear.Mul3x1(theirs.Translation))
	if !symmetrical && !f.props[j] && (j == other && f.carriesBody(j) || m.offset.Len() > ours.Translation.Len()/3) {
		m.offset = mgl32.Vec3{}
	}
	// Both matrices reflect, or neither does, and two reflections make a turn once each is negated.
	after, sign := signs(theirs.Scale).Mul3(toOther).Mul3(signs(ours.Scale)), float32(math.Copysign(1, float64(above.Det())))
	m.before, m.after = turnOf(above.Transpose().Mul(sign)), turnOf(after.Mul(sign))
	m.axes = nearestOrder(toOther, j == other)
	if other < j {
		for a, axis := range nearestOrder(toOther.Transpose(), false) {
			m.axes[axis] = a
		}
	}
	for a, axis := range m.axes {
		m.factors[a] = ratio(ours.Scale[a], theirs.Scale[axis])
	}
	return m
}

func ratio(a, b float32) float32 {
	if r := a / b; r != 0 && mgl32.Abs(r) < math.MaxFloat32 {
		return r
	}
	return 1
}

func turnOf(m mgl32.Mat3) mgl32.Quat { return space.Rotation(m.Mat4()) }

func signs(scale mgl32.Vec3) (m mgl32.Mat3) {
	for a, size := range scale {
		m[4*a] = float32(math.Copysign(1, float64(size)))
	}
	return m
}

// orientation returns a transform's axes, at unit length.
func orientation(t skeleton.Transform) mgl32.Mat3 {
	return skeleton.Transform{Rotation: t.Rotation, Scale: signs(t.Scale).Diag()}.Matrix().Mat3()
}

// axes makes a matrix orthogonal again, and exactly a swap of axes if it is one but for rounding.
func axes(m mgl32.Mat3) mgl32.Mat3 {
	m = m.Mul(1 / m.Col(0).Len())
	m = m.Add(m.Inv().Transpose()).Mul(0.5)
	for _, swap := range axisSwaps {
		if m.ApproxFuncEqual(swap, func(a, b float32) bool { return mgl32.Abs(a-b) < 2e-6 }) {
			return swap
		}
	}
	return m
}

var orders = [][3]int{{0, 1, 2}, {1, 0, 2}, {2, 1, 0}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}}

// nearestOrder returns the axis that a matrix takes each axis nearest to. A joint in the middle can only swap two.
func nearestOrder(m mgl32.Mat3, middle bool) (best [3]int) {
	var most float32
	for i, order := range orders {
		sum := mgl32.Abs(m.At(order[0], 0)) + mgl32.Abs(m.At(order[1], 1)) + mgl32.Abs(m.At(order[2], 2))
		if sum > most && (!middle || i < 4) {
			best, most = order, sum
		}
	}
	return best
}

// axisSwaps are the 48 matrices that take each axis to plus or minus an axis.
var axisSwaps = func() (all []mgl32.Mat3) {
	for _, order := range orders {
		for negated := range 8 {
			var m mgl32.Mat3
			for a, axis := range order {
				m.Set(axis, a, float32(1-2*(negated>>a&1)))
			}
			all = append(all, m)
		}
	}
	return all
}()
