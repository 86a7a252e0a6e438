package animator

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/claim"
	"github.com/sinew/sinew/internal/pace"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// An Animator drives one character by a graph. The graph's layers are its own:
// a game that plays clips too should do so on others.
type Animator struct {
	graph     *Graph
	character sinew.Character
	values    []float64 // By parameter. A trigger that a layer has used in this update is negative. Timings follow.
	machines  []machine // By layer.
	events    []Event
	calls     []call
	warps     *[]warp     // Nil until the first.
	pace      *pace.State // Nil unless it may skip frames.
	overdue   float64     // Seconds that it had skipped when it was saved, and has yet to play.
	steering  *steering   // Nil unless the graph matches motion.
	err       error
	speed     float64
	travel    skeleton.Travel
	stride    float32
	timeScale float32
	fetched   float32 // Never read. Storing it keeps the loads of Prefetch from being optimised away.

	prop        sinew.PropID
	propChanged bool // Or the time scale has, so the clips' times are sent again.
	rootMotion  RootMotion
	inPose      bool // The service has the clips with their root motion.
	changed     bool // A parameter, the speed or the stride has, since the last update.
	teleported  bool // The character was, after the overdue seconds.
	triggerUsed bool // A trigger has been, in this one.
	easing      bool // A damped parameter is on its way,
	buffering   bool // and a buffered trigger may be set.
	claimMark
}

// A claimMark is set by package ecs, and cleared by Publish.
type claimMark = claim.Mark

// New returns an animator at the start of a graph, for a character of the graph's
// rig. It stops what the graph's layers were playing, and sets their masks.
func New(graph *Graph, character sinew.Character) (*Animator, error) {
	switch {
	case graph == nil || graph.rig == nil:
		return nil, errors.New("animator: New: the graph did not come from Compile or Load")
	case !character.Alive():
		return nil, fmt.Errorf("animator: New: the character: %w", sinew.ErrStale)
	case character.Rig() != graph.rig:
		return nil, errors.New("animator: New: the character is not of the graph's rig")
	}
	a := graph.start(character)
	if a.pace = bridge.Open(&a.character).NewPace(); a.pace != nil {
		a.pace.Matches = a.steering != nil
	}
	for _, l := range graph.layers {
		character.Stop(sinew.On(l.id))
		character.SetMask(l.id, l.mask)
		character.SetLayerWeight(l.id, 1)
	}
	return a, nil
}

// An animatorBlock has all that a simple graph needs side by side, since a large crowd waits on memory.
type animatorBlock struct {
	Animator
	machines     [1]machine
	tracks       [2]track
	values       [2]float64
	recentEvents [1]recentEvent
	events       [1]Event
}

func init() { bridge.AnimatorBytes = unsafe.Sizeof(animatorBlock{}) }

func (g *Graph) start(character sinew.Character) *Animator {
	block := new(animatorBlock)
	a := &block.Animator
	*a = Animator{graph: g, character: character, speed: 1, stride: 1, timeScale: 1, changed: true, values: block.values[:0], machines: block.machines[:0]}
	for _, p := range g.parameters {
		a.values = append(a.values, p.initial)
	}
	a.startTimings()
	if g.matchingLayer != nil {
		a.steering = &steering{Pace: 1}
	}
	for i, l := range g.layers {
		a.machines = append(a.machines, machine{layer: l, state: l.start.entries[len(l.start.entries)-1].to, atStart: true, sentWeight: 1})
		if l.start.parent != nil || l.start.isMachine() || l.start.onEnter != "" {
			a.machines[i].enqueue(request{kind: startRequest})
		}
	}
	a.events, a.machines[0].tracks, a.machines[0].recentEvents = block.events[:0], block.tracks[:0], block.recentEvents[:0]
	return a
}

// Character returns the character that the animator drives.
func (a *Animator) Character() sinew.Character { return a.character }

// Update moves the animator on by dt seconds, tells the service, and moves the
// character if its root motion is [Applied]. Call it once before each of the
// service's updates, with the same dt.
func (a *Animator) Update(dt float64) error {
	prefetch.Following(a, unsafe.Sizeof(animatorBlock{}))
	a.Evaluate(dt)
	if a.rootMotion == Applied && a.travel != (skeleton.Travel{}) {
		bridge.Open(&a.character).Carry(&a.travel)
	}
	return a.Publish()
}

