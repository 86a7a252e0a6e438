package ecs

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/skeleton"
)

// Character is the component that draws an entity, at its [WorldMatrix]. Removing
// the entity removes the character. Removing only the component gives it back to the game.
//
// A system that calls the service, or changes a character, declares that it writes this.
type Character = sinew.Character

// Pose is the component for a pose that the game works out itself. It is shown
// on the character whose slot it has, in each frame in which it is Updated.
type Pose = skeleton.Pose

// CharacterSystem sends placements and updated poses to a service, hides the characters
// of [Hidden] entities, removes those of removed entities, and calls the service's Update. It belongs in
// [PreRender], after the transform system. A world should have only one.
type CharacterSystem struct {
	service    *sinew.Service
	placed     *ark.Filter2[Character, WorldMatrix]
	unplaced   *ark.Filter1[Character]
	posed      *ark.Filter1[Pose]
	ownership  ownership
	visibility visibility

	// Scratch for place, whose locals would be allocated.
	placing  []Character
	matrices [bridge.MostPlaced]*mgl32.Mat4
}

// NewCharacterSystem returns the character system of a world and a service.
func NewCharacterSystem(world *ark.World, service *sinew.Service) *CharacterSystem {
	s := &CharacterSystem{service: service, placed: ark.NewFilter2[Character, WorldMatrix](world), posed: ark.NewFilter1[Pose](world)}
	s.unplaced = ark.NewFilter1[Character](world).Without(ark.C[WorldMatrix]())
	s.ownership.init(world)
	s.visibility.init(world)
	return s
}

// Access is exclusive, so that the back end is called from the game's own goroutine.
func (*CharacterSystem) Access() Access { return Access{Exclusive: true} }

// Update returns the error of the service's Update.
func (s *CharacterSystem) Update(frame Frame) (command.Dependency, error) {
	if s == nil || s.service == nil {
		return command.Dependency{}, errors.New("ecs: the character system has no service")
	}
	s.listAndPlace()
	s.ownership.released = slices.DeleteFunc(s.ownership.released, release)
	posed := s.posed.Query()
	for posed.Next() {
		if pose := posed.Get(); pose.Slot() != 0 {
			s.service.Upload(pose)
		}
	}
	s.visibility.update(s.service)
	err := s.service.Update(frame.Delta)
	// Those that a writer spawned have only now come to life.
	s.ownership.released = slices.DeleteFunc(s.ownership.released, release)[:0]
	return command.Dependency{}, err
}

// listAndPlace does both in one pass, since a large crowd's time goes to reading it.
func (s *CharacterSystem) listAndPlace() {
	s.ownership.begin()
	count := 0
	placed := s.placed.Query() // Declared by the loop, it would be copied in each turn.
	for ; placed.Next(); count++ {
		if count%len(s.matrices) == 0 && count > 0 {
			s.place(count-len(s.matrices), count)
		}
		character, world := placed.Get()
		s.ownership.list(count, *character)
		s.matrices[count%len(s.matrices)] = &world.Mat4
	}
	if count > 0 {
		s.place(count-1-(count-1)%len(s.matrices), count)
	}
	clear(s.matrices[:])
	unplaced := s.unplaced.Query()
	for ; unplaced.Next(); count++ {
		s.ownership.list(count, *unplaced.Get())
	}
	s.ownership.end(count)
}

func release(character Character) bool {
	alive := character.Alive()
	if alive {
		character.Remove()
	}
	return alive
}

// place places a range of the listed characters, by the matrices at hand.
func (s *CharacterSystem) place(from, to int) {
	s.placing = s.ownership.owned[from:to]
	bridge.PlaceMoved(&s.placing, s.matrices[:to-from])
}
