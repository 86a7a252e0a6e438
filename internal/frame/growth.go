package frame

import (
	"fmt"
	"math"
	"slices"
)

// This file decides how large pages and the arrays by slot are, and keeps the room that a game reserves.
//
// A page grows freely until a back end first has it. With [Tables.FixedPages] it
// then keeps its size, so that no frame copies it, and later characters open another.

const (
	// A further page holds one part in this many of all output, so that a crowd of any size has few.
	pageShare = 8
	// smallestStep, in bytes, spares a small crowd a page for each character.
	smallestStep = 64 << 10
)

// pageSteps returns the least capacity of a further page's palettes and vertices.
func (t *Tables) pageSteps() (palettes, vertices int) {
	if !t.FixedPages || len(t.Pages) < 2 {
		return 0, 0
	}
	for _, p := range t.Pages {
		palettes += p.Palettes.free.Used()
		vertices += p.Vertices.free.Used()
	}
	step := func(used, unit int) int {
		if used == 0 {
			return 0
		}
		return min(max(used/pageShare, smallestStep/unit), t.limit/unit)
	}
	return step(palettes, 16), step(vertices, 4)
}

// vacant reports whether the page has neither characters nor room worth keeping.
func (p *Page) vacant() bool {
	return p.Palettes.End() == 0 && p.Palettes.Capacity() <= minimumCapacity
}

func (t *Tables) fixPages() {
	palettes, vertices := t.pageSteps()
	for _, p := range t.Pages {
		if t.FixedPages && !p.fixed && !p.vacant() {
			p.Palettes.growTo(palettes)
			p.Vertices.growTo(vertices)
			p.fixed = true
		}
	}
}

// trimPages ends the frame for each page. One that was opened lately is mostly empty, but keeps its room.
func (t *Tables) trimPages() {
	palettes, vertices := t.pageSteps()
	for _, p := range t.Pages {
		p.Palettes.endFrame(t.keep(2 * palettes))
		p.Vertices.endFrame(t.keep(2 * vertices))
		p.Jobs.endFrame(t.keep(0))
		p.Members.forgetChanges()
		p.Draws.forgetChanges()
		p.fixed = p.fixed && !p.vacant()
	}
	for last := len(t.Pages) - 1; last >= 0 && t.Pages[last].vacant(); last-- {
		t.Pages = slices.Delete(t.Pages, last, last+1)
	}
}

// Slots returns the length of Placements and of every other array by slot. It covers all records in use.
func (t *Tables) Slots() int { return len(t.Placements.Data) }

// fitSlots keeps the arrays by slot half a step of growth away from the records, so that no frame copies both.
func (t *Tables) fitSlots() {
	records := len(t.Records.Data)
	size := min(records+records/(2*tableGrowth), max(t.Records.most(), records))
	if t.Slots() < t.Records.End() || t.Slots() > size {
		t.resizeSlots(size)
	}
}

func (t *Tables) resizeSlots(size int) {
	if size == t.Slots() {
		return
	}
	members := make([]uint32, size)
	copy(members, t.members)
	t.members = members
	t.Placements.Resize(size)
	// Nearly every character will play something. Growing then, in small steps, would replace a GPU's buffers again and again.
	t.Plays.makeRoom(size - t.Plays.free.Used())
	t.fitRadii()
}

// keep returns the capacity within which a buffer that holds characters does not shrink.
func (t *Tables) keep(usual int) int {
	if t.Reserved {
		return math.MaxInt
	}
	return usual
}

// A Room is a number of characters of one rig that are yet to come.
type Room struct {
	Rig   *Rig
	Count int
}

// CheckRecords returns an error unless the limit allows records for so many characters.
func (t *Tables) CheckRecords(count int) error {
	if most := t.Records.most() - 1; count > most {
		return fmt.Errorf("%w: the record heap has room for at most %d characters, not %d", ErrFull, most, count)
	}
	return nil
}

// MakeRoom grows the records, the plays and the pages to hold more characters. OutputBytes must have allowed their rigs.
func (t *Tables) MakeRoom(rooms []Room) {
	const playsEach = 2 // A blend or a cross-fade.
	before := map[*Page][2]int{}
	for _, p := range t.Pages {
		before[p] = [...]int{p.Palettes.Capacity(), p.Vertices.Capacity()}
	}
	var outputs []Output
	for _, room := range rooms {
		for range room.Count {
			outputs = append(outputs, t.findRoom(room.Rig))
		}
	}
	for _, p := range t.Pages { // Growing went in steps, and overshot.
		p.Palettes.free.Resize(before[p][0])
		p.Vertices.free.Resize(before[p][1])
	}
	for _, output := range slices.Backward(outputs) {
		t.Pages[output.Page].undo(output)
	}
	t.Records.makeRoom(len(outputs))
	t.resizeSlots(max(t.Slots(), len(t.Records.Data)))
	t.Plays.makeRoom(playsEach * len(outputs))
}
