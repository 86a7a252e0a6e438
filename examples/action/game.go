package main

import (
	_ "embed"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
)

//go:embed hero.graph.json
var graphFile []byte

const (
	dt      = 1.0 / 60
	hitStop = 6 // Frames.
)

var partnerAt = vec{0, 0, 2.5}

// An input is what the player does in one frame.
type input struct {
	stick                     vec // Along the ground, and at most 1 long.
	lock, attack, stab, vault bool
}

type game struct {
	svc           *sinew.Service
	cast          *cast
	hero, partner *animator.Animator
	stack         *animator.Stack
	feet          *animator.Feet
	ragdoll       *animator.Ragdoll

	left, ahead, speed, attack, vault, limp, faceDown animator.ParameterID

	arms     sinew.Layer
	grip     int
	getUps   [2]*sinew.Clip // From the back, and from the front.
	topSpeed float32

	state
}

// A state is all that the game itself changes. It is plain data, so assigning it saves it.
type state struct {
	place   vec
	heading float32
	stopped int     // Frames that are left of a hit-stop.
	damage  float64 // What the swing that is under way will do. It strikes once.
	hits    int
	score   float64
	isLimp  bool
	puppet  puppet
}

func newGame(svc *sinew.Service, c *cast) *game {
	rig := must(svc.Add(c.model))
	definition := must(animator.Parse(graphFile))
	definition.Aliases, definition.Events, definition.Curves = c.aliases, c.events, c.curves
	graph := must(animator.Compile(definition, rig))
	spawn := func() *animator.Animator {
		character := must(svc.Spawn(rig))
		for _, mesh := range c.hidden {
			character.Show(must(rig.Mesh(mesh)), false)
		}
		a := must(animator.New(graph, character))
		a.SetRootMotion(animator.Reported) // The game has walls to mind.
		return a
	}
	g := &game{svc: svc, cast: c, hero: spawn(), partner: spawn(), arms: must(rig.Layer("arms")), grip: must(rig.Joint(c.grip))}
	g.partner.Character().Place(placement(partnerAt, math.Pi))

	parameter := func(name string) animator.ParameterID { return must(graph.Parameter(name)) }
	g.left, g.ahead, g.speed = parameter("left"), parameter("ahead"), parameter("speed")
	g.attack, g.vault, g.limp, g.faceDown = parameter("attack"), parameter("vault"), parameter("limp"), parameter("face down")
	g.getUps = [2]*sinew.Clip{must(graph.Clip("get_up.back")), must(graph.Clip("get_up.front"))}
	gaits := graph.Inferred().Gaits // The hero runs as fast as his clip does.
	g.topSpeed = float32(gaits[slices.IndexFunc(gaits, func(gait animator.Gait) bool { return gait.Clip == "run" })].Velocity[1])
	g.addConstraints(rig)
	return g
}

func (g *game) addConstraints(rig *sinew.Rig) {
	joint := func(name string) int { return must(rig.Joint(name)) }
	g.feet = &animator.Feet{Pelvis: joint("hips"), Ground: ground, MaxStep: tallest, Smoothing: 0.12}
	g.ragdoll = &animator.Ragdoll{Joints: []int{joint("hips"), joint(g.cast.chest), joint("head")}}
	for _, side := range []string{".l", ".r"} {
		for _, name := range slices.Concat(g.cast.leg[:], g.cast.arm[:]) {
			g.ragdoll.Joints = append(g.ragdoll.Joints, joint(name+side))
		}
		leg := animator.Limb{Upper: joint(g.cast.leg[0] + side), Lower: joint(g.cast.leg[1] + side), Tip: joint(g.cast.leg[2] + side)}
		g.feet.Legs, g.feet.Toes = append(g.feet.Legs, leg), append(g.feet.Toes, joint("toes"+side))
	}
	g.stack = animator.NewStack(g.hero.Character(), g.feet, g.ragdoll)
	g.hero.Character().TrackVelocities(true) // For the ragdoll to start from.
}

func placement(place vec, heading float32) mgl32.Mat4 {
	return mgl32.Translate3D(place.Elem()).Mul4(mgl32.HomogRotate3DY(heading))
}

// frame plays one frame, to be drawn.
func (g *game) frame(in input) {
	g.simulate(in)
	check(g.svc.Update(dt))
}

// replay plays one frame again after a load, and leaves the rest of the service alone.
func (g *game) replay(in input) {
	g.simulate(in)
	check(g.hero.Character().Step(dt))
	check(g.partner.Character().Step(dt))
}

func (g *game) simulate(in input) {
	g.strike()
	if g.isLimp {
		g.tumble()
	} else {
		g.control(in)
	}
	check(g.hero.Update(dt))
	check(g.partner.Update(dt))
	for _, event := range g.hero.Events() {
		if event.Name == "blade" && event.Kind == animator.Begin {
			g.damage = event.Number
		}
	}
	if !g.isLimp {
		g.move()
	}
	g.hero.Character().Place(placement(g.place, g.heading))
	g.feet.Weight = max(0, 1-g.hero.Curve("off_feet"))
	check(g.stack.Update(dt))
}

// blade returns the ends of the hero's sword.
func (g *game) blade() (hilt, tip vec) {
	grip := g.hero.Character().Joint(g.grip)
	return grip.Col(3).Vec3(), mgl32.TransformCoordinate(g.cast.blade, grip)
}

// strike lands a blow if the last frame's blade touched the partner, and stops time for the two of them.
func (g *game) strike() {
	g.stopped = max(0, g.stopped-1)
	if g.damage > 0 && g.hero.InEvent("blade") && g.touchesPartner() {
		g.hits, g.score, g.damage, g.stopped = g.hits+1, g.score+g.damage, 0, hitStop
		g.partner.PlayShot(g.arms, "flinch")
	}
	scale := 1.0
	if g.stopped > 0 {
		scale = 0
	}
	g.hero.Character().SetTimeScale(scale)
	g.partner.Character().SetTimeScale(scale)
}

func (g *game) touchesPartner() bool {
	hilt, tip := g.blade()
	for i := range 8 {
		at := tip.Add(hilt.Sub(tip).Mul(float32(i) / 8))
		if at[1] < 1.6 && level(at.Sub(partnerAt)).Len() < 2*g.cast.head+0.08 {
			return true
		}
	}
	return false
}

// A savedFrame is the game as it was after one frame. A networked game keeps a ring of them.
type savedFrame struct {
	state
	hero, partner sinew.Checkpoint
}

func (g *game) save(to *savedFrame) {
	to.state = g.state
	check(g.hero.Save(&to.hero))
	check(g.partner.Save(&to.partner))
}

func (g *game) load(from *savedFrame) {
	g.state = from.state
	check(g.hero.Load(&from.hero))
	check(g.partner.Load(&from.partner))
}
