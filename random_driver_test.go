package sinew_test

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

// This file has what drives some of a city's citizens in every frame: an animator, a stack, or both.

var cityGraph = animator.Definition{
	Parameters: []animator.Parameter{{Name: "x"}},
	Layers: []animator.Layer{{
		States: []animator.State{
			{Name: "blend", Blend: []string{"x"}, Points: []animator.Point{{Clip: "c0", At: []float64{0}}, {Clip: "c1", At: []float64{1}}}},
			{Name: "shared", Clip: "shared0"},
		},
		Transitions: []animator.Transition{
			{From: "blend", To: "shared", When: []string{"x > 0.7"}, Duration: 0.3},
			{From: "shared", To: "blend", When: []string{"x < 0.5"}, Duration: 0.2, Eased: true},
		},
	}},
}

// A driver is a citizen's animator and stack. Which it has is chosen at its birth, and they are made once it is alive.
type driver struct {
	animated, constrained bool
	swinging              bool // Its stack also has a face and springs, of which there is no account but what is drawn.

	animator *animator.Animator
	graph    *animator.Graph
	stack    *animator.Stack
	solving  bool    // The stack has its constraint.
	age      float64 // The account of the constraint's state.
}

// The constraint's joints: one is overridden by the game at times, and the other may hang from it.
const turnedJoint, placedJoint = 0, 8

// The constraint turns one joint on with time, and then puts another beside the second joint.
func turnedBy(age float64) mgl32.Quat { return mgl32.QuatRotate(float32(age), mgl32.Vec3{0, 0, 1}) }

var beside = mgl32.Vec3{0.1, 0.2, 0}

func cityConstraint() *animator.Custom {
	age := new(float64)
	return &animator.Custom{Name: "age", State: age, Solve: func(p *animator.Pose) error {
		*age += p.Delta()
		p.SetRotation(turnedJoint, p.Local(turnedJoint).Rotation.Mul(turnedBy(*age)))
		local := p.Local(placedJoint)
		local.Translation = p.Position(1).Add(beside)
		p.SetLocal(placedJoint, local)
		return nil
	}}
}

// dress gives a model an expression, and springs on a branch.
func dress(model *skeleton.Model) {
	model.Expressions = []skeleton.Expression{{Name: "aa", Binds: []skeleton.MorphBind{{Morph: 1, Weight: 0.5}}}}
	model.Springs = &skeleton.Springs{
		Chains:    model.Skeleton.SpringTree(skeleton.SpringJoint{Joint: 3, Stiffness: 2, Drag: 0.3, Gravity: mgl32.Vec3{0, -1, 0}}, 0.1),
		Colliders: []skeleton.Collider{{Joint: 1, Radius: 0.3}},
	}
	model.Springs.Chains[0].Colliders = []int{0}
}

// constrain does the same to an exact pose.
func (d *driver) constrain(pose *skeleton.Pose) {
	if d.stack == nil || !d.solving {
		return
	}
	pose.Locals[turnedJoint].Rotation = pose.Locals[turnedJoint].Rotation.Mul(turnedBy(d.age))
	pose.Compose()
	pose.Locals[placedJoint].Translation = pose.Matrices[1].Col(3).Vec3().Add(beside)
	pose.Compose()
}

// equip gives a living citizen the animator and the stack that it lacks.
func (c *city) equip(z *citizen) {
	if z.animated && z.animator == nil {
		if c.graphs[z.rig] == nil {
			c.graphs[z.rig] = must(animator.Compile(&cityGraph, z.rig))
		}
		z.graph = c.graphs[z.rig]
		z.animator = must(animator.New(z.graph, z.Character))
	}
	if z.constrained && z.stack == nil {
		z.stack = animator.NewStack(z.Character)
		z.setSolving(z.solving)
	}
}

func (d *driver) setSolving(solving bool) {
	d.solving, d.stack.Constraints = solving, nil
	if solving {
		d.stack.Constraints = []animator.Constraint{cityConstraint()}
	}
	if solving && d.swinging {
		face := &animator.Face{Expressions: map[string]float32{"aa": 0.7}}
		d.stack.Constraints = append(d.stack.Constraints, face, &animator.Springs{Wind: mgl32.Vec3{0.3, 0, 0}, Weight: 0.9})
	}
}

// drive updates every animator and stack. With smooth, it changes nothing of theirs.
func (c *city) drive(dt float64, smooth bool) {
	var err error
	for _, z := range c.citizens() {
		c.equip(z)
		z.unsettled -= dt * z.timeScale
		if z.animator != nil {
			steered := !smooth && c.IntN(2) == 0
			if steered {
				z.animator.SetFloat(must(z.graph.Parameter("x")), c.Float64())
			}
			if steered || !z.animator.Skip(dt) { // A change that waited would make a later frame jump.
				err = errors.Join(err, z.animator.Update(dt))
			}
		}
	}
	for _, z := range c.citizens() {
		if z.stack == nil {
			continue
		}
		if !smooth && c.IntN(6) == 0 {
			z.setSolving(!z.solving)
			z.age = 0
		}
		z.age += dt * z.timeScale
		err = errors.Join(err, z.stack.Update(dt))
	}
	if err != nil {
		c.Error(err)
	}
}

func (z *citizen) snapshot() *sinew.Snapshot {
	if z.animator != nil {
		return must(z.animator.Snapshot())
	}
	return must(z.Snapshot())
}

func (z *citizen) restore(snapshot *sinew.Snapshot) error {
	if z.animator != nil {
		return z.animator.Restore(snapshot)
	}
	return z.Restore(snapshot)
}
