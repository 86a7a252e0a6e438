package gpu

import (
	"errors"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
)

// A page is the buffers of a [frame.Page].
type page struct {
	source  *frame.Page
	buffers [bindingCount]buffer // Those that each page has.

	groups     map[*layout]driver.BindGroup
	generation uint64 // Of the groups.

	// What the frame dispatches, which the game may record after it has changed the source.
	members, jobs int
}

// mirrorPages gives each of the tables' pages its buffers, and returns the bytes that it uploaded.
func (e *evaluator) mirrorPages(sources []*frame.Page) (uploaded int, err error) {
	for i, p := range e.pages {
		if i >= len(sources) || p.source != sources[i] {
			e.releasePages(i)
			break
		}
	}
	for _, source := range sources[len(e.pages):] {
		e.pages = append(e.pages, &page{source: source, groups: map[*layout]driver.BindGroup{}})
	}
	for _, p := range e.pages {
		s := p.source
		if err := errors.Join(
			e.gpu.fit(&p.buffers[palettesBinding], palettesBinding, 16*s.Palettes.Capacity()),
			e.gpu.fit(&p.buffers[verticesBinding], verticesBinding, 4*s.Vertices.Capacity()),
			e.gpu.fit(&p.buffers[drawsBinding], drawsBinding, 4*s.DrawWords),
		); err != nil {
			return uploaded, err
		}
		for which, table := range [...]frame.Source{membersBinding: &s.Members, jobsBinding: &s.Jobs, layoutBinding: &s.Draws} {
			if table == nil {
				continue
			}
			bytes, err := e.uploads.mirror(&p.buffers[which], binding(which), table)
			if uploaded += bytes; err != nil {
				return uploaded, err
			}
			if binding(which) == layoutBinding && bytes > 0 {
				e.gpu.generation++ // The batches have moved.
			}
		}
		p.members, p.jobs = len(s.Slots()), s.Jobs.End()
	}
	return uploaded, nil
}

func (e *evaluator) releasePages(from int) {
	for _, p := range e.pages[from:] {
		p.releaseGroups()
		for i := range p.buffers {
			p.buffers[i].release()
		}
	}
	clear(e.pages[from:])
	e.pages = e.pages[:from]
	e.gpu.generation++
}

func (p *page) releaseGroups() {
	for _, group := range p.groups {
		group.Release()
	}
	clear(p.groups)
}

// group returns the bind group that gives a shader a page and the tables.
func (e *evaluator) group(p *page, l *layout) (driver.BindGroup, error) {
	if p.generation != e.gpu.generation {
		p.releaseGroups() // They would go on using buffers that were replaced, with no error.
		p.generation = e.gpu.generation
	}
	if group := p.groups[l]; group != nil {
		return group, nil
	}
	var entries []driver.Binding
	for _, which := range l.bindings {
		b := p.buffers[which]
		if !which.inPage() {
			b = e.buffers[which]
		}
		entries = append(entries, driver.Binding{Binding: int(which), Buffer: b.Buffer})
	}
	group, err := e.gpu.device.NewBindGroup(l.Layout, entries)
	if err == nil {
		p.groups[l] = group
	}
	return group, err
}
