package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
)

const (
	turnRate   = 10   // Radians a second.
	lockedPace = 0.7  // Of the top speed.
	girth      = 0.25 // How near the hero comes to a wall,
	tallest    = 0.25 // and the tallest step that he takes, up or down.
)

// control tells the graph what the player wants.
func (g *game) control(in input) {
	moving, velocity, facing := g.hero.InState(sinew.Body, "move"), in.stick.Mul(g.topSpeed), in.stick
	if in.lock {
		velocity, facing = velocity.Mul(lockedPace), level(partnerAt.Sub(g.place))
	}
	if moving && facing != (vec{}) {
		most := turnRate * dt * g.hero.Character().TimeScale()
		turn := math.Remainder(math.Atan2(float64(facing[0]), float64(facing[2]))-float64(g.heading), 2*math.Pi)
		g.heading += float32(max(-most, min(turn, most)))
	}
	own := mgl32.Rotate3DY(-g.heading).Mul3x1(velocity)
	g.hero.SetFloat(g.left, float64(own[0]))
	g.hero.SetFloat(g.ahead, float64(own[2]))
	g.hero.SetFloat(g.speed, float64(g.velocity().Len()))

	stabbing := g.hero.Status(g.arms).Shot != ""
	switch {
	case in.attack: // The graph keeps the press for a while, in case a cancel window is about to open.
		g.hero.Fire(g.attack)
		g.hero.StopShot(g.arms, 0.1)
	case in.stab && moving && !stabbing:
		g.hero.PlayShot(g.arms, "stab")
	case in.vault && moving:
		g.startVault()
	}
}

// velocity returns the hero's, in his own space, as far as damping has brought it.
func (g *game) velocity() vec {
	return vec{float32(g.hero.Value(g.left)), 0, float32(g.hero.Value(g.ahead))}
}

// startVault takes the hero over the wall, squarely, from wherever he is near it.
func (g *game) startVault() {
	top := vec{g.place[0], wall.Max[1], (wall.Min[2] + wall.Max[2]) / 2}
	away := level(top.Sub(g.place))
	if away.Len() > 1.6 || heightAt(top) == 0 || mgl32.Rotate3DY(-g.heading).Mul3x1(away)[2] < away.Len()/2 {
		return
	}
	g.hero.Warp("rise", top, away)
	g.hero.Warp("drop", level(top).Add(away.Normalize()), away)
	g.hero.Fire(g.vault)
}

// move carries the hero: by the stick while he is free, and otherwise by his clips.
func (g *game) move() {
	travel := g.hero.Travel()
	if g.hero.InState(sinew.Body, "move") {
		travel.Translation, travel.Yaw = g.velocity().Mul(float32(dt*g.hero.Character().TimeScale())), 0
	}
	step := mgl32.Rotate3DY(g.heading).Mul3x1(travel.Translation)
	g.place, g.heading = g.place.Add(step), g.heading+travel.Yaw
	if g.hero.InState(sinew.Body, "vault") {
		return
	}
	if apart, least := level(g.place.Sub(partnerAt)), 0.8+2*g.cast.torso; apart.Len() < least {
		g.place = g.place.Add(apart.Mul(least/apart.Len() - 1))
	}
	g.place = keepClear(g.place, girth, g.place[1]+tallest)
	if floor := heightAt(g.place); floor > g.place[1]-tallest {
		g.place[1] = floor
	} else {
		g.fall(step)
	}
}

// fall hands the hero over to the physics, as he is moving, and trips him up.
func (g *game) fall(step vec) {
	check(g.ragdoll.Capture(g.hero.Character()))
	g.puppet.start(g.ragdoll.Bodies, step.Mul(1/max(step.Len(), 1e-6)), g.cast)
	g.puppet.step(g.ragdoll.Bodies)
	g.isLimp, g.ragdoll.Weight = true, 1
	g.hero.SetBool(g.limp, true)
	g.hero.SetFloat(g.left, 0)
	g.hero.SetFloat(g.ahead, 0)
	g.hero.StopShot(g.arms, 0.2)
}

// tumble steps the physics until the hero lies still. Then it puts the clip that suits him best
// where he lies, and lets go. The graph's transition inertializes from the ragdoll's pose.
func (g *game) tumble() {
	if !g.puppet.isStill() {
		g.puppet.step(g.ragdoll.Bodies)
		return
	}
	least := float32(math.Inf(1))
	for i, clip := range g.getUps {
		fitted, misfit, err := g.ragdoll.Fit(g.hero.Character(), clip, heightAt(g.ragdoll.Bodies[hips].Position))
		check(err)
		if misfit < least {
			least, g.place, g.heading = misfit, fitted.Col(3).Vec3(), float32(math.Atan2(float64(fitted[8]), float64(fitted[10])))
			g.hero.SetBool(g.faceDown, i == 1)
		}
	}
	g.isLimp, g.ragdoll.Weight = false, 0
	g.hero.SetBool(g.limp, false)
}