// Prefetch brings what Evaluate needs into the processor's cache, and changes nothing.
// Called for a few dozen animators in a row, it makes their waits for memory overlap.
func (a *Animator) Prefetch() {
	sum := float64(len(a.events)) + a.speed
	for i := range a.machines {
		m := &a.machines[i]
		sum += m.phasePlayed + m.progress + m.rate + float64(m.sentWeight)
		for j := range m.tracks {
			sum += m.tracks[j].position + m.tracks[j].sentRate
		}
	}
	a.fetched = float32(sum)
	if a.pace != nil {
		a.prefetchLate()
	}
}

// longestStep is the service's.
const longestStep = 1e9

// Evaluate is the first half of Update. It only asks things of the service, so
// different animators may be evaluated at the same time. It moves no character.
//
// It reports whether Publish has anything to do.
func (a *Animator) Evaluate(dt float64) (unpublished bool) {
	a.events, a.travel = a.events[:0], skeleton.Travel{}
	switch {
	case !(dt >= 0 && dt <= longestStep):
		a.report("Update", fmt.Errorf("dt is %v, but must be finite and not negative; to play backwards, use SetSpeed", dt))
		return true
	case !a.character.Alive():
		a.report("Update", fmt.Errorf("the character: %w", sinew.ErrStale))
		return true
	case a.pace != nil || a.overdue > 0:
		a.evaluateLate(dt)
	default:
		a.evaluate(dt).narrow(&a.travel)
	}
	return len(a.calls) > 0 || a.err != nil
}

// evaluate plays a valid step, and returns its travel.
func (a *Animator) evaluate(dt float64) travel {
	if inPose := a.rootMotion == InPose; inPose != a.inPose {
		for i := range a.machines {
			a.machines[i].unsend(a)
		}
		a.inPose = inPose
	}
	if stride := a.character.Stride(); stride != a.stride {
		a.stride, a.changed = stride, true
	}
	prop, _ := a.character.Prop()
	// A new time scale may have come between the last update and the service's, which then took another step.
	scale := a.character.TimeScale()
	a.propChanged = prop != a.prop || float32(scale) != a.timeScale
	a.prop, a.timeScale, dt = prop, float32(scale), lesser(dt*scale, longestStep)
	if a.easing {
		a.ease(dt)
	}
	if a.steering != nil {
		a.startPath()
	}
	sum := layeredTravel{facing: restHeading}
	for i := range a.machines {
		m := &a.machines[i]
		s := a.newStep(m, dt, m.weight(a))
		m.run(&s)
		playing := m.checkClips(a)
		if !playing {
			continue // With nothing playing, the character must not slide.
		}
		m.send(a, dt)
		sum.add(&s, m.layer)
	}
	if a.steering != nil {
		sum.travel = a.follow(sum.travel, dt)
	}
	a.changed = a.triggerUsed
	for i := 0; a.triggerUsed && i < len(a.graph.parameters); i++ {
		if a.graph.parameters[i].kind == Trigger {
			a.values[i] = max(0, a.values[i])
		}
	}
	a.triggerUsed = false
	if a.easing || a.buffering {
		a.finishTimings(dt)
	}
	return sum.travel.scaled(float64(a.stride))
}

// Publish is the second half of Update: it makes the calls on the character that
// Evaluate has worked out. It returns the first bad call since the last time.
func (a *Animator) Publish() error {
	for i := range a.calls {
		a.calls[i].apply(a.character, a.prop)
	}
	err := a.err
	a.calls, a.err, a.claimMark = a.calls[:0], nil, claimMark{}
	return err
}

func (a *Animator) report(call string, err error) {
	if err != nil && a.err == nil {
		a.err = fmt.Errorf("animator: %s: %w", call, err)
		a.pace.Wake()
	}
}

