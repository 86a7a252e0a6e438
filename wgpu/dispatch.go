package wgpu

import (
	"errors"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/shader"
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

// planDispatches lists one dispatch for the frame and up to six for each page, however many characters, rigs, clips and views it has.
func (e *evaluator) planDispatches(t *frame.Tables) error {
	e.dispatches = append(e.dispatches[:0], e.uploads.patches...)
	var features frame.Features
	if e.host == nil {
		features = e.census.Update(t)
	}
	culling := e.host == nil && t.Options&frame.Culling != 0
	seeking := culling || e.host == nil && t.Evaluated > 0
	posing := seeking || e.host == nil && t.Options&frame.History != 0
	threadEach := func(p *page) int { return (p.members + 63) / 64 }
	for _, step := range [...]struct {
		wanted     bool
		stage      stage
		kernel     string
		workgroups func(*page) int
	}{
		{culling, poseStage, "cull", threadEach},
		// It binds nothing of a page, so one dispatch serves them all.
		{seeking, poseStage, "seek", func(p *page) int { return when(p == e.pages[0], (t.Records.End()+63)/64) }},
		{posing, poseStage, "pose", func(p *page) int { return poseGroups(p.members) }},
		{posing && t.Options&frame.Skinning != 0, skinStage, "skin", func(p *page) int { return when(p.members > 0, p.jobs) }},
		{t.ViewCount > 0, cullStage, "bounds", threadEach},
		{true, cullStage, "count", func(p *page) int { return when(p.source.ManyRuns, p.source.ListJobs) }},
		{true, cullStage, "list", func(p *page) int { return p.source.ListJobs }},
	} {
		for i := 0; step.wanted && i < len(e.pages); i++ {
			workgroups := step.workgroups(e.pages[i])
			if workgroups == 0 {
				continue
			}
			if err := e.plan(step.stage, step.kernel, features, e.pages[i], workgroups); err != nil {
				return err
			}
		}
	}
	return nil
}

func when(wanted bool, count int) int {
	if wanted {
		return count
	}
	return 0
}

// plan adds a dispatch of the leanest variant of a kernel that has the frame's features.
func (e *evaluator) plan(s stage, kernel string, features frame.Features, p *page, workgroups int) error {
	k, err := e.gpu.variant(shader.Choose(kernel, features))
	if err != nil {
		return err
	}
	group, err := e.group(p, k.layout)
	if err != nil {
		return err
	}
	e.dispatches = append(e.dispatches, dispatch{s, k.pipeline, group, workgroups})
	return nil
}

// poseGroups returns how many workgroups pose some characters. Each zeroes its memory first, which on DX12 and
// Metal is one thread's work, so once there are enough of them to fill any GPU each takes several characters.
func poseGroups(characters int) int {
	const enough, mostEach = 4096, 8
	each := min(max(characters/enough, 1), mostEach)
	return (characters + each - 1) / each
}

// record records the frame. A pass costs the host more than its dispatches do, so only a frame that is timed has one for each stage.
func (e *evaluator) record(encoder *webgpu.CommandEncoder) (err error) {
	e.pending = false
	if e.timer == nil || e.timer.state != idle {
		return errors.Join(err, recordPass(encoder, e.dispatches))
	}
	left := e.dispatches
	for s := range stageCount {
		count := 0
		for count < len(left) && left[count].stage == s {
			count++
		}
		err, left = errors.Join(err, e.timer.stamp(encoder, s), recordPass(encoder, left[:count])), left[count:]
	}
	return errors.Join(err, e.timer.finish(encoder))
}

// recordPass records some dispatches in one pass, or nothing if there are none.
func recordPass(encoder *webgpu.CommandEncoder, dispatches []dispatch) error {
	if len(dispatches) == 0 {
		return nil
	}
	pass := encoder.BeginComputePass(nil)
	defer pass.Release()
	for _, d := range dispatches {
		rows := (d.workgroups + mostGroups - 1) / mostGroups
		pass.SetPipeline(d.pipeline)
		pass.SetBindGroup(0, d.group, nil)
		pass.DispatchWorkgroups(uint32((d.workgroups+rows-1)/rows), uint32(rows), 1)
	}
	return pass.End()
}
