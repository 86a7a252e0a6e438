package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// The numbers that characters hand to shader.wgsl, which colours their shirts by them.
const (
	stranger uint32 = iota
	friend
	player
)

const (
	speed   = 3.6 // Metres a second, which is what the run was made for.
	ring    = 4   // The villagers' distance from the middle, in metres.
	earshot = 1.5
)

// A world is the rules of the game. It knows nothing of the GPU.
type world struct {
	svc             *sinew.Service
	idle, run, wave *sinew.Clip

	hero      sinew.Character
	heading   mgl32.Quat
	villagers []villager
	greeted   int
}

type villager struct {
	sinew.Character
	greeted bool
}

func newWorld(svc *sinew.Service) *world {
	rig := must(svc.Add(demo.Character()))
	w := &world{svc: svc, idle: must(rig.Clip("idle")), wave: must(rig.Clip("wave")), heading: mgl32.QuatIdent()}
	// The game moves the hero, so the clip must not.
	w.run = must(must(rig.Clip("run")).InPlace(must(rig.Joint("root")), skeleton.GroundAxes))

	w.hero = must(svc.Spawn(rig))
	w.hero.SetValue(player)
	const count = 8
	for i := range count {
		v := must(svc.Spawn(rig))
		v.Place(mgl32.HomogRotate3DY(2 * math.Pi * float32(i) / count).Mul4(mgl32.Translate3D(0, 0, -ring)))
		v.Play(w.idle, sinew.At(float64(i)*0.7)) // Out of step with the others.
		v.SetValue(stranger)
		w.villagers = append(w.villagers, villager{Character: v})
	}
	return w
}

// update runs one frame. The hero goes in a direction along the ground, or with zero stands.
func (w *world) update(direction mgl32.Vec3, dt float64) {
	w.steer(direction, float32(dt))
	for i := range w.villagers {
		if v := &w.villagers[i]; !v.greeted && position(v.Character).Sub(position(w.hero)).Len() < earshot {
			v.Play(w.wave, sinew.Fade(0.3))
			v.SetValue(friend)
			v.greeted = true
			w.greeted++
		}
	}
	check(w.svc.Update(dt))
}

// steer calls Play in every frame, which leaves a clip that is already playing alone.
func (w *world) steer(direction mgl32.Vec3, dt float32) {
	if direction == (mgl32.Vec3{}) {
		w.hero.Play(w.idle, sinew.Fade(0.2))
		return
	}
	w.hero.Play(w.run, sinew.Fade(0.2))
	yaw := math.Atan2(float64(direction.X()), float64(direction.Z()))
	w.heading = skeleton.Slerp(w.heading, mgl32.QuatRotate(float32(yaw), mgl32.Vec3{0, 1, 0}), min(1, 12*dt))
	at := position(w.hero).Add(direction.Normalize().Mul(speed * dt))
	w.hero.Place(mgl32.Translate3D(at.Elem()).Mul4(w.heading.Mat4()))
}

// towardsStranger stands in for a player.
func (w *world) towardsStranger() mgl32.Vec3 {
	for _, v := range w.villagers {
		if !v.greeted {
			return position(v.Character).Sub(position(w.hero))
		}
	}
	return mgl32.Vec3{}
}

func position(c sinew.Character) mgl32.Vec3 { return c.Placement().Col(3).Vec3() }

// camera returns the matrix from the world to clip space.
func camera(aspect float32) mgl32.Mat4 {
	view := mgl32.LookAtV(mgl32.Vec3{0, 6, 10}, mgl32.Vec3{0, 0.4, 0.5}, mgl32.Vec3{0, 1, 0})
	// Mathgl's depth runs from -1 to 1, and WebGPU's from 0.
	depth := mgl32.Translate3D(0, 0, 0.5).Mul4(mgl32.Scale3D(1, 1, 0.5))
	return depth.Mul4(mgl32.Perspective(0.6, aspect, 1, 100)).Mul4(view)
}
