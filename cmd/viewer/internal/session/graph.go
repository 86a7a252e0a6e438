package session

import (
	"cmp"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
)

// A graph is an animator that drives the first take in place of the timeline.
type graph struct {
	*animator.Animator
	definition *animator.Definition
	parameters []animator.ParameterID
	layers     []sinew.Layer
	events     []string // The last few.
	drive      *Drive   // Nil unless it matches motion.
}

// RunGraph starts the animator graph in a file. An error leaves any other running.
func (s *Session) RunGraph(path string) error {
	path = absolute(path)
	compiled, err := animator.Load(path, s.cast.rig)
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
		if _, set := s.Parameters[p.Name]; !set && p.Type != animator.Trigger {
			s.Parameters[p.Name] = number(p.Default)
		}
	}
	for _, l := range g.definition.Layers {
		layer, err := s.cast.rig.Layer(cmp.Or(l.Name, "body"))
		if err != nil {
			return err
		}
		g.layers = append(g.layers, layer)
	}
	t, err := s.newTake(0)
	if err != nil {
		return err
	}
	if g.Animator, err = animator.New(compiled, t.Character); err != nil {
		t.Remove()
		return err
	}
	g.drive = newDrive(compiled, g.Animator)
	s.dropTake(0)
	if s.Graph != path {
		s.Paused, s.Pose, s.Follow = false, Animated, true
	}
	s.takes[0], s.graph, s.Graph, s.stale = t, g, path, true
	s.watch()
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
func (s *Session) StopGraph() {
	if s.graph != nil {
		s.dropTake(0)
	}
	s.graph, s.Graph = nil, ""
}

func (s *Session) driveGraph(dt float64) error {
	g := s.graph
	for i, p := range g.definition.Parameters {
		switch value := s.Parameters[p.Name]; p.Type {
		case animator.Trigger:
		case animator.Bool:
			g.SetBool(g.parameters[i], value != 0)
		case animator.Int:
			g.SetInt(g.parameters[i], int(value))
		default:
			g.SetFloat(g.parameters[i], float64(value))
		}
	}
	if g.SetRootMotion(animator.Applied); s.InPlace {
		g.SetRootMotion(animator.Reported)
	}
	err := g.Update(dt)
	s.svc.WaitForClips() // A transition should show as it will in a game, with its clips there.
	for _, event := range g.Events() {
		if event.Kind != animator.End { // Its Begin is listed.
			g.events = append(g.events[max(len(g.events)-3, 0):], event.Name)
		}
	}
	return err
}

// Fire sets the trigger that is the graph's parameter of an index.
func (s *Session) Fire(parameter int) {
	s.graph.Fire(s.graph.parameters[parameter])
	s.stale = true
}

// PlayShot plays a shot of the graph's layer of an index.
func (s *Session) PlayShot(layer int, shot string) {
	s.graph.PlayShot(s.graph.layers[layer], shot)
	s.stale = true
}

// GraphStatus returns the running graph's definition, or nil, with where each of its layers is and its last events.
func (s *Session) GraphStatus() (definition *animator.Definition, layers []animator.Status, events []string) {
	if s.graph == nil {
		return nil, nil, nil
	}
	for _, layer := range s.graph.layers {
		layers = append(layers, s.graph.Status(layer))
	}
	return s.graph.definition, layers, s.graph.events
}
