package ecs

import (
	"errors"
	"fmt"
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
)

// A Phase is a part of the frame. Each ends when all its work has, and then the
// barrier plays back.
type Phase int

// The phases, in the order that they run.
const (
	Input      Phase = iota
	Logic            // Gameplay, which sets animators' parameters.
	Animation        // Animators and root motion.
	LateUpdate       // Gameplay that needs this frame's motion, such as a camera.
	PreRender        // World matrices, and what follows from them.
	Render
)

var phaseNames = [...]string{"input", "logic", "animation", "late update", "pre-render", "render"}

// String returns the phase's name.
func (p Phase) String() string {
	if p < Input || p > Render {
		return fmt.Sprintf("phase %d", int(p))
	}
	return phaseNames[p]
}

// A System does one job in each frame. It gets its world, and makes its filters,
// when it is constructed.
type System interface {
	// Access says what Update touches. It is called once.
	Access() Access
	// Update does the frame's work. It may leave some running and hand back a
	// dependency on it, which conflicting systems and the phase's end wait for.
	Update(Frame) (command.Dependency, error)
}

// A Stopper is a [System] with something to end or free. [Scheduler.Close] stops it.
type Stopper interface{ Stop() }

// A Frame is what a system is given. To call a system with no scheduler, a
// Delta is enough for those in Sinew's packages.
type Frame struct {
	// Delta is the time since the last frame, in seconds.
	Delta float64
	// Pool has the workers. It may be nil, which runs loops inline.
	Pool *command.Pool
	// Commands takes the system's structural changes. The scheduler closes it
	// when the dependency that the system hands back is complete.
	Commands Commands
}

// Access lists the components and resources that a system uses, each as ark.C[T]().
type Access struct {
	Reads, Writes []ark.Comp
	// Exclusive gives the system the whole world, so it may change the structure
	// directly. It runs alone, on the goroutine that called [Scheduler.Update],
	// and the barrier plays back before it.
	Exclusive bool
}

func (a Access) conflicts(b Access) bool {
	return a.Exclusive || b.Exclusive || a.disturbs(b) || b.disturbs(a)
}

func (a Access) disturbs(b Access) bool {
	return slices.ContainsFunc(a.Writes, func(c ark.Comp) bool {
		return slices.Contains(b.Reads, c) || slices.Contains(b.Writes, c)
	})
}

// unmade is the error of a nil or zero value that only its constructor can make.
func unmade(name string) error { return fmt.Errorf("ecs: the %[1]s was not made by New%[1]s", name) }

// errLocked stands in for ark's panic.
var errLocked = errors.New("ecs: the world is locked by an open query")

// Func makes a system of a function that finishes its work before it returns.
func Func(access Access, update func(Frame) error) System { return funcSystem{access, update} }

type funcSystem struct {
	access Access
	update func(Frame) error
}

func (s funcSystem) Access() Access { return s.access }

func (s funcSystem) Update(frame Frame) (command.Dependency, error) {
	if s.update == nil {
		return command.Dependency{}, errors.New("ecs: Func was given a nil function")
	}
	return command.Dependency{}, s.update(frame)
}
