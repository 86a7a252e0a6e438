package animator

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sinew/sinew/internal/inspect"
)

func init() {
	inspect.Observe = func(graph any, observer func(inspect.Firing)) { graph.(*Graph).observer = observer }
	inspect.Layers = func(animator any) []inspect.Layer {
		a := animator.(*Animator)
		layers := make([]inspect.Layer, len(a.machines))
		for i := range a.machines {
			layers[a.machines[i].layer.index] = a.machines[i].describe(a)
		}
		return layers
	}
	inspect.Spaces = func(animator any, index int, name string) []inspect.Space {
		a := animator.(*Animator)
		l := a.graph.layers[slices.IndexFunc(a.graph.layers, func(l *layer) bool { return l.index == index })]
		s, err := findState("state", name, slices.Concat(l.states, l.shots))
		if err != nil {
			return nil
		}
		return s.space.describe(a)
	}
}

func (m *machine) describe(a *Animator) inspect.Layer {
	l := inspect.Layer{State: m.base().state.name, Cycle: m.cycle(), Weight: m.weight(a), Transitions: m.base().candidates(&step{Animator: a})}
	if m.state.shot != nil {
		l.Shot = m.state.name
	}
	own, source := 1-m.held(0), float32(0)
	if m.fading > 0 && m.history.inStep {
		source = m.history.remaining(m.fading)
	}
	l.States = addShare(l.States, m.state.name, own*(1-source))
	if source > 0 {
		l.States = addShare(l.States, m.history.source.name, own*source)
	}
	addClips := func(tracks []track, share float32) {
		for _, t := range tracks {
			l.Clips = addShare(l.Clips, t.stateClip.clip.Name(), share*t.weight)
		}
	}
	addClips(m.tracks, own)
	for _, f := range m.fades() {
		l.States = addShare(l.States, f.state.name, f.Held(0))
		addClips(f.tracks, f.Held(0))
	}
	return l
}

func addShare(shares []inspect.Share, name string, weight float32) []inspect.Share {
	if i := slices.IndexFunc(shares, func(s inspect.Share) bool { return s.Name == name }); i >= 0 {
		shares[i].Weight += weight
		return shares
	}
	return append(shares, inspect.Share{Name: name, Weight: weight})
}

func (m *machine) cycle() float64 {
	if m.state.style.once {
		return clamp(m.phase, 0, 1)
	}
	return m.phase - math.Floor(m.phase+slack)
}

// observe tells the graph's observer of a transition that choose has just returned.
func (m *machine) observe(s *step, t *transition) {
	tried := m.tried()
	at, all := slices.Index(tried, t), m.candidates(s)
	s.graph.observer(inspect.Firing{Transition: all[at], Layer: m.layer.index, From: m.state.name, Elapsed: s.elapsed, Passed: all[:at]})
}

// tried returns the transitions that lead from where the machine is, in the order of choose.
func (m *machine) tried() (list []*transition) {
	for _, t := range m.layer.fromAny {
		if t.restart || !m.state.within(t.target) {
			list = append(list, t)
		}
	}
	for _, t := range m.fromSource() {
		if !m.state.within(t.target) && !t.timed() {
			list = append(list, t)
		}
	}
	return append(list, m.state.transitions...)
}

// fromSource returns the transitions of the state that is fading out, if they may interrupt that.
func (m *machine) fromSource() []*transition {
	if m.fading > 0 && (m.history.interruption == BySource || m.history.interruption == ByEither) {
		return m.history.source.transitions
	}
	return nil
}

func (m *machine) candidates(s *step) (list []inspect.Transition) {
	tried := m.tried()
	for i, t := range tried {
		checks := m.checks(s, t)
		isOwn := i >= len(tried)-len(m.state.transitions)
		if m.fading > 0 && (m.history.interruption == Never || m.history.interruption == BySource && isOwn) {
			checks = append(checks, inspect.Check{Need: "the fade's end", Value: fmt.Sprintf("in %.2f s", m.fading)})
		}
		list = append(list, inspect.Transition{Ref: t.ref, To: t.to.name, Checks: checks})
	}
	return list
}

// checks puts each part of a transition, by itself, to the tests that choose uses.
func (m *machine) checks(s *step, t *transition) (checks []inspect.Check) {
	for i, c := range t.when {
		p, holds := &s.graph.parameters[c.parameter], m.allows(s, t.when[i:i+1])
		value := fmt.Sprintf("%.4g", s.values[c.parameter])
		switch isSet := holds == c.holds(1); p.kind {
		case Bool:
			value = map[bool]string{true: "on", false: "off"}[isSet]
		case Trigger:
			value = map[bool]string{true: "fired", false: "not fired"}[isSet]
		}
		checks = append(checks, inspect.Check{Need: c.text(p), Value: value, Holds: holds})
	}
	if t.exit != 0 {
		checks = append(checks, inspect.Check{Need: fmt.Sprint("exit time ", t.exit), Value: fmt.Sprintf("%.2f", m.progress), Holds: m.due(&transition{exit: t.exit})})
	}
	if t.window != nil {
		checks = append(checks, inspect.Check{Need: fmt.Sprint("window ", t.window[0], " to ", t.window[1]), Value: fmt.Sprintf("%.2f", max(m.cycle(), 0)), Holds: m.inWindow(t.window)})
	}
	if t.during != "" {
		inside := m.inSpan(t.during)
		checks = append(checks, inspect.Check{Need: "during " + t.during, Value: map[bool]string{true: "inside", false: "outside"}[inside], Holds: inside})
	}
	return checks
}

// text returns a condition as a definition would have it.
func (c *condition) text(p *parameter) string {
	switch {
	case !p.isNumber() && c.holds(1):
		return p.name
	case !p.isNumber():
		return "!" + p.name
	}
	operator := map[[3]bool]string{
		{true, false, false}: "<", {true, true, false}: "<=", {false, true, false}: "==",
		{false, true, true}: ">=", {false, false, true}: ">", {true, false, true}: "!=",
	}[[3]bool{c.below, c.same, c.above}]
	return fmt.Sprint(p.name, " ", operator, " ", c.number)
}

func (s *space) describe(a *Animator) []inspect.Space {
	if len(s.by) == 0 {
		return nil
	}
	own, corners := inspect.Space{Edges: s.edges}, s.corners(a.values)
	for axis, parameter := range s.by {
		own.Parameters, own.At[axis] = append(own.Parameters, a.graph.parameters[parameter].name), a.values[parameter]
	}
	var within []inspect.Space
	for i := range s.points {
		p := &s.points[i]
		described := inspect.Point{At: [2]float64{p.at.x, p.at.y}}
		described.Name = cmp.Or(p.defined.Clip, "by "+strings.Join(p.defined.Blend, ", "))
		if p.defined.Time != nil {
			described.Name += fmt.Sprintf(" %.3g s", *p.defined.Time)
		}
		for _, corner := range corners {
			if corner.point == p {
				described.Weight += corner.weight
			}
		}
		own.Points = append(own.Points, described)
		if p.inner != nil {
			within = append(within, p.inner.describe(a)...)
		}
	}
	return append([]inspect.Space{own}, within...)
}
