package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/animator"
)

// The ragdoll's bodies. Each limb has three, from the top down.
const (
	hips = iota
	chest
	head
	leftLeg
	leftArm  = leftLeg + 3
	rightLeg = leftArm + 3
	rightArm = rightLeg + 3
	bodies   = rightArm + 3
)

// A puppet stands in for a physics library. It is a point for each body, and a stick between each two:
// rigid along the bones and across the trunk, and elsewhere soft, so that it loosely keeps its first pose.
type puppet struct {
	first      [bodies]animator.RagdollBody
	at, before [bodies]vec
	radii      [bodies]float32
	frames     int
	calm       int // For how many of those it has hardly moved.
}

func inTrunk(body int) bool { return body < leftLeg || body%3 == 0 }

// start takes the bodies over, and tips them some way.
func (p *puppet) start(from []animator.RagdollBody, tip vec, c *cast) {
	*p = puppet{first: [bodies]animator.RagdollBody(from)}
	for i, body := range from {
		push := 0.8 + 0.8*(body.Position[1]-from[hips].Position[1])
		p.at[i], p.before[i], p.radii[i] = body.Position, body.Position.Sub(body.Linear.Add(tip.Mul(push)).Mul(dt)), c.torso/2
	}
	p.radii[hips], p.radii[chest], p.radii[head] = c.torso, c.torso, c.head
}

func (p *puppet) isStill() bool { return p.calm > 20 || p.frames > 4/dt }

func (p *puppet) rests(body int) bool { return p.at[body][1] < heightAt(p.at[body])+p.radii[body]+0.1 }

// step moves the puppet on by a frame, and the bodies with it.
func (p *puppet) step(to []animator.RagdollBody) {
	const gravity, rounds, friction, thud = 9.81, 6, 0.3, 0.2
	kept := float32(1) // Of each point's speed. A trunk that meets the ground does not bounce.
	if p.rests(hips) || p.rests(chest) || p.rests(head) {
		kept -= thud
	}
	for i, at := range p.at {
		p.at[i], p.before[i] = at.Add(at.Sub(p.before[i]).Mul(kept)).Sub(vec{0, gravity * dt * dt, 0}), at
	}
	for range rounds {
		p.pullSticks()
		for i := range p.at {
			at := keepClear(p.at[i], 0, p.before[i][1])
			if floor := heightAt(at) + p.radii[i]; at[1] < floor {
				at = at.Add(p.before[i].Sub(at).Mul(friction))
				at[1] = floor
			}
			p.at[i] = at
		}
	}
	p.frames, p.calm = p.frames+1, p.calm+1
	if p.at[head].Sub(p.before[head]).Len() > 0.15*dt {
		p.calm = 0
	}
	p.pose(to)
}

func (p *puppet) pullSticks() {
	for i := range bodies {
		for j := range i {
			stiffness := float32(0.002)
			if inTrunk(i) && inTrunk(j) || !inTrunk(i) && j == i-1 {
				stiffness = 1
			}
			stick, length := p.at[i].Sub(p.at[j]), p.first[i].Position.Sub(p.first[j].Position).Len()
			pull := stick.Mul(stiffness * (1 - length/max(stick.Len(), 1e-6)) / 2)
			p.at[i], p.at[j] = p.at[i].Sub(pull), p.at[j].Add(pull)
		}
	}
}

// pose turns every body with the trunk, and then each bone of a limb towards the next.
func (p *puppet) pose(to []animator.RagdollBody) {
	var first [bodies]vec
	for i := range first {
		first[i] = p.first[i].Position
	}
	trunk := mgl32.Mat4ToQuat(trunkAxes(&p.at).Mul3(trunkAxes(&first).Transpose()).Mat4())
	turn := trunk
	for i := range to {
		if inTrunk(i) {
			turn = trunk
		}
		if i >= leftLeg && i%3 < 2 {
			from, onto := turn.Rotate(first[i+1].Sub(first[i])), p.at[i+1].Sub(p.at[i])
			turn = mgl32.Quat{W: from.Len()*onto.Len() + from.Dot(onto), V: from.Cross(onto)}.Normalize().Mul(turn)
		}
		to[i].Position, to[i].Rotation = p.at[i], turn.Mul(p.first[i].Rotation)
	}
}

func trunkAxes(at *[bodies]vec) mgl32.Mat3 {
	up := at[chest].Sub(at[hips]).Normalize()
	ahead := at[leftArm].Sub(at[rightArm]).Cross(up).Normalize()
	return mgl32.Mat3FromCols(up.Cross(ahead), up, ahead)
}
