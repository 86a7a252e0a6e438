package gpu

import (
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/shader"
)

// mostGroups is WebGPU's default limit on one dimension of a dispatch.
const mostGroups = 65535

// The dispatches of a stage are timed together.
const (
	poseStage = iota
	skinStage
	cullStage
	stageCount
)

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
		stage      int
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
func (e *evaluator) plan(stage int, kernel string, features frame.Features, p *page, workgroups int) error {
	k, err := e.gpu.variant(shader.Choose(kernel, features))
	if err != nil {
		return err
	}
	group, err := e.group(p, k.layout)
	if err != nil {
		return err
	}
	e.dispatches = append(e.dispatches, k.dispatch(stage, group, workgroups))
	return nil
}

// poseGroups returns how many workgroups pose some characters. Each zeroes its memory first, which on DX12 and
// Metal is one thread's work, so once there are enough of them to fill any GPU each takes several characters.
func poseGroups(characters int) int {
	const enough, mostEach = 4096, 8
	each := min(max(characters/enough, 1), mostEach)
	return (characters + each - 1) / each
}

// dispatch lays the workgroups out in as many rows as the device's limit needs.
func (k *kernel) dispatch(stage int, group driver.BindGroup, workgroups int) driver.Dispatch {
	rows := (workgroups + mostGroups - 1) / mostGroups
	return driver.Dispatch{Kernel: k.pipeline, BindGroup: group, X: (workgroups + rows - 1) / rows, Y: rows, Section: stage}
}

// takePass returns the frame's pass, for the caller to record.
func (e *evaluator) takePass() driver.ComputePass {
	e.pending = false
	return driver.ComputePass{Dispatches: e.dispatches, Timer: e.timer}
}
