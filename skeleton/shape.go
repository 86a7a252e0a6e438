package skeleton

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/hanging"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/internal/shaping"
)

// A Shape makes one body differ from another under every clip. It is keyed by
// name, so it suits any skeleton that has those names.
type Shape struct {
	// Morphs are added to the weights that the clips give, for every morph of that name.
	Morphs map[string]float32
	// Proportions are keyed as for [Skeleton.Find].
	Proportions map[string]Proportion
	// Floating leaves the hips where they are. By default their height and
	// travel follow the legs' length, so that the feet stay on the ground.
	Floating bool
}

// A Proportion resizes one bone. A field that is zero changes nothing.
type Proportion struct {
	Length float32    // Multiplies the distance from the joint to its children.
	Scale  mgl32.Vec3 // Multiplies the joint's scale, and so all that hangs from it.
}

// Validate returns an error that lists each name of the shape that a skeleton
// lacks and each number that is not finite or is far too large, or nil. A nil shape changes nothing, and is valid.
func (shape *Shape) Validate(s *Skeleton) error {
	if err := s.Validate(); err != nil || shape == nil {
		return err
	}
	_, err := shape.fit(s)
	return err
}

func (shape *Shape) clone() *Shape {
	if shape == nil {
		return nil
	}
	copied := *shape
	copied.Morphs, copied.Proportions = maps.Clone(shape.Morphs), maps.Clone(shape.Proportions)
	return &copied
}

func (shape *Shape) fit(s *Skeleton) (*shaping.Fit, error) {
	fit := shaping.None(len(s.Joints), len(s.Morphs))
	var faults []error
	morphs := indexNames(s.Morphs, func(m *Morph) string { return m.Name })
	for _, name := range slices.Sorted(maps.Keys(shape.Morphs)) {
		faults = append(faults, fitMorph(fit, s, name, morphs[name], shape.Morphs[name]))
	}
	joints, lengths := indexNames(s.Joints, func(j *Joint) string { return j.Name }), make([]float32, len(s.Joints))
	for _, name := range slices.Sorted(maps.Keys(shape.Proportions)) {
		faults = append(faults, fitProportion(fit, lengths, s, name, joints[name], shape.Proportions[name]))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, fmt.Errorf("shape: %w", err)
	}
	if len(shape.Proportions) == 0 {
		return fit, nil
	}
	for j, joint := range s.Joints {
		if joint.Parent >= 0 && lengths[joint.Parent] != 0 {
			fit.Joints[j].Stretch = lengths[joint.Parent]
		}
	}
	if !shape.Floating {
		ground(fit, s)
	}
	if j := slices.IndexFunc(restMatrices(s, fit), overflows); j >= 0 {
		return nil, fmt.Errorf("shape: its proportions make joint %q too large, or too far away, to work with", s.UniqueName(j))
	}
	return fit, nil
}

// overflows reports whether the squares of a matrix's numbers, which lengths and normals need, are too large to hold.
func overflows(m mgl32.Mat4) bool {
	return slices.ContainsFunc(m[:], func(x float32) bool { return !finite(x * x) })
}

// indexNames returns the indices of the items that have each name.
func indexNames[T any](items []T, name func(*T) string) map[string][]int {
	indices := make(map[string][]int, len(items))
	for i := range items {
		indices[name(&items[i])] = append(indices[name(&items[i])], i)
	}
	return indices
}

// fitMorph takes the morphs that have the name. With none, it may be an index.
func fitMorph(f *shaping.Fit, s *Skeleton, name string, named []int, weight float32) error {
	if !finite(weight * weight) {
		return fmt.Errorf("morph %q: the weight %v is not finite, or is far too large", name, weight)
	}
	if m, isIndex := names.Index(name); named == nil && isIndex && m < len(s.Morphs) {
		named = []int{m}
	}
	for _, m := range named {
		f.Weights[m] = weight
	}
	if named != nil {
		return nil
	}
	all := make([]string, len(s.Morphs))
	for m, morph := range s.Morphs {
		all[m] = morph.Name
	}
	return names.Missing("morph", name, all)
}

// fitProportion takes the joints that have the name. Unless there is one, it may be a path or an index.
func fitProportion(f *shaping.Fit, lengths []float32, s *Skeleton, name string, named []int, p Proportion) error {
	if len(named) != 1 {
		joint, err := s.Find(name)
		if err != nil {
			return err
		}
		named = []int{joint}
	}
	if p.Length < 0 || !finite(p.Length) || !finite(p.Scale[:]...) {
		return fmt.Errorf("joint %q: the length must not be negative, and every number must be finite", name)
	}
	if p.Scale != (mgl32.Vec3{}) {
		f.Joints[named[0]].Scale = p.Scale
	}
	if p.Length != 0 {
		lengths[named[0]] = p.Length
	}
	return nil
}

// ground keeps the sole where it is at rest. Scaling the hips' translation,
// rather than lifting them, keeps it there in a crouch and a stride too.
func ground(f *shaping.Fit, s *Skeleton) {
	rest := restMatrices(s, nil)
	hips, foot, ok := findLeg(s, rest)
	toFoot, invertible := Inverse(rest[foot])
	if !ok || !invertible {
		return
	}
	floor := min(0, rest[foot][13])
	sole := toFoot.Mul4x1(mgl32.Vec4{rest[foot][12], floor, rest[foot][14], 1})
	shaped := restMatrices(s, f)
	if length := shaped[hips][13] - shaped[foot].Mul4x1(sole)[1]; length > 0 {
		f.Stride = length / (rest[hips][13] - floor)
	}
	// Joints above the hips may be scaled already, which counts towards the stride.
	chain := s.Chain(nil, hips)
	grown := float32(1)
	for _, j := range chain {
		f.Joints[j].Stretch = f.Stride / grown
		if size := mgl32.Abs(f.Joints[j].Scale[1]); size > 0 {
			grown *= size
		}
	}
	f.Joints[chain[0]].Lift[1] = floor - restMatrices(s, f)[foot].Mul4x1(sole)[1]
}

// findLeg returns the lowest joint that hangs well below an ancestor, and the
// joint that it hangs from: the highest ancestor, or the first fork above that.
func findLeg(s *Skeleton, rest []mgl32.Mat4) (hips, foot int, ok bool) {
	parents, heights, children := make([]int, len(rest)), make([]float32, len(rest)), make([]int, len(rest))
	for j, joint := range s.Joints {
		parents[j], heights[j] = joint.Parent, rest[j][13]
		if joint.Parent >= 0 {
			children[joint.Parent]++
		}
	}
	tops := hanging.Tops(parents, heights)
	_, foot = hanging.Joints(tops, heights)
	if foot < 0 {
		return 0, 0, false
	}
	hips = tops[foot]
	for children[hips] < 2 && parents[hips] >= 0 && heights[parents[hips]]-heights[foot] > (heights[hips]-heights[foot])/2 {
		hips = parents[hips]
	}
	return hips, foot, true
}

// restMatrices returns each joint's rest transform in model space, shaped if there is a fit.
func restMatrices(s *Skeleton, fit *shaping.Fit) []mgl32.Mat4 {
	matrices := make([]mgl32.Mat4, len(s.Joints))
	for j, joint := range s.Joints {
		if fit != nil {
			fit.Joints[j].Apply(&joint.Rest.Translation, &joint.Rest.Scale)
		}
		if matrices[j] = joint.Rest.Matrix(); joint.Parent >= 0 {
			matrices[j] = matrices[joint.Parent].Mul4(matrices[j])
		}
	}
	return matrices
}
