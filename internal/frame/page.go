package frame

import "fmt"

// A Page is the output of some characters, small enough for one binding of
// each buffer. A back end holds the palettes and vertices; this says what lies where.
type Page struct {
	Palettes Ranges // In vectors.
	Vertices Ranges // In floats.
	// Members has the number of characters, their slots group by group, and then where each group starts and the last ends.
	Members Table[uint32]
	Jobs    Heap[Job]

	// Draws is how the page's draw buffer starts: the number of ListJob values, those, and then the Draw
	// values. The buffer goes on to DrawWords, with room for the instances and counts that they point to.
	Draws     Table[uint32]
	DrawWords int
	ListJobs  int
	ManyRuns  bool // Some group has room for more than one run of members.
	Groups    []Group

	regroup  bool
	rejoined bool
	fixed    bool // It grows no more; see growth.go.
}

// A Job is one tile of vertices to skin. With no Part there is nothing to do.
type Job struct{ Slot, Part, First uint32 }

// An Output is one character's room in a page.
type Output struct {
	Page                    uint32
	Palette, Vertices, Jobs Span
}

// OutputBytes returns the bytes of the pages that are in use, and of their buffers.
func (t *Tables) OutputBytes() (used, buffers int64) {
	for _, p := range t.Pages {
		used += int64(16*p.Palettes.free.Used() + 4*p.Vertices.free.Used())
		buffers += int64(16*p.Palettes.Capacity() + 4*p.Vertices.Capacity())
	}
	return used, buffers
}

// OutputBytes returns what one character of a rig takes of the pages, or an error if no page within limit could hold it.
func (r *Rig) OutputBytes(options Options, limit int) (int, error) {
	palette, vertices := r.OutputSize(options)
	if 16*palette > limit || 4*vertices > limit {
		return 0, fmt.Errorf("%w: one character needs %d bytes of palette and %d of vertices, and a buffer holds %d",
			ErrFull, 16*palette, 4*vertices, limit)
	}
	return 16*palette + 4*vertices, nil
}

// AllocateOutput finds room for the record in a slot, in the first page that has it or a
// new one. OutputBytes must have allowed the rig. The record is left to the caller.
func (t *Tables) AllocateOutput(slot uint32, rig *Rig) Output {
	output := t.findRoom(rig)
	t.join(t.Pages[output.Page], slot, rig)
	return output
}

func (t *Tables) findRoom(rig *Rig) Output {
	palette, vertices := rig.OutputSize(t.Options)
	for i := 0; ; i++ {
		if i == len(t.Pages) {
			t.Pages = append(t.Pages, t.newPage())
		}
		p := t.Pages[i]
		if p.fixed && (p.Palettes.unused() < palette || p.Vertices.unused() < vertices) {
			continue // Most pages are full, and this is the quick way to tell.
		}
		if output, ok := t.allocateIn(p, rig); ok {
			output.Page = uint32(i)
			return output
		}
	}
}

func (t *Tables) newPage() *Page {
	p := &Page{}
	p.Members.Resize(minimumCapacity)
	p.Draws.Resize(1)
	p.Jobs.init("job", &t.limit)
	return p
}

func (t *Tables) allocateIn(p *Page, rig *Rig) (output Output, ok bool) {
	if t.drawBytes(p, rig) > t.limit && len(p.Groups) > 0 {
		return output, false
	}
	palette, vertices := rig.OutputSize(t.Options)
	tiles := 0
	for i := 0; vertices > 0 && i < len(rig.Parts); i++ {
		tiles += (int(rig.Parts[i].Count) + Tile - 1) / Tile
	}
	mostPalettes, mostVertices := t.limit/16, t.limit/4
	if p.fixed {
		mostPalettes, mostVertices = p.Palettes.Capacity(), p.Vertices.Capacity()
	}
	output.Vertices, ok = p.Vertices.alloc(vertices, mostVertices, pageGrowth)
	if !ok {
		return output, false
	}
	output.Palette, ok = p.Palettes.alloc(palette, mostPalettes, pageGrowth)
	if ok {
		var err error
		output.Jobs, err = p.Jobs.Alloc(tiles)
		if err == nil {
			return output, true
		}
	}
	p.undo(output)
	return output, false
}

// undo gives back at once room that no character has had.
func (p *Page) undo(output Output) {
	p.Palettes.undo(output.Palette)
	p.Vertices.undo(output.Vertices)
	p.Jobs.undo(output.Jobs)
}

// FreeOutput gives up the output of the character in a slot.
func (t *Tables) FreeOutput(slot uint32, output Output, rig *Rig) {
	p := t.Pages[output.Page]
	t.leave(p, slot, rig)
	clear(p.Jobs.Edit(output.Jobs))
	p.Jobs.Release(output.Jobs)
	p.Palettes.Release(output.Palette)
	p.Vertices.Release(output.Vertices)
}

// WriteJobs lists the tiles of the meshes that the record in a slot shows.
func (t *Tables) WriteJobs(slot uint32, output Output) {
	if output.Jobs.Len == 0 {
		return
	}
	record := &t.Records.Data[slot]
	jobs := t.Pages[output.Page].Jobs.Edit(output.Jobs)
	clear(jobs)
	parts := t.Rigs.ByID[record.RigID].Parts
	for i := range parts {
		for first := uint32(0); first < parts[i].Count && t.Shows(record, parts[i].Mesh); first += Tile {
			jobs[0], jobs = Job{slot, parts[i].Address, first}, jobs[1:]
		}
	}
}

// BeginFrame settles the size of new pages, and lays out the draws of each page whose groups have changed size.
func (t *Tables) BeginFrame() {
	t.fixPages()
	for _, p := range t.Pages {
		if p.rejoined {
			p.writeGroups()
		}
		if p.regroup {
			p.layOutDraws(t.Lists())
		}
	}
}
