package skeleton

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/names"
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

// A Fit is a shape worked out for one skeleton.
type Fit struct {
	Joints  []JointFit
	Weights []float32 // Added to each morph's weight.
	Stride  float32   // What the hips' travel is multiplied by, and so root motion should be.
}

// A JointFit is what a shape does to one local transform.
type JointFit struct {
	Stretch float32    // Multiplies the translation,
	Lift    mgl32.Vec3 // to which this is then added.
	Scale   mgl32.Vec3 // Multiplies the scale.
}

// Apply returns a local transform, shaped.
func (f JointFit) Apply(local Transform) Transform {
	local.Translation = local.Translation.Mul(f.Stretch).Add(f.Lift)
	for a := range local.Scale {
		local.Scale[a] *= f.Scale[a]
	}
	return local
}

// Fit works the shape out for a skeleton. The error lists each name that the
// skeleton lacks and each number that is not finite; the fit that comes with it
// has all the rest.
func (shape *Shape) Fit(s *Skeleton) (*Fit, error) {
	fit := &Fit{Joints: make([]JointFit, len(s.Joints)), Weights: make([]float32, len(s.Morphs)), Stride: 1}
	for j := range fit.Joints {
		fit.Joints[j] = JointFit{Stretch: 1, Scale: mgl32.Vec3{1, 1, 1}}
	}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(shape.Morphs)) {
		faults = append(faults, fit.setMorph(s, name, shape.Morphs[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(shape.Proportions)) {
		faults = append(faults, fit.setProportion(s, name, shape.Proportions[name]))
	}
	if !shape.Floating && len(shape.Proportions) > 0 {
		fit.ground(s)
	}
	if err := errors.Join(faults...); err != nil {
		return fit, fmt.Errorf("shape: %w", err)
	}
	return fit, nil
}

func (f *Fit) setMorph(s *Skeleton, name string, weight float32) error {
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

func (f *Fit) setProportion(s *Skeleton, name string, p Proportion) error {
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
func (f *Fit) ground(s *Skeleton) {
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
// Roots, mesh nodes and IK handles lie low too, but hang from nothing.
func findLeg(s *Skeleton, rest []mgl32.Mat4) (hips, foot int, ok bool) {
	height := func(j int) float32 { return rest[j][13] }
	highest := make([]int, len(rest))
	children := make([]int, len(rest))
	var longest float32
	for j, joint := range s.Joints {
		highest[j] = j
		if joint.Parent >= 0 {
			children[joint.Parent]++
			if height(highest[joint.Parent]) >= height(j) {
				highest[j] = highest[joint.Parent]
			}
		}
		longest = max(longest, height(highest[j])-height(j))
	}
	for j := range rest {
		if height(highest[j])-height(j) > longest/4 && (!ok || height(j) < height(foot)) {
			hips, foot, ok = highest[j], j, true
		}
	}
	for children[hips] < 2 && s.Joints[hips].Parent >= 0 && height(s.Joints[hips].Parent)-height(foot) > (height(hips)-height(foot))/2 {
		hips = s.Joints[hips].Parent
	}
	return hips, foot, ok
}

// restMatrices returns each joint's rest transform in model space, shaped if there is a fit.
func restMatrices(s *Skeleton, fit *Fit) []mgl32.Mat4 {
	matrices := make([]mgl32.Mat4, len(s.Joints))
	for j, joint := range s.Joints {
		if fit != nil {
			joint.Rest = fit.Joints[j].Apply(joint.Rest)
		}
		if matrices[j] = joint.Rest.Matrix(); joint.Parent >= 0 {
			matrices[j] = matrices[joint.Parent].Mul4(matrices[j])
		}
	}
	return matrices
}
