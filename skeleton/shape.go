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
// lacks and each number that is not finite, or nil. A nil shape changes nothing, and is valid.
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
	for _, name := range slices.Sorted(maps.Keys(shape.Morphs)) {
		faults = append(faults, fitMorph(fit, s, name, shape.Morphs[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(shape.Proportions)) {
		faults = append(faults, fitProportion(fit, s, name, shape.Proportions[name]))
	}
	if !shape.Floating && len(shape.Proportions) > 0 {
		ground(fit, s)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, fmt.Errorf("shape: %w", err)
	}
	return fit, nil
}

func fitMorph(f *shaping.Fit, s *Skeleton, name string, weight float32) error {
	if !finite(weight) {
		return fmt.Errorf("morph %q: the weight %v is not finite", name, weight)
	}
	all := make([]string, len(s.Morphs))
	for m, morph := range s.Morphs {
		if all[m] = morph.Name; morph.Name == name {
			f.Weights[m] = weight
		}
	}
	if slices.Contains(all, name) {
		return nil
	}
	m, err := names.Find("morph", name, all)
	if err == nil {
		f.Weights[m] = weight
	}
	return err
}

func fitProportion(f *shaping.Fit, s *Skeleton, name string, p Proportion) error {
	joint, err := s.Find(name)
	if err != nil {
		return err
	}
	if p.Length < 0 || !finite(p.Length) || !finite(p.Scale[:]...) {
		return fmt.Errorf("joint %q: the length must not be negative, and every number must be finite", name)
	}
	if p.Scale != (mgl32.Vec3{}) {
		f.Joints[joint].Scale = p.Scale
	}
	for j, child := range s.Joints {
		if child.Parent == joint && p.Length != 0 {
			f.Joints[j].Stretch = p.Length
		}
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
