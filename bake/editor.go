package bake

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/internal/mirror"
	"github.com/sinew/sinew/skeleton"
)

// An editor edits one model's clips, and measures the model at most once for all of them.
// An edit that finds nothing to do returns the clip that it was given.
type editor struct {
	model  *skeleton.Model
	levers func() *levers
	legs   func() *gait.Legs // Nil for a model with none.
	roles  func() *anatomy.Roles
	mirror func() *mirror.Mirror
	body   func() bodyJoints
}

func newEditor(model *skeleton.Model) *editor {
	e := &editor{model: model}
	e.levers = sync.OnceValue(func() *levers { return newLevers(model) })
	e.legs = sync.OnceValue(func() *gait.Legs {
		legs, _ := gait.FindLegs(model)
		return legs
	})
	e.roles = sync.OnceValue(func() *anatomy.Roles { return new(anatomy.FindRoles(model)) })
	e.mirror = sync.OnceValue(func() *mirror.Mirror { return mirror.Find(model) })
	e.body = sync.OnceValue(e.findBody)
	return e
}

// editorFor checks the arguments of an edit.
func editorFor(model *skeleton.Model, clip *skeleton.Clip) (*editor, error) {
	if err := errors.Join(model.Validate(), clip.Validate()); err != nil {
		return nil, err
	}
	if clip.Skeleton != model.Skeleton {
		return nil, fmt.Errorf("the clip %q is not on the model's skeleton; see Clip.Bind", clip.Name)
	}
	return newEditor(model), nil
}

func editClip(model *skeleton.Model, clip *skeleton.Clip, edit func(*editor, *skeleton.Clip) (*skeleton.Clip, error)) (*skeleton.Clip, error) {
	e, err := editorFor(model, clip)
	if err != nil {
		return nil, err
	}
	return checkedClip(edit(e, clip))
}

// checkedClip catches numbers that overflow in an edit.
func checkedClip(clip *skeleton.Clip, err error) (*skeleton.Clip, error) {
	if err == nil {
		err = clip.Validate()
	}
	if err != nil {
		return nil, err
	}
	return clip, nil
}

func (e *editor) isHumanoid() bool { return len(e.roles().Missing()) == 0 }

// bodyJoints are the joints that carry a character about.
type bodyJoints struct {
	hips  int     // The highest joint that is a part of the body.
	root  int     // The one on the ground above it, or -1.
	top   int     // The hips, or their ancestor that hangs from the root, or would if there were one.
	chain []int   // From the top of the skeleton to the hips.
	leg   float32 // A leg's length, or half of the size of what has none.
}

func (e *editor) findBody() bodyJoints {
	s, l := e.model.Skeleton, e.levers()
	b := bodyJoints{hips: e.findHips(), root: -1, leg: l.size / 2}
	if legs := e.legs(); legs != nil {
		b.leg = legs.Length
	}
	b.chain = s.Chain(nil, b.hips)
	height := l.rest.Matrices[b.hips][13]
	grounded := func(j int) bool { return height > b.leg/4 && l.rest.Matrices[j][13] < height/4 }
	moving := movingJoints(s, e.model.Clips)
	for _, j := range b.chain[:len(b.chain)-1] {
		inSkin := slices.ContainsFunc(e.model.Meshes, func(mesh *skeleton.Mesh) bool { return mesh.Skin != nil && slices.Contains(mesh.Skin.Joints, j) })
		if j == e.roles().Rig[humanoid.Root] || isRootName(s.Joints[j].Name) || grounded(j) && (inSkin || moving[j]) {
			b.root = j
		}
	}
	b.top = b.hips
	for _, j := range slices.Backward(b.chain) {
		if j == b.root || b.root < 0 && j != b.hips && (grounded(j) || !moving[j]) {
			break
		}
		b.top = j
	}
	return b
}

// findHips goes by roles, else by the skin, the legs and the clips. Where a joint is named as a root, it looks only below that.
func (e *editor) findHips() int {
	if e.isHumanoid() {
		return e.roles().Rig[humanoid.Hips]
	}
	s, deforms := e.model.Skeleton, space.Deformers(e.model)
	within := slices.Repeat(skeleton.Mask{1}, len(s.Joints))
	for j, joint := range s.Joints {
		if isRootName(joint.Name) && !isLeaf(s, j) {
			within = s.NewMask().SetBranch(s, j, 1)
			within[j] = 0
			break
		}
	}
	moving := movingJoints(s, e.model.Clips)
	for _, fits := range []func(j int) bool{
		func(j int) bool { return deforms[j] && e.levers().carries[j] },
		func(j int) bool { return e.legs() != nil && j == e.legs().Hips },
		func(j int) bool { return moving[j] },
	} {
		for j := range s.Joints {
			if within[j] > 0 && fits(j) {
				return j
			}
		}
	}
	return slices.Index(within, 1)
}

// children returns the joints that hang from one, or the roots for -1, apart from those that key a face.
func (e *editor) children(parent int) (children []int) {
	for j, joint := range e.model.Skeleton.Joints {
		if joint.Parent == parent && !keysFace(e.model, j) {
			children = append(children, j)
		}
	}
	return children
}

// Mirror returns a clip of a model with left and right swapped, whatever axes the joints have. Morphs, events
// and curves that are named for a side change sides too. Bones keep their lengths, and mirroring twice gives the clip back.
func Mirror(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, (*editor).mirrored)
}

func (e *editor) mirrored(clip *skeleton.Clip) (*skeleton.Clip, error) {
	return e.mirror().Clip(clip), nil
}

// yawMatrix turns about +Y around one point, and then takes that point to another.
func yawMatrix(from mgl32.Vec3, yaw float32, to mgl32.Vec3) mgl32.Mat4 {
	return mgl32.Translate3D(to.Elem()).Mul4(mgl32.HomogRotate3DY(yaw)).Mul4(mgl32.Translate3D(from.Mul(-1).Elem()))
}

// inSpace returns a movement in model space as a movement in the space of a matrix.
func inSpace(matrix, movement mgl32.Mat4) mgl32.Mat4 {
	inverse, ok := skeleton.Inverse(matrix)
	if !ok {
		return mgl32.Ident4()
	}
	return inverse.Mul4(movement).Mul4(matrix)
}
