package animator

import (
	"fmt"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/saved"
)

func (p *stateClip) save() saved.StateClip {
	return saved.StateClip{
		Clip: p.name, Once: p.once, PingPong: p.pingPong, ByFeet: p.byFeet, Axes: p.axes,
		Reference: p.reference.Name(), ReferenceTime: p.referenceTime, Held: p.held, HeldAt: p.heldAt,
	}
}

// Snapshot returns the character's snapshot, with the animator's state among its
// Extras, under "animator". Take it between frames.
func (a *Animator) Snapshot() (*sinew.Snapshot, error) {
	snapshot, err := a.character.Snapshot()
	if err != nil {
		return nil, err
	}
	to := saved.Animator{Speed: a.speed, RootMotion: uint8(a.rootMotion), Values: map[string]any{}}
	for i, p := range a.graph.parameters {
		to.Values[p.name] = a.values[i]
		if !p.isNumber() {
			to.Values[p.name] = a.values[i] != 0
		}
	}
	to.Skipped, to.Teleported = a.behind(), a.dropsLateTravel()
	to.RootMotionPending = a.inPose != (a.rootMotion == InPose)
	to.Timings, to.Warps, to.Steering = a.saveTimings(), a.saveWarps(), a.steering.save()
	for i := range a.machines {
		m := &a.machines[i]
		to.Layers = append(to.Layers, a.graph.saveMachine(m))
		if to.Skipped > 0 {
			to.Layers[i].Coasting = saved.Coasting{Rate: m.rate, Weight: m.sentWeight}
		} else {
			a.saveSent(to.Layers[i].Tracks, m.tracks)
		}
	}
	prop, _ := a.character.Prop()
	to.Resend = prop != a.prop || float32(a.character.TimeScale()) != a.timeScale
	snapshot.Extras[saved.AnimatorKey], err = to.Encode()
	if err != nil {
		return nil, fmt.Errorf("animator: Snapshot: %w", err)
	}
	return snapshot, nil
}

func (a *Animator) saveSent(to []saved.Track, tracks []track) {
	for i := range tracks {
		if t := &tracks[i]; t.sentWeight == t.weight && len(a.calls) == 0 {
			to[i].Sent = saved.Sent{Position: t.sentPosition, Rate: t.sentRate, Duration: t.shown(a).Duration()}
		}
	}
}

// shown returns the clip that the service shows for a track.
func (t *track) shown(a *Animator) *sinew.Clip {
	sent := call{stateClip: t.stateClip, inPose: a.inPose}
	return sent.clip().Variant(a.prop)
}

func (a *Animator) saveTimings() map[string]saved.Timing {
	if len(a.graph.timed) == 0 {
		return nil
	}
	to := map[string]saved.Timing{}
	for _, i := range a.graph.timed {
		p := &a.graph.parameters[i]
		if timing := a.timing(p); p.damping > 0 {
			to[p.name] = saved.Timing{Target: timing[timingTarget], Velocity: timing[timingVelocity]}
		} else {
			to[p.name] = saved.Timing{Left: timing[timingLeft]}
		}
	}
	return to
}

func (a *Animator) saveWarps() (to []saved.Warp) {
	if a.warps == nil {
		return nil
	}
	for _, w := range *a.warps {
		stored := saved.Warp{Event: w.event, Place: w.place, Facing: w.facing, Turned: w.turned}
		if w.layer != nil {
			stored.Layer = w.layer.name
		}
		to = append(to, stored)
	}
	return to
}

func (g *Graph) saveMachine(m *machine) saved.Machine {
	to := saved.Machine{
		SyncGroup: g.saveGroup(&m.syncGroup, m.history, m.group()), Name: m.layer.name, State: m.state.name,
		Phase: m.phase, Progress: m.progress, Checked: m.checked, Fresh: m.atStart,
	}
	h := m.history
	if h == nil {
		return to
	}
	if m.fading > 0 {
		to.Transition = &saved.Transition{
			Ramp: saved.Ramp{Left: m.fading, Duration: h.duration, Eased: h.eased},
			From: h.source.name, Interruption: string(h.interruption), InStep: h.inStep, Tempo: h.tempo, Match: h.match,
		}
	}
	for i := range h.fades {
		f := &h.fades[i]
		to.Outgoing = append(to.Outgoing, saved.Outgoing{
			SyncGroup: g.saveGroup(&f.syncGroup, h, f.group), Ramp: saved.Ramp{Left: f.Left, Duration: f.Duration, Eased: f.Eased},
			Rate: f.rate, Share: f.Share, State: f.state.name, Inertialized: f.inertialized,
		})
	}
	for _, r := range h.requests {
		to.Requests = append(to.Requests, r.save())
	}
	if shot := m.state.shot; shot != nil {
		to.Base, to.Section, to.Next = new(g.saveMachine(h.base)), shot.sectionName(h.section), shot.sectionName(h.next)
	}
	return to
}

func (r *request) save() saved.Request {
	to := saved.Request{
		Seconds: r.seconds, Advance: r.kind == advanceRequest, Start: r.kind == startRequest, Queue: r.kind == queueSectionRequest, StopShot: r.kind == stopShotRequest,
	}
	if r.kind == enterRequest {
		to.Enter = r.state.name
	} else if r.state != nil {
		to.Shot, to.Section = r.state.name, r.state.shot.sectionName(r.section)
	}
	return to
}

