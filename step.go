package sinew

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// Step does for one character what [Service.Update] does for all, but draws nothing: its time moves
// on by dt seconds, and counts as a frame. No other character's time moves. Queries answer from the
// new pose at once, and the next Update goes on from it. After a [Character.Load], it simulates frames again.
//
// Its prop's model moves with it. Step anything else that is attached to it afterwards.
func (h Character) Step(dt float64) error {
	c := h.lookUp()
	if c == nil {
		return fmt.Errorf("sinew: Step: %w", ErrStale)
	}
	step, err := ticks("dt", dt)
	if err != nil {
		return fmt.Errorf("sinew: Step: %w", err)
	}
	c.step(step)
	return nil
}

// step leaves the service's clock where it is, and moves the character's past back instead.
func (c *character) step(ticks uint64) {
	c.finalOffsets()
	t := c.tables()
	s, due := c.rig.service, c.publishesIn(t.Frame)
	shown := &s.stepped
	shown.reset(t.Clock)
	rewrite := due || c.rate > 1 && c.status&holding == 0 // A record that is not held follows the service's clock.
	switch {
	case due && c.rate == Frozen:
		shown.clock, shown.provisional = c.extras.frozenAt-ticks, true
	case rewrite && !due:
		shown.save(c)
		shown.clock -= ticks
	}
	c.shiftTime(-ticks, ^uint32(0))
	if c.rate > 1 {
		shown.turn = c.turn(t.Frame + 1)
		c.setTurn(t.Frame, shown.turn)
	}
	if rewrite {
		c.show(shown)
	}
	c.followNow()
	if e := c.extras; e != nil && e.motion != nil && e.motion.tracked {
		e.motion.advance(c, c.drawnAt(t.Frame-1))
	}
	c.status &^= jumped
}

// shiftTime adds to every clock and frame number that the character has. Both wrap, so they may stand for negative numbers.
func (c *character) shiftTime(ticks uint64, frames uint32) {
	for i := range c.plays {
		c.plays[i].Shift(ticks)
	}
	e := c.extra()
	e.behind += frames
	e.overrides.Shift(ticks, frames)
	e.frozenAt += ticks
	if c.stopped() {
		e.timing.stoppedAt += ticks
	}
	if e.statesTakenIn != 0 {
		e.statesTakenIn += frames
		if e.statesTakenIn == 0 { // That would mean never.
			e.statesTakenIn--
		}
	}
	if e.motion != nil {
		e.motion.clock += ticks
		e.motion.poseClock += ticks
	}
}

// A shownPose is the one that the last frame left a character with.
type shownPose struct {
	clock uint64
	turn  uint8 // At a rate above 1, that for the coming frame.
	// provisional says that a frozen pose is to be taken again, if the character awaits clips, once those arrive.
	provisional bool
	// matrices, as for an uploaded pose, are empty unless the character has changed since, and so cannot give that pose again.
	matrices []mgl32.Vec4
	// With matrices, these tell what gave them, which an inertialization may start from.
	overrides []frame.Override
	uploaded  bool
}

func (p *shownPose) reset(clock uint64) {
	*p = shownPose{clock: clock, matrices: p.matrices[:0], overrides: p.overrides[:0]}
}

func (p *shownPose) save(c *character) {
	t := c.tables()
	p.reset(c.poseClock())
	p.provisional = c.status&frozenWhileWaiting != 0
	if c.rate > 1 {
		p.clock, p.turn = c.lastDueAt(t.Frame-1), c.turn(t.Frame)
	}
	if c.dirty&(poseChanged|forcePublish) != 0 || c.status&changedWhileFrozen != 0 {
		matrices, weights := c.rig.service.host.Evaluate(c.slot, c.drawnAt(t.Frame-1))
		size := c.rig.tables.UploadedVectors()
		p.matrices = slices.Grow(p.matrices, size)[:size]
		floats := frame.Cast[float32](p.matrices)
		copy(floats[copy(floats, frame.Cast[float32](matrices)):], weights)
		p.overrides, p.uploaded = append(p.overrides, t.Overrides(c.record())...), c.drawnUpload() != 0
	}
}

// show rewrites the record at once, as if the last frame had left it with a pose.
func (c *character) show(pose *shownPose) {
	s, rate := c.rig.service, c.rate
	if rate != 1 {
		c.rate, c.extra().frozenAt = Frozen, pose.clock
	}
	err := c.publish()
	s.host.Outdate(c.slot)
	c.status &^= frozenWhileWaiting | changedWhileFrozen
	if pose.provisional && c.status&awaitingClips != 0 {
		c.status |= frozenWhileWaiting
	}
	c.dirty &^= poseChanged | forcePublish | justRestored
	c.mark(forceEvaluate)
	if rate > 1 {
		c.holdUntilDue(rate, pose.turn)
		c.extras.restoredAt = 0 // Unlike a restore, this is followed by no frame that does not count.
	}
	if err == nil && len(pose.matrices) > 0 {
		err = c.showMatrices(pose)
	}
	if err != nil {
		c.mark(forcePublish)
		s.report("Update", err)
	}
}

func (c *character) showMatrices(pose *shownPose) error {
	t, e, record := c.tables(), c.extra(), c.editRecord()
	if err := t.Bones.Replace(&e.overridesAt, frame.Cast[mgl32.Vec4](pose.overrides)); err != nil {
		return err
	}
	record.Overrides, record.OverrideCount = e.overridesAt.At, uint32(len(pose.overrides))
	err := t.Bones.Replace(&e.uploadedAt, pose.matrices)
	record.Uploaded, e.standsIn = e.uploadedAt.At, !pose.uploaded
	t.Measure(c.slot)
	c.mark(poseChanged)
	return err
}

// followNow places the character, if it is attached, and then its prop's model, by the poses that queries give.
func (c *character) followNow() {
	if parent := c.parent(); parent != nil {
		c.placeOn(parent, parent.drawnMatrices())
	}
	if c.extras != nil && c.extras.propModel.Alive() {
		c.extras.propModel.lookUp().followNow()
	}
}
