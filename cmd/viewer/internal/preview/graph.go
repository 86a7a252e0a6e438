package preview

import (
	"cmp"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
)

// An Animator runs the scene's graph, which drives the first take in place of the timeline.
type Animator struct {
	*state.State
	*service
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
	events     []string // The last few.
	drive      *Drive   // Nil unless it matches motion.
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
	g.drive = newDrive(compiled, g.Animator)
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
	for _, event := range g.Events() {
		if event.Kind != animator.End { // Its Begin is listed.
			g.events = append(g.events[max(len(g.events)-3, 0):], event.Name)
		}
	}
	return err
}

// Fire sets the trigger that is the graph's parameter of an index.
func (a *Animator) Fire(parameter int) {
	a.graph.Fire(a.graph.parameters[parameter])
	a.Stale = true
}

// PlayShot plays a shot of the graph's layer of an index.
func (a *Animator) PlayShot(layer int, shot string) {
	a.graph.PlayShot(a.graph.layers[layer], shot)
	a.Stale = true
}

// GraphStatus returns the running graph's definition, or nil, with where each of its layers is and its last events.
func (a *Animator) GraphStatus() (definition *animator.Definition, layers []animator.Status, events []string) {
	if !a.Running() {
		return nil, nil, nil
	}
	for _, layer := range a.graph.layers {
		layers = append(layers, a.graph.Status(layer))
	}
	return a.graph.definition, layers, a.graph.events
}
