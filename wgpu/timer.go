package wgpu

import (
	"errors"
	"math"
	"time"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/internal/frame"
)

const (
	stamps     = int(stageCount) + 1
	stampBytes = 8 * stamps
)

// A timer times the stages of one frame in every few, with no waiting.
type timer struct {
	gpu               *GPU
	queries           *webgpu.QuerySet
	resolved, staging *webgpu.Buffer
	state             timerState
	mapping           request
	times             [stageCount]time.Duration
}

type timerState int

const (
	idle timerState = iota
	recorded
	reading
)

func (g *GPU) newTimer() (t *timer, err error) {
	t = &timer{gpu: g}
	if t.queries, err = g.device.CreateQuerySet(&webgpu.QuerySetDescriptor{Type: webgpu.QueryType_Timestamp, Count: uint32(stamps)}); err != nil {
		return nil, err
	}
	if t.resolved, err = g.createBuffer("timestamps", stampBytes, webgpu.BufferUsage_QueryResolve|webgpu.BufferUsage_CopySrc); err == nil {
		t.staging, err = g.createBuffer("timestamps", stampBytes, webgpu.BufferUsage_MapRead|webgpu.BufferUsage_CopyDst)
	}
	if err == nil && g.tickPeriod == 0 {
		err = t.calibrate()
	}
	if err != nil {
		t.release()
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
			if err := t.gpu.Submit(func(encoder *webgpu.CommandEncoder) error {
				return errors.Join(t.stamp(encoder, 0), encoder.ResolveQuerySet(t.queries, 0, 1, t.resolved, 0))
			}); err != nil {
				return best, err
			}
			t.gpu.wait()
			took := time.Since(before)
			data, err := t.gpu.read(t.resolved, 0, 8)
			if err != nil {
				return best, err
			}
			if i == 0 || took < best.uncertain {
				best = reading{frame.Cast[uint64](data)[0], before.Add(took / 2), took}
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
		t.gpu.tickPeriod = float64(last.at.Sub(first.at)) / float64(last.ticks-first.ticks)
	}
	if math.Abs(t.gpu.tickPeriod-1) < 0.25 {
		t.gpu.tickPeriod = 1 // Most count nanoseconds, and no other period is near that.
	}
	return err
}

// stamp marks the start of a stage.
func (t *timer) stamp(encoder *webgpu.CommandEncoder, s stage) error {
	return encoder.WriteTimestamp(t.queries, uint32(s))
}

func (t *timer) finish(encoder *webgpu.CommandEncoder) error {
	t.state = recorded
	return errors.Join(
		t.stamp(encoder, stageCount),
		encoder.ResolveQuerySet(t.queries, 0, uint32(stamps), t.resolved, 0),
		encoder.CopyBufferToBuffer(t.resolved, 0, t.staging, 0, uint64(stampBytes)),
	)
}

// collect returns the latest times. What was recorded before it is called has been submitted.
func (t *timer) collect() (pose, skin, cull time.Duration) {
	switch {
	case t.state == recorded:
		t.state, t.mapping = reading, requestMapping(t.staging, uint64(stampBytes))
	case t.state == reading && t.mapping.done():
		if t.state = idle; t.mapping.finish(t.gpu.device) {
			ticks := frame.Cast[int64](t.staging.GetMappedRange(0, uint(stampBytes)))
			for s := range t.times {
				t.times[s] = time.Duration(float64(max(0, ticks[s+1]-ticks[s])) * t.gpu.tickPeriod)
			}
			_ = t.staging.Unmap() // It is mapped.
		}
	}
	return t.times[poseStage], t.times[skinStage], t.times[cullStage]
}

func (t *timer) release() {
	t.mapping.finish(t.gpu.device)
	for _, b := range []*webgpu.Buffer{t.resolved, t.staging} {
		if b != nil {
			b.Release()
		}
	}
	t.queries.Release()
}
