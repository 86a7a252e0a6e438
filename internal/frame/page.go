package frame

import (
	"fmt"
	"slices"
)

// A Page is the output of some characters, small enough for one binding of
// each buffer. A back end holds the palettes and vertices; this says what lies where.
type Page struct {
	Palettes Ranges // In vectors.
	Vertices Ranges // In floats.
	Members  Table[uint32]
	Jobs     Heap[Job]

	// Draws is how the page's draw buffer starts each frame: for each rig ID the
	// address of its parts' Draw values, then those. The buffer goes on to
	// DrawWords, with room for the instances that each Draw points to.
	Draws     Table[uint32]
	DrawWords int
	Groups    []Group

	regroup bool
	fixed   bool // It grows no more; see growth.go.
}

// A Job is one tile of vertices to skin. With no Part there is nothing to do.
type Job struct{ Slot, Part, First uint32 }

// A Group is a page's characters of one rig.
type Group struct {
	Rig      *Rig
	Count    int
	Capacity int    // The instances that each of its parts has room for.
	Draws    uint32 // In the page's Draws.
}

// A Draw is the arguments of an indexed indirect draw of one part, and where its instances go.
type Draw struct {
	IndexCount    uint32
	InstanceCount uint32
	FirstIndex    uint32
	BaseVertex    uint32
	FirstInstance uint32
	Instances     uint32 // In the draw buffer: a slot and a part's address for each.
}

// DrawSize is the number of words in a [Draw].
const DrawSize = 6

// An Output is one character's room in a page.
type Output struct {
	Page                    uint32
	Member                  uint32 // Its place in the page's Members.
	Palette, Vertices, Jobs Span
}

// Slots returns the slots of the page's characters. Members starts with their number.
func (p *Page) Slots() []uint32 { return p.Members.Data[1:][:p.Members.Data[0]] }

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
	palette, vertices := r.outputSize(options)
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
	output.Member = t.Pages[output.Page].join(slot, rig)
	return output
}

func (t *Tables) findRoom(rig *Rig) Output {
	palette, vertices := rig.outputSize(t.Options)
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
	// Each instance takes 8 bytes, in lists that are at least a quarter full.
	drawBytes := 4*len(t.Rigs.ByID) + len(rig.Parts)*(4*DrawSize+32)
	for _, group := range p.Groups {
		drawBytes += len(group.Rig.Parts) * (4*DrawSize + 32*group.Count)
	}
	if drawBytes > t.limit && len(p.Groups) > 0 {
		return output, false
	}
	palette, vertices := rig.outputSize(t.Options)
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

func (p *Page) join(slot uint32, rig *Rig) (member uint32) {
	member = p.Members.Data[0] + 1
	if int(member) == len(p.Members.Data) {
		p.Members.Resize(2 * int(member))
	}
	*p.Members.EditOne(0), *p.Members.EditOne(member) = member, slot
	p.count(rig, 1)
	return member
}

// FreeOutput gives up a character's output. The page's last member takes its place in Members; FreeOutput returns that one's slot.
func (t *Tables) FreeOutput(output Output, rig *Rig) (moved uint32) {
	p := t.Pages[output.Page]
	last := p.Members.Data[0]
	moved = p.Members.Data[last]
	*p.Members.EditOne(0), *p.Members.EditOne(output.Member) = last-1, moved
	p.count(rig, -1)
	clear(p.Jobs.Edit(output.Jobs))
	p.Jobs.Release(output.Jobs)
	p.Palettes.Release(output.Palette)
	p.Vertices.Release(output.Vertices)
	return moved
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

func (p *Page) count(rig *Rig, change int) {
	i := slices.IndexFunc(p.Groups, func(g Group) bool { return g.Rig == rig })
	if i < 0 {
		i, p.Groups = len(p.Groups), append(p.Groups, Group{Rig: rig})
	}
	g := &p.Groups[i]
	g.Count += change
	if g.Count > g.Capacity || 4*g.Count < g.Capacity {
		g.Capacity, p.regroup = 2*g.Count, true
	}
	if g.Count == 0 {
		p.Groups = slices.Delete(p.Groups, i, i+1)
	}
}

// BeginFrame settles the size of new pages, and lays out the draws of each page whose groups have changed size.
func (t *Tables) BeginFrame() {
	t.fixPages()
	for _, p := range t.Pages {
		if p.regroup {
			p.layOutDraws(len(t.Rigs.ByID))
		}
	}
}

func (p *Page) layOutDraws(rigs int) {
	size := max(rigs, 1)
	for i := range p.Groups {
		p.Groups[i].Draws = uint32(size)
		size += DrawSize * len(p.Groups[i].Rig.Parts)
	}
	p.Draws.Resize(size)
	data := p.Draws.Edit(Span{0, uint32(size)})
	for _, group := range p.Groups {
		data[group.Rig.ID] = group.Draws
		draws := Cast[Draw](data[group.Draws:])
		for i, part := range group.Rig.Parts {
			draws[i] = Draw{IndexCount: part.IndexCount, FirstIndex: 4 * (part.Base + part.Indices), Instances: uint32(size)}
			size += 2 * group.Capacity
		}
	}
	p.DrawWords, p.regroup = size, false
}
