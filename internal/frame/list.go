package frame

import "slices"

// This file keeps a page's members together by rig, and lays out the draws that the list kernel fills from them.

// A Group is a page's characters of one rig.
type Group struct {
	Rig      *Rig
	First    int // Among the page's members.
	Count    int
	Capacity int    // The instances that each of its draws has room for.
	Draws    uint32 // In the page's Draws: for each of [Tables.Lists], a Draw for each part.
}

// A Draw is the arguments of an indexed indirect draw of one part in one view, and where its instances go.
type Draw struct {
	IndexCount    uint32
	InstanceCount uint32
	FirstIndex    uint32
	BaseVertex    uint32
	FirstInstance uint32
	Instances     uint32 // In the draw buffer: a slot and a part's address for each.
	Part          uint32 // In Index.
	View          uint32
}

// A ListJob is what one workgroup of the list kernel takes: some of a group's draws, and one run of its members.
type ListJob struct {
	Group     uint32
	Run       uint32
	Draws     uint32
	DrawCount uint32
	Counts    uint32 // In the draw buffer: for each run, the instances that it gives each of the draws.
}

const (
	// DrawSize is the number of words in a [Draw].
	DrawSize = 8
	// ListJobSize is the number of words in a [ListJob].
	ListJobSize = 5
	// ListRun is the number of members in a run.
	ListRun = 512
	// listLanes is the most draws of a job.
	listLanes = 64
	// SlotBits is how many bits of a word of Members hold the slot. A GPU keeps the flags and level of a [Sight] in the rest.
	SlotBits = 24
)

// Slots returns the slots of the page's characters.
func (p *Page) Slots() []uint32 { return p.Members.Data[1:][:p.Members.Data[0]] }

// join adds a member at the end of its group. Each later group makes way, by moving its first member to its end.
func (t *Tables) join(p *Page, slot uint32, rig *Rig) {
	g, count := p.groupOf(rig), int(p.Members.Data[0])
	if g < 0 {
		g, p.Groups = len(p.Groups), append(p.Groups, Group{Rig: rig, First: count})
	}
	if needed := count + len(p.Groups) + 3; needed > len(p.Members.Data) {
		p.Members.Resize(2 * needed)
	}
	free := count
	for later := len(p.Groups) - 1; later > g; later-- {
		first := p.Groups[later].First
		t.setMember(p, free, p.Members.Data[1+first])
		free, p.Groups[later].First = first, first+1
	}
	t.setMember(p, free, slot)
	p.resize(g, 1)
}

// leave fills a member's place from the end of its group, and that from the end of each later one.
func (t *Tables) leave(p *Page, slot uint32, rig *Rig) {
	g, free := p.groupOf(rig), int(t.members[slot])
	for i := g; i < len(p.Groups); i++ {
		group := &p.Groups[i]
		last := group.First + group.Count - 1
		t.setMember(p, free, p.Members.Data[1+last])
		free = last
		if i > g {
			group.First--
		}
	}
	p.resize(g, -1)
}

func (t *Tables) setMember(p *Page, member int, slot uint32) {
	*p.Members.EditOne(uint32(1 + member)), t.members[slot] = slot, uint32(member)
}

func (p *Page) groupOf(rig *Rig) int {
	return slices.IndexFunc(p.Groups, func(g Group) bool { return g.Rig == rig })
}

func (p *Page) resize(group, change int) {
	*p.Members.EditOne(0), p.rejoined = uint32(int(p.Members.Data[0])+change), true
	g := &p.Groups[group]
	g.Count += change
	if g.Count > g.Capacity || 4*g.Count < g.Capacity {
		g.Capacity, p.regroup = 2*g.Count, true
	}
	if g.Count == 0 {
		p.Groups = slices.Delete(p.Groups, group, group+1)
	}
}

// writeGroups follows the members with where each group starts, and where the last ends.
func (p *Page) writeGroups() {
	count := p.Members.Data[0]
	starts := p.Members.Edit(Span{1 + count, uint32(len(p.Groups) + 1)})
	for i, group := range p.Groups {
		starts[i] = uint32(group.First)
	}
	starts[len(p.Groups)], p.rejoined = count, false
}

// drawBytes returns the most that a page's draw buffer may take, with one more character of a rig unless that is nil.
func (t *Tables) drawBytes(p *Page, rig *Rig) (bytes int) {
	// An instance takes 8 bytes, in lists that are at least a quarter full. The 33rd byte is for jobs and counts.
	const each, instance = 4 * (DrawSize + ListJobSize + 1), 33
	if rig != nil {
		bytes = len(rig.Parts) * (each + instance)
	}
	for _, group := range p.Groups {
		bytes += len(group.Rig.Parts) * (each + instance*group.Count)
	}
	return bytes * t.Lists()
}

func (p *Page) layOutDraws(lists int) {
	runs := func(g *Group) int { return (g.Capacity + ListRun - 1) / ListRun }
	p.ListJobs, p.ManyRuns = 0, false
	for i := range p.Groups {
		g := &p.Groups[i]
		p.ListJobs += runs(g) * ((lists*len(g.Rig.Parts) + listLanes - 1) / listLanes)
		p.ManyRuns = p.ManyRuns || runs(g) > 1
	}
	size := 1 + ListJobSize*p.ListJobs
	for i := range p.Groups {
		p.Groups[i].Draws = uint32(size)
		size += DrawSize * lists * len(p.Groups[i].Rig.Parts)
	}
	p.Draws.Resize(size)
	data := p.Draws.Edit(Span{0, uint32(size)})
	data[0] = uint32(p.ListJobs)
	jobs := Cast[ListJob](data[1:])[:0]
	for i := range p.Groups {
		g := &p.Groups[i]
		draws := Cast[Draw](data[g.Draws:])[:lists*len(g.Rig.Parts)]
		for d := range draws {
			part := &g.Rig.Parts[d%len(g.Rig.Parts)]
			draws[d] = Draw{
				IndexCount: part.IndexCount, FirstIndex: 4 * (part.Base + part.Indices),
				Instances: uint32(size), Part: part.Address, View: uint32(d / len(g.Rig.Parts)),
			}
			size += 2 * g.Capacity
		}
		for first := 0; first < len(draws); first += listLanes {
			count := min(listLanes, len(draws)-first)
			for run := range runs(g) {
				jobs = append(jobs, ListJob{uint32(i), uint32(run), g.Draws + uint32(DrawSize*first), uint32(count), uint32(size)})
			}
			size += count * runs(g)
		}
	}
	p.DrawWords, p.regroup = size, false
}
