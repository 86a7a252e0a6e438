package skeleton

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/shaping"
)

// A Slot names the place where a pose is drawn. A character of the service has one.
type Slot uint64

// A Pose links a model and a draw slot to joint matrices and morph weights.
// It owns its scratch memory, so that sampling, blending and skinning allocate
// nothing, and one goroutine uses it at a time.
type Pose struct {
	Locals   []Transform  // Each joint in its parent's space. After changing them, call Compose.
	Matrices []mgl32.Mat4 // Each joint in model space.
	Weights  []float32    // One for each of Skeleton.Morphs.

	// Updated is set by whoever writes Matrices or Weights, as the methods here
	// do, and cleared by the upload. So a still pose is uploaded once.
	Updated bool

	model   *Model
	slot    Slot
	shape   *Shape // The pose's own copy, which never changes.
	blender blender
	skinner skinner
	shaped
}

type shaped = shaping.Holder

// NewPose returns a valid model's bind pose, in which its meshes show
// undeformed. A pose that is not drawn can have the slot 0.
func NewPose(model *Model, slot Slot) *Pose {
	s := model.Skeleton
	p := &Pose{
		Locals:   make([]Transform, len(s.Joints)),
		Matrices: make([]mgl32.Mat4, len(s.Joints)),
		Weights:  make([]float32, len(s.Morphs)),
		model:    model,
		slot:     slot,
		blender:  newBlender(s),
		skinner:  newSkinner(model),
	}
	p.Bind()
	return p
}

// Clone returns a copy for another slot. It shares the model and the shape, and nothing that changes.
func (p *Pose) Clone(slot Slot) *Pose {
	return &Pose{
		Locals:   slices.Clone(p.Locals),
		Matrices: slices.Clone(p.Matrices),
		Weights:  slices.Clone(p.Weights),
		Updated:  true,
		model:    p.model,
		slot:     slot,
		shape:    p.shape,
		shaped:   p.shaped,
		blender:  newBlender(p.model.Skeleton),
		skinner:  newSkinner(p.model),
	}
}

// CloneAtBind returns a fresh pose for another slot: the bind pose, with this
// pose's shape applied to it and to every pose after. With no shape it is [NewPose].
func (p *Pose) CloneAtBind(slot Slot) *Pose {
	fresh := NewPose(p.model, slot)
	if p.shape != nil {
		fresh.shape, fresh.shaped = p.shape, p.shaped
		fresh.applyShape()
		fresh.Compose()
	}
	return fresh
}

// Model returns the model that is posed.
func (p *Pose) Model() *Model { return p.model }

// Slot returns where the pose is drawn.
func (p *Pose) Slot() Slot { return p.slot }

// Shape returns a copy of the shape that [Pose.SetShape] was given, or nil.
func (p *Pose) Shape() *Shape { return p.shape.clone() }

// SetShape applies a shape to every pose from now on, and shows the shaped
// rest pose until the next. Nil takes the shape away. An error changes nothing.
func (p *Pose) SetShape(shape *Shape) error {
	if err := p.validateLengths(); err != nil {
		return err
	}
	var fit *shaping.Fit
	if shape != nil {
		var err error
		if fit, err = shape.fit(p.model.Skeleton); err != nil {
			return err
		}
	}
	p.shape, p.shaped = shape.clone(), shaping.Hold(fit)
	p.Blend(nil)
	return nil
}

// Bind sets the bind pose, with no shape and every morph weight 0. A joint that
// skins bind differently follows the first, and one in no skin keeps its rest
// transform.
func (p *Pose) Bind() {
	joints := p.model.Skeleton.Joints
	clear(p.Matrices)
	clear(p.Weights)
	for _, mesh := range slices.Backward(p.model.Meshes) {
		if mesh.Skin == nil {
			continue
		}
		for i, joint := range mesh.Skin.Joints {
			if bind, ok := Inverse(mesh.Skin.InverseBinds[i]); ok {
				p.Matrices[joint] = bind
			}
		}
	}
	for j, joint := range joints {
		parent := p.parentMatrix(j)
		p.Locals[j] = joint.Rest
		if p.Matrices[j] == (mgl32.Mat4{}) {
			p.Matrices[j] = parent.Mul4(joint.Rest.Matrix())
		} else if inverse, ok := Inverse(parent); ok {
			p.Locals[j] = Decompose(inverse.Mul4(p.Matrices[j]))
		}
	}
	p.Updated = true
}

// Sample sets the pose to one clip's at a time, which is clamped to the clip.
// A nil clip gives the rest pose, and so does one on another skeleton; see [Clip.Bind].
func (p *Pose) Sample(clip *Clip, time float64) {
	p.Blend([]Layer{{Weight: 1, Plays: []Play{{Clip: clip, Time: time, Weight: 1}}}})
}

// Blend sets the pose to the layers, lowest first, then applies the shape and the overrides.
func (p *Pose) Blend(layers []Layer, overrides ...Override) {
	p.blender.blend(layers, p.Locals, p.Weights)
	p.applyShape()
	p.applyOverrides(overrides)
	p.Compose()
}

func (p *Pose) applyShape() {
	fit := shaping.Of(p)
	if fit == nil {
		return
	}
	for j := range p.Locals {
		fit.Joints[j].Apply(&p.Locals[j].Translation, &p.Locals[j].Scale)
	}
	for m, weight := range fit.Weights {
		p.Weights[m] += weight
	}
}

func (p *Pose) applyOverrides(overrides []Override) {
	for _, override := range overrides {
		if within(override.Joint, p.Locals) {
			p.Locals[override.Joint] = override.Apply(p.Locals[override.Joint])
		}
	}
}

// Compose works out Matrices from Locals.
func (p *Pose) Compose() {
	for j, local := range p.Locals {
		p.Matrices[j] = p.parentMatrix(j).Mul4(local.Matrix())
	}
	p.Updated = true
}

func (p *Pose) parentMatrix(joint int) mgl32.Mat4 {
	if parent := p.model.Skeleton.Joints[joint].Parent; parent >= 0 {
		return p.Matrices[parent]
	}
	return mgl32.Ident4()
}
