package main

import (
	_ "embed"
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
)

//go:embed hero.graph.json
var graphFile []byte

// The hill climbs along Z, and falls away a little to the character's right.
const climb, camber = 0.2, 0.06

func ground(at mgl32.Vec3) (height float32, normal mgl32.Vec3, ok bool) {
	return climb*at.Z() + camber*at.X(), mgl32.Vec3{-camber, 1, -climb}.Normalize(), true
}

// A hero is a character, the animator that chooses its clips, and the IK that fits them to the world.
type hero struct {
	sinew.Character
	animator    *animator.Animator
	speed, wave animator.ParameterID
	stack       *animator.Stack
	look        *animator.Aim
	feet        *animator.Feet
}

func newHero(svc *sinew.Service) (*hero, error) {
	rig, err := svc.Add(demo.Character())
	if err != nil {
		return nil, err
	}
	graph, err := animator.LoadBytes(graphFile, rig)
	if err != nil {
		return nil, err
	}
	h := &hero{}
	if h.Character, err = svc.Spawn(rig); err != nil {
		return nil, err
	}
	if h.animator, err = animator.New(graph, h.Character); err != nil {
		return nil, err
	}

	var misses []error
	parameter := func(name string) animator.ParameterID {
		id, err := graph.Parameter(name)
		misses = append(misses, err)
		return id
	}
	joint := func(name string) int {
		index, err := rig.Joint(name)
		misses = append(misses, err)
		return index
	}
	leg := func(side string) animator.Limb {
		return animator.Limb{Upper: joint("thigh" + side), Lower: joint("shin" + side), Tip: joint("foot" + side), Hinge: mgl32.Vec3{1, 0, 0}}
	}
	h.speed, h.wave = parameter("speed"), parameter("wave")
	h.feet = &animator.Feet{
		Pelvis: joint("hips"), Legs: []animator.Limb{leg(".l"), leg(".r")},
		Toes: []int{joint("toes.l"), joint("toes.r")}, Ground: ground, Weight: 1,
	}
	h.look = &animator.Aim{
		Chain:  []int{joint("upper_chest"), joint("neck"), joint("head")},
		Limits: []float32{0.25, 0.45, 0.7}, Offset: mgl32.Vec3{0, 0.09, 0.09},
	}
	h.stack = animator.NewStack(h.Character, h.feet, h.look) // The feet come first, since they move the pelvis.
	return h, errors.Join(misses...)
}

// update comes before the service's, with the same dt.
func (h *hero) update(dt float64) error {
	err := h.animator.Update(dt)
	// Root motion has carried the character on the level. Keeping it on the hill is the game's job.
	placement := h.Placement()
	height, _, _ := ground(placement.Col(3).Vec3())
	placement.Set(1, 3, height)
	h.Place(placement)
	return errors.Join(err, h.stack.Update(dt))
}
