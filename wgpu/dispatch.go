package wgpu

import (
	"errors"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/internal/frame"
)

// mostGroups is WebGPU's default limit on one dimension of a dispatch.
const mostGroups = 65535

// A stage is the dispatches that are timed together.
type stage int

const (
	poseStage stage = iota
	skinStage
	cullStage
	stageCount
)

// A dispatch is one kernel on one page.
type dispatch struct {
	stage      stage
	pipeline   *webgpu.ComputePipeline
	group      *webgpu.BindGroup
	workgroups int
}

// planDispatches lists up to four dispatches for each page, however many characters, rigs and clips it has.
func (e *evaluator) planDispatches(t *frame.Tables) error {
	e.dispatches = e.dispatches[:0]
	history := t.Options&frame.History != 0
	pose, skin := "pose", "skin"
	if history {
		pose, skin = "pose+history", "skin+history"
	}
	posing := e.host == nil && (t.Evaluated > 0 || history)
	for _, step := range [...]struct {
		wanted     bool
		stage      stage
		kernel     string
		workgroups func(*page) int
	}{
		{posing, poseStage, pose, func(p *page) int { return p.members }},
		{posing && t.Options&frame.Skinning != 0, skinStage, skin, func(p *page) int { return p.jobs }},
		{e.host == nil && t.Options&frame.Bounds != 0, cullStage, "bounds", func(p *page) int { return p.members }},
		{true, cullStage, "list", func(p *page) int { return (p.members + 63) / 64 }},
	} {
		for i := 0; step.wanted && i < len(e.pages); i++ {
			p := e.pages[i]
			if p.members == 0 {
				continue
			}
			k, err := e.gpu.kernel(step.kernel)
			if err != nil {
				return err
			}
			group, err := e.group(p, k.layout)
			if err != nil {
				return err
			}
			e.dispatches = append(e.dispatches, dispatch{step.stage, k.pipeline, group, step.workgroups(p)})
		}
	}
	return nil
}

// record records the frame, with one pass for each stage.
func (e *evaluator) record(encoder *webgpu.CommandEncoder) (err error) {
	e.pending = false
	for _, p := range e.pages {
		empty, draws := p.buffers[emptyDrawsBinding].Buffer, p.buffers[drawsBinding].Buffer
		err = errors.Join(err, encoder.CopyBufferToBuffer(empty, 0, draws, 0, uint64(p.emptyDrawBytes)))
	}
	timed := e.timer != nil && e.timer.state == idle
	left := e.dispatches
	for s := range stageCount {
		if timed {
			err = errors.Join(err, e.timer.stamp(encoder, s))
		}
		if len(left) == 0 || left[0].stage != s {
			continue
		}
		pass := encoder.BeginComputePass(nil)
		for ; len(left) > 0 && left[0].stage == s; left = left[1:] {
			d := &left[0]
			rows := (d.workgroups + mostGroups - 1) / mostGroups
			pass.SetPipeline(d.pipeline)
			pass.SetBindGroup(0, d.group, nil)
			pass.DispatchWorkgroups(uint32((d.workgroups+rows-1)/rows), uint32(rows), 1)
		}
		err = errors.Join(err, pass.End())
		pass.Release()
	}
	if timed {
		err = errors.Join(err, e.timer.finish(encoder))
	}
	return err
}
