package preview

import (
	"cmp"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/recording"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/internal/inspect"
)

// An Animator runs the scene's graph, which drives the first take in place of the timeline.
type Animator struct {
	*state.State
	*service
	Fault error // Why the graph did not suit the last version of the model.
	takes *Takes
	graph *graph // Nil unless one has been started.
}

// Running reports whether a graph drives the first take.
func (a *Animator) Running() bool { return a.graph != nil && a.Graph != "" }

// A graph is one that is running.
type graph struct {
	*animator.Animator
	definition *animator.Definition
	parameters []animator.ParameterID
	layers     []sinew.Layer
	drive      *Drive // Nil unless it matches motion.

	recording *recording.Recording
	replaying bool    // This frame is one from the recording.
	ahead     float64 // Seconds to add to the next frame's.
}

// RunGraph starts the animator graph in a file. An error leaves any other running.
func (a *Animator) RunGraph(path string) error {
	path = library.Absolute(path)
	compiled, err := animator.Load(path, a.cast.rig)
	if err != nil {
		return err
	}
	g := &graph{definition: compiled.Definition()}
	for _, p := range g.definition.Parameters {
		id, err := compiled.Parameter(p.Name)
		if err != nil {
			return err
		}
		g.parameters = append(g.parameters, id)
		if _, set := a.Parameters[p.Name]; !set && p.Type != animator.Trigger {
			a.Parameters[p.Name] = number(p.Default)
		}
	}
	for _, l := range g.definition.Layers {
		layer, err := a.cast.rig.Layer(cmp.Or(l.Name, "body"))
		if err != nil {
			return err
		}
		g.layers = append(g.layers, layer)
	}
	t, err := a.takes.newTake(0)
	if err != nil {
		return err
	}
	if g.Animator, err = animator.New(compiled, t.Character); err != nil {
		t.Remove()
		return err
	}
	g.drive, g.recording = newDrive(compiled, g.Animator), recording.New(compiled, g.Animator)
	a.takes.dropTake(0)
	if a.Graph != path {
		a.Paused, a.Pose, a.Follow = false, scene.Animated, true
	}
	a.takes.all[0], a.graph, a.Graph, a.Stale = t, g, path, true
	return nil
}

func number(value any) float32 {
	if value == true {
		return 1
	}
	n, _ := value.(float64)
	return float32(n)
}

// StopGraph gives the character back to the timeline.
func (a *Animator) StopGraph() {
	if a.graph != nil {
		a.takes.dropTake(0)
	}
	a.graph, a.Graph = nil, ""
}

func (a *Animator) update(dt float64) error {
	g := a.graph
	if g.replaying {
		return nil
	}
	for i, p := range g.definition.Parameters {
		switch value := a.Parameters[p.Name]; p.Type {
		case animator.Trigger:
		case animator.Bool:
			g.SetBool(g.parameters[i], value != 0)
		case animator.Int:
			g.SetInt(g.parameters[i], int(value))
		default:
			g.SetFloat(g.parameters[i], float64(value))
		}
	}
	if g.SetRootMotion(animator.Applied); a.InPlace {
		g.SetRootMotion(animator.Reported)
	}
	err := g.Update(dt)
	a.svc.WaitForClips() // A transition should show as it will in a game, with its clips there.
	return err
}

// input readies the graph for a call from the user.
func (a *Animator) input() *graph {
	a.graph.recording.Resume()
	a.Stale = true
	return a.graph
}

// Fire sets the trigger that is the graph's parameter of an index.
func (a *Animator) Fire(parameter int) { a.input().Fire(a.graph.parameters[parameter]) }

// PlayShot plays a shot of the graph's layer of an index.
func (a *Animator) PlayShot(layer int, shot string) { a.input().PlayShot(a.graph.layers[layer], shot) }

// Enter cuts to a state of the graph's layer of an index, whatever its transitions say.
func (a *Animator) Enter(layer int, state string) { a.input().Enter(a.graph.layers[layer], state, 0) }

// Definition returns that of the running graph, or nil. The calls below need one.
func (a *Animator) Definition() *animator.Definition {
	if !a.Running() {
		return nil
	}
	return a.graph.definition
}

// Value returns what the graph sees of its parameter of an index: a trigger until it is used, and a number as damped.
func (a *Animator) Value(parameter int) float64 { return a.graph.Value(a.graph.parameters[parameter]) }

// Status returns where the layer of an index is.
func (a *Animator) Status(layer int) animator.Status { return a.graph.Status(a.graph.layers[layer]) }

// Describe returns what each layer shows, and the transitions that it could take.
func (a *Animator) Describe() []inspect.Layer { return inspect.Layers(a.graph.Animator) }

// Spaces returns the blend spaces of a state of the layer of an index.
func (a *Animator) Spaces(layer int, state string) []inspect.Space {
	return inspect.Spaces(a.graph.Animator, layer, state)
}
