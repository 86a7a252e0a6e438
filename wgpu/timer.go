package wgpu

import (
	"errors"
	"math"
	"time"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
)

// A timer times the sections of one frame in every few, with no waiting.
type timer struct {
	*native
	queries           *webgpu.QuerySet
	resolved, staging *webgpu.Buffer
	state             timerState
	mapping           request
	times             []time.Duration
}

type timerState int

const (
	idle timerState = iota
	recorded
	reading
)

// stamps counts one for the start of each section, and one for the end.
func (t *timer) stamps() int { return len(t.times) + 1 }

func (t *timer) size() int { return 8 * t.stamps() }

func (n *native) NewTimer(sections int) (_ driver.Timer, err error) {
	if !n.device.HasFeature(webgpu.FeatureName_TimestampQuery) {
		return nil, nil
	}
	t := &timer{native: n, times: make([]time.Duration, sections)}
	if t.queries, err = n.device.CreateQuerySet(&webgpu.QuerySetDescriptor{Type: webgpu.QueryType_Timestamp, Count: uint32(t.stamps())}); err != nil {
		return nil, err
	}
	if t.resolved, err = n.createBuffer("timestamps", t.size(), webgpu.BufferUsage_QueryResolve|webgpu.BufferUsage_CopySrc); err == nil {
		t.staging, err = n.createBuffer("timestamps", t.size(), webgpu.BufferUsage_MapRead|webgpu.BufferUsage_CopyDst)
	}
	if err == nil && n.tickPeriod == 0 {
		err = t.calibrate()
	}
	if err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// calibrate compares timestamps with the host's clock, since the binding cannot ask for their period.
func (t *timer) calibrate() error {
	type reading struct {
		ticks     uint64
		at        time.Time
		uncertain time.Duration
	}
	// Of a few readings, the one that took least time is the most certain.
	best := func() (best reading, err error) {
		for i := range 3 {
			before := time.Now()
			if err := t.submit(func(encoder *webgpu.CommandEncoder) error {
				return errors.Join(t.stamp(encoder, 0), encoder.ResolveQuerySet(t.queries, 0, 1, t.resolved, 0))
			}); err != nil {
				return best, err
			}
			t.wait()
			took := time.Since(before)
			var ticks [1]uint64
			if err := t.Read(t.resolved, 0, frame.Cast[byte](ticks[:])); err != nil {
				return best, err
			}
			if i == 0 || took < best.uncertain {
				best = reading{ticks[0], before.Add(took / 2), took}
			}
		}
		return best, nil
	}
	first, err := best()
	if err != nil {
		return err
	}
	time.Sleep(10 * time.Millisecond)
	last, err := best()
	if last.ticks > first.ticks {
		t.tickPeriod = float64(last.at.Sub(first.at)) / float64(last.ticks-first.ticks)
	}
	if math.Abs(t.tickPeriod-1) < 0.25 {
		t.tickPeriod = 1 // Most count nanoseconds, and no other period is near that.
	}
	return err
}

// record records a pass for each section, between timestamps.
func (t *timer) record(encoder *webgpu.CommandEncoder, dispatches []driver.Dispatch) (err error) {
	for s := range t.times {
		count := 0
		for count < len(dispatches) && dispatches[count].Section == s {
			count++
		}
		err, dispatches = errors.Join(err, t.stamp(encoder, s), recordDispatches(encoder, dispatches[:count])), dispatches[count:]
	}
	return errors.Join(err, t.finish(encoder))
}

// stamp marks the start of a section.
func (t *timer) stamp(encoder *webgpu.CommandEncoder, s int) error {
	return encoder.WriteTimestamp(t.queries, uint32(s))
}

func (t *timer) finish(encoder *webgpu.CommandEncoder) error {
	t.state = recorded
	return errors.Join(
		t.stamp(encoder, len(t.times)),
		encoder.ResolveQuerySet(t.queries, 0, uint32(t.stamps()), t.resolved, 0),
		encoder.CopyBufferToBuffer(t.resolved, 0, t.staging, 0, uint64(t.size())),
	)
}

// Times returns the latest times. What was recorded before it is called has been submitted.
func (t *timer) Times() []time.Duration {
	switch {
	case t.state == recorded:
		t.state, t.mapping = reading, requestMapping(t.staging, uint64(t.size()))
	case t.state == reading && t.mapping.done():
		if t.state = idle; t.mapping.finish(t.device) {
			ticks := frame.Cast[int64](t.staging.GetMappedRange(0, uint(t.size())))
			for s := range t.times {
				t.times[s] = time.Duration(float64(max(0, ticks[s+1]-ticks[s])) * t.tickPeriod)
			}
			_ = t.staging.Unmap() // It is mapped.
		}
	}
	return t.times
}

func (t *timer) Release() {
	t.mapping.finish(t.device)
	for _, b := range []*webgpu.Buffer{t.resolved, t.staging} {
		if b != nil {
			b.Release()
		}
	}
	t.queries.Release()
}
