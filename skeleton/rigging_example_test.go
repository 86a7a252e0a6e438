package skeleton_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// upright returns joints that each stand 1 m above the last.
func upright(names ...string) *skeleton.Skeleton {
	s := &skeleton.Skeleton{}
	for j, name := range names {
		joint := skeleton.Joint{Name: name, Parent: j - 1, Rest: skeleton.Identity()}
		joint.Rest.Translation[1] = float32(min(j, 1))
		s.Joints = append(s.Joints, joint)
	}
	return s
}

// Package animator's Springs constraint then swings them.
func ExampleSkeleton_SpringTree() {
	s := upright("head", "antenna1", "antenna2")
	springs := &skeleton.Springs{Chains: s.SpringTree(skeleton.SpringJoint{Joint: 1, Stiffness: 2, Drag: 0.4}, 0.5)}
	chain := &springs.Chains[0]
	fmt.Println(len(chain.Swinging()), "joints swing, with the tip at", chain.Tip, springs.Validate(s))
	// Output: 2 joints swing, with the tip at [0 0.5 0] <nil>
}

// A smile that is half shown takes half of the mouth from speech.
func ExampleRigging_Express() {
	const smile, jaw = 0, 1
	face := skeleton.Rigging{Expressions: []skeleton.Expression{
		{Name: "happy", Binds: []skeleton.MorphBind{{Morph: smile, Weight: 1}}, Mouth: skeleton.ExpressionOverrideBlend},
		{Name: "aa", Binds: []skeleton.MorphBind{{Morph: jaw, Weight: 0.8}}},
	}}
	morphs := make([]float32, 2)
	face.Express(morphs, []float32{0.5, 1})
	fmt.Println(morphs)
	// Output: [0.5 0.4]
}

// The eye turns a third as far as the gaze.
func ExampleModel_GazeAt() {
	const head, eye = 0, 1
	third := skeleton.GazeRange{Input: mgl32.DegToRad(90), Output: mgl32.DegToRad(30)}
	model := &skeleton.Model{Skeleton: upright("head", "eye")}
	model.LookAt = &skeleton.LookAt{Head: head, LeftEye: eye, RightEye: -1, Inner: third, Outer: third}

	gaze := model.GazeAt(mgl32.Ident4(), mgl32.Vec3{1, 0, 1})
	turned := skeleton.GazeOf(model.EyeRotation(eye, gaze))
	fmt.Printf("%.0f° to the left, and the eye %.0f°\n", mgl32.RadToDeg(gaze.Yaw), mgl32.RadToDeg(turned.Yaw))
	// Output: 45° to the left, and the eye 15°
}

// A twist joint takes half of the hand's roll.
func ExamplePose_Constrain() {
	const twist, hand = 1, 2
	model, up := &skeleton.Model{Skeleton: upright("forearm", "twist", "hand")}, mgl32.Vec3{0, 1, 0}
	model.Constraints = []skeleton.JointConstraint{{Kind: skeleton.ConstraintRoll, Joint: twist, Source: hand, Axis: up, Weight: 0.5}}

	pose := skeleton.NewPose(model, 0)
	pose.Locals[hand].Rotation = mgl32.QuatRotate(mgl32.DegToRad(120), up)
	pose.Constrain()
	fmt.Printf("%.2f\n", pose.Locals[twist].Rotation.Rotate(mgl32.Vec3{0, 0, 1}).Z()) // The cosine of 60°.
	// Output: 0.50
}

func ExampleChainIK() {
	const tip = 3
	pose := skeleton.NewPose(&skeleton.Model{Skeleton: upright("tail1", "tail2", "tail3", "tip")}, 0)
	var chain []skeleton.IKJoint
	for j := range tip {
		chain = append(chain, skeleton.IKJoint{Matrix: pose.Matrices[j], Local: pose.Locals[j]})
	}
	ik := skeleton.ChainIK{Target: mgl32.Vec3{1.5, 2, 0.5}, Weight: 1}
	for j, rotation := range ik.Solve(nil, chain, pose.Matrices[tip].Col(3).Vec3()) {
		pose.Locals[j].Rotation = rotation
	}
	pose.Compose()
	fmt.Printf("%.2f\n", pose.Matrices[tip].Col(3).Vec3())
	// Output: [1.50 2.00 0.50]
}

// A still pose is cut to another, and the difference dies away over a second.
func ExampleInertia() {
	model := &skeleton.Model{Skeleton: upright("root")}
	before, pose := skeleton.NewPose(model, 0), skeleton.NewPose(model, 0)
	before.Locals[0].Translation[0] = 8

	var inertia skeleton.Inertia
	if err := inertia.Begin(1, [2]*skeleton.Pose{before, before}, [2]*skeleton.Pose{pose, pose}, 0.001); err != nil {
		fmt.Println(err)
	}
	for _, elapsed := range []float64{0, 0.5, 1} {
		pose.Sample(nil, 0)
		inertia.Apply(pose, elapsed)
		fmt.Println(pose.Locals[0].Translation.X())
	}
	// Output:
	// 8
	// 4
	// 0
}

func ExampleClip_Curve() {
	swing := &skeleton.Clip{Duration: 1, Curves: []skeleton.Curve{{Name: "grip", Times: []float32{0, 1}, Values: []float32{0, 10}}}}
	fmt.Println(swing.Curve("grip").Sample(0.25))
	// Output: 2.5
}