// SetSpeed multiplies the rate of every state: 1 by default, 0 to pause, and below
// that backwards, though shots and matching states then hold still. Fades, and the states that they leave, go on as they began.
func (a *Animator) SetSpeed(factor float64) {
	if err := checkNumber(factor); err != nil {
		a.report("SetSpeed", err)
		return
	}
	if factor != a.speed {
		a.speed, a.changed = factor, true
		a.pace.Steer()
	}
}

// A Status says where one layer of an animator is.
type Status struct {
	State string
	// Time is in seconds at the state's own pace, and counts every loop.
	Time float64
	// Phase is the same in cycles, or for [ByFeet] in strides.
	Phase float64
	// Fading is how many seconds are left of the transition into the state.
	Fading float64
	Ended  bool // It has played once, and holds its end.

	// Shot is the one that shows in place of the state, if any, with its section and its time in seconds.
	Shot, Section string
	ShotTime      float64
	// Displaced says that the game has called Play or Stop on the layer, so that the
	// character does not show what the animator plays. [Animator.Enter] takes the layer back.
	Displaced bool
}

// Status returns where a layer is. It is the zero value for a layer that the graph lacks.
func (a *Animator) Status(layer sinew.Layer) Status {
	m := a.machine("Status", layer)
	if m == nil {
		return Status{}
	}
	status := Status{Displaced: m.displaced(a)}
	if shot := m.state.shot; shot != nil {
		status.Shot, status.Section, status.ShotTime = m.state.name, shot.sections[m.history.section].name, m.phase*m.length(a)
	}
	m = m.base()
	phase, progress := m.phase, m.progress
	if behind := a.behind(); behind > 0 {
		change, _ := m.changeIn(behind)
		phase, progress = m.state.style.limit(phase+change), progress+math.Abs(change)
	}
	status.State, status.Time, status.Phase, status.Fading = m.state.name, phase*m.length(a), phase, m.fading
	status.Ended = m.state.style.once && progress >= 1-slack && (phase <= slack || phase >= 1-slack)
	return status
}

// InState reports whether a layer is in a state, or anywhere in a sub-state machine. A state
// counts from the start of the transition into it, and also while a shot shows in its place.
func (a *Animator) InState(layer sinew.Layer, state string) bool {
	m := a.machine("InState", layer)
	if m == nil {
		return false
	}
	asked, err := m.layer.state(state)
	a.report("InState", err)
	return m.base().state.within(asked)
}

// Enter makes a layer fade to a state over some seconds, whatever its transitions say, and
// ends any shot. Like Seek and AdvanceTo, it takes effect at the start of the next update.
func (a *Animator) Enter(layer sinew.Layer, state string, fade float64) {
	m := a.machine("Enter", layer)
	if m == nil {
		return
	}
	to, err := m.layer.state(state)
	if err == nil {
		err = checkFade(fade)
	}
	a.report("Enter", err)
	if err == nil {
		a.request(m, request{kind: enterRequest, state: to, seconds: fade})
	}
}

func checkFade(seconds float64) error {
	if !(seconds >= 0 && seconds <= longestFade) {
		return fmt.Errorf("the fade is %v, but must be from 0 to %v", seconds, longestFade)
	}
	return nil
}

// Seek jumps to a time of a layer's state, as [Status] gives it. Nothing on the way counts.
func (a *Animator) Seek(layer sinew.Layer, seconds float64) {
	a.goTo("Seek", layer, request{kind: seekRequest, seconds: seconds})
}

// AdvanceTo plays a layer's state to a time at once, forwards or backwards, with
// the events and the root motion on the way. To drive a state by hand, pause it and call this.
func (a *Animator) AdvanceTo(layer sinew.Layer, seconds float64) {
	a.goTo("AdvanceTo", layer, request{kind: advanceRequest, seconds: seconds})
}

func (a *Animator) goTo(call string, layer sinew.Layer, r request) {
	if m := a.machine(call, layer); m != nil && math.Abs(r.seconds) <= largest {
		a.request(m, r)
	}
	a.report(call, checkNumber(r.seconds))
}

func (a *Animator) machine(call string, layer sinew.Layer) *machine {
	for i := range a.machines {
		if a.machines[i].layer.id == layer {
			return &a.machines[i]
		}
	}
	a.report(call, fmt.Errorf("the graph does not have layer %d of the rig", layer))
	return nil
}