func (g *Graph) saveGroup(v *syncGroup, h *history, group int) saved.SyncGroup {
	to := saved.SyncGroup{PhasePlayed: v.phasePlayed}
	for _, t := range v.tracks {
		to.Tracks = append(to.Tracks, saved.Track{StateClip: t.stateClip.save(), Position: t.position, Rate: t.rate, Weight: t.weight, InitialWeight: t.initialWeight})
	}
	for _, e := range v.recentEvents {
		to.RecentEvents = append(to.RecentEvents, saved.RecentEvent{Name: e.name, Text: e.text, Clip: g.clipName(e.clip), PhasePlayed: e.phasePlayed})
	}
	for i := 0; h != nil && i < len(h.openEvents); i++ {
		if e := &h.openEvents[i]; e.group == group {
			to.OpenEvents = append(to.OpenEvents, saved.OpenEvent{Name: e.Name, Clip: g.clipName(e.Clip), State: e.State, Text: e.Text, Number: e.Number, Weight: e.Weight})
		}
	}
	return to
}

// clipName returns what the definition calls a clip that it plays.
func (g *Graph) clipName(clip *sinew.Clip) string {
	return g.stateClips[slices.IndexFunc(g.stateClips, func(p *stateClip) bool { return p.clip == clip })].name
}

// Restore gives the character and the animator the state of a snapshot, from
// which they go on as the saved ones would have, and repeat no event. The graph
// may be another, if it has the parameters, layers, states and clips that the
// snapshot names. If it lacks one, the error names it and nothing changes.
func (a *Animator) Restore(snapshot *sinew.Snapshot) error {
	restored, from, err := a.graph.resolve(a.character, snapshot)
	if err != nil {
		return fmt.Errorf("animator: Restore: %w", err)
	}
	if err := a.character.Restore(snapshot); err != nil {
		return err
	}
	restored.pace = a.pace
	*a = *restored
	a.pace.Reset()
	if a.overdue > 0 {
		return a.sendAhead(from)
	}
	return a.sendAfresh(from)
}

// resendAll stands for the last update's time scale. No character has it, so the next update sends every clip's time.
const resendAll = -1

// sendAhead is sendAfresh for an animator that had skipped frames. Its character is where it will be once it has caught up.
func (a *Animator) sendAhead(from *saved.Animator) error {
	ahead := a.graph.start(a.character)
	ahead.copyFrom(a)
	ahead.catchUp()
	err := ahead.sendAfresh(from)
	a.timeScale = resendAll
	for i := range a.machines {
		m := &a.machines[i]
		a.character.SetLayerWeight(m.layer.id, m.sentWeight)
		for j := range m.tracks {
			m.tracks[j].sentWeight = m.tracks[j].weight // So it is dropped if the next update has no use for it.
		}
	}
	return err
}

// sendAfresh follows a restore.
func (a *Animator) sendAfresh(from *saved.Animator) error {
	a.prop, _ = a.character.Prop()
	a.timeScale = float32(a.character.TimeScale())
	if from.Resend {
		a.timeScale = resendAll
	}
	// The service keeps its fades, and the plays that still suit the graph. The rest is sent afresh.
	// Plays that go on are not dropped first: if their clips are loading, that would fade them in from nothing.
	for play := range a.character.Playing() {
		if !play.Fading && a.isStale(play) {
			a.character.Drop(play.Clip, sinew.On(play.Layer), sinew.Instance(play.Instance))
		} else if !play.Fading {
			a.keepSent(&play, from)
		}
	}
	for i := range a.machines {
		m := &a.machines[i]
		a.character.SetMask(m.layer.id, m.layer.mask)
		m.sentWeight = -1
		m.send(a, 0)
	}
	return a.Publish()
}

// keepSent spares a play that is a track from being sent again, which would change its last bits.
// A held clip is always sent, since another graph may number its instances otherwise.
func (a *Animator) keepSent(play *sinew.Playback, from *saved.Animator) {
	for i := range a.machines {
		m := &a.machines[i]
		at := slices.IndexFunc(from.Layers, func(l saved.Machine) bool { return l.Name == m.layer.name })
		if m.layer.id != play.Layer || at < 0 || len(from.Layers[at].Tracks) != len(m.tracks) {
			continue
		}
		for j := range m.tracks {
			t, sent := &m.tracks[j], from.Layers[at].Tracks[j].Sent
			if t.plays(a, play) && !t.stateClip.held && sent.Duration > 0 && sent.Duration == t.shown(a).Duration() {
				t.sentWeight, t.sentPosition, t.sentRate = t.weight, sent.Position, sent.Rate
			}
		}
	}
}

// isStale reports whether a play is on one of the graph's layers, and is none of that one's tracks.
func (a *Animator) isStale(play sinew.Playback) bool {
	at := slices.IndexFunc(a.machines, func(m machine) bool { return m.layer.id == play.Layer })
	// Only a held clip is played as another instance than 0. The others are the game's.
	ours := play.Instance == 0 || slices.ContainsFunc(a.graph.stateClips, func(p *stateClip) bool { return p.held && (p.clip == play.Clip || p.inPlace == play.Clip) })
	return at >= 0 && ours && !a.machines[at].hasTrack(a, &play)
}
