package main

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

const ticksPerSecond = 30

// The clients run the same graph, so they show what the server judges.
var locomotion = animator.Definition{
	Parameters: []animator.Parameter{{Name: "moving", Type: animator.Bool}},
	Layers: []animator.Layer{{
		States: []animator.State{{Name: "stand", Clip: "idle"}, {Name: "run", Clip: "run"}},
		Transitions: []animator.Transition{
			{From: "stand", To: "run", When: []string{"moving"}, Duration: 0.2},
			{From: "run", To: "stand", When: []string{"!moving"}, Duration: 0.2},
		},
	}},
}

// A match is the players, and all that they share.
type match struct {
	svc      *sinew.Service
	rig      *sinew.Rig
	graph    *animator.Graph
	moving   animator.ParameterID
	hitBoxes []hitBox
	joints   []int // The one that carries each.
	players  []*player
}

func newMatch(model *skeleton.Model) (*match, error) {
	// No shader follows, so nobody skins. One worker leaves the other cores to other matches.
	svc, err := sinew.New(sinew.Config{Output: sinew.Output{SkinInShader: true}, Workers: 1})
	if err != nil {
		return nil, err
	}
	m := &match{svc: svc}
	if err := m.load(model); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *match) load(model *skeleton.Model) (err error) {
	if m.rig, err = m.svc.Add(model); err != nil {
		return err
	}
	if m.graph, err = animator.Compile(&locomotion, m.rig); err != nil {
		return err
	}
	if m.moving, err = m.graph.Parameter("moving"); err != nil {
		return err
	}
	m.hitBoxes, err = fitHitBoxes(model.Skeleton)
	for _, box := range m.hitBoxes {
		m.joints = append(m.joints, box.joint)
	}
	return err
}

func (m *match) close() { m.svc.Close() }

// A player is a character, and where its hit boxes have lately been.
type player struct {
	name      string
	match     *match
	character sinew.Character
	animator  *animator.Animator

	ticks   int
	history [ticksPerSecond][]mgl32.Mat4 // A ring by tick, with a matrix for each hit box.
}

func (m *match) join(name string, placement mgl32.Mat4) (*player, error) {
	character, err := m.svc.Spawn(m.rig)
	if err != nil {
		return nil, err
	}
	character.Place(placement)
	p := &player{name: name, match: m, character: character}
	if p.animator, err = animator.New(m.graph, character); err != nil {
		character.Remove()
		return nil, err
	}
	m.players = append(m.players, p)
	return p, nil
}

// move is a client's input. How far that takes the player is up to the clips.
func (p *player) move(moving bool) { p.animator.SetBool(p.match.moving, moving) }

func (m *match) tick() (err error) {
	const dt = 1.0 / ticksPerSecond
	for _, p := range m.players {
		err = errors.Join(err, p.animator.Update(dt)) // It moves the character by root motion.
	}
	err = errors.Join(err, m.svc.Update(dt))
	for _, p := range m.players {
		p.remember()
	}
	return err
}

func (p *player) remember() {
	p.ticks++
	boxes := &p.history[p.ticks%len(p.history)]
	// One call for every joint, into memory that is used again. The Update has worked the pose out already,
	// since it was asked for in the last tick too.
	*boxes = p.character.Joints((*boxes)[:0], p.match.joints)
	for i, box := range p.match.hitBoxes {
		(*boxes)[i] = (*boxes)[i].Mul4(box.inJoint)
	}
}

// boxesAgo returns the hit boxes of some ticks ago, or the oldest that are kept.
func (p *player) boxesAgo(ticks int) []mgl32.Mat4 {
	ticks = max(0, min(ticks, len(p.history)-1, p.ticks-1))
	return p.history[(p.ticks-ticks)%len(p.history)]
}

// A hit is what a shot met first. The zero value is a miss.
type hit struct {
	player   *player
	part     string
	distance float32
}

func (h hit) String() string {
	if h.player == nil {
		return "misses"
	}
	return fmt.Sprintf("hits %s in the %s from %.1f m", h.player.name, h.part, h.distance)
}

// shoot judges a shot by where the players were some ticks ago.
func (m *match) shoot(shot ray, lag int) (first hit) {
	for _, p := range m.players {
		for i, box := range p.boxesAgo(lag) {
			if distance, ok := shot.meets(box); ok && (first.player == nil || distance < first.distance) {
				first = hit{p, m.hitBoxes[i].part, distance}
			}
		}
	}
	return first
}
