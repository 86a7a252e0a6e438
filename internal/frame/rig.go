package frame

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

const (
	// Chunk is the number of joints that a workgroup composes at once.
	Chunk = 64
	// Lanes is the widest SIMD vector. Arrays by joint are padded to it.
	Lanes = 16
	// EntryQuad is how many palette entries fill whole cache lines. Palettes are padded to it.
	EntryQuad = 4
)

// A RigHeader starts a rig in Index. The pose kernel reads the first eight words in two loads.
type RigHeader struct {
	Joints       uint32
	Morphs       uint32
	Links        uint32 // In Index: a Link for each joint, in whole chunks.
	Rounds       uint32 // Of pointer jumping, to reach the top of any chunk.
	Rest         uint32 // In Bones: each joint's translation, rotation and scale, then the morphs' floats.
	InverseBinds uint32 // In Bones: an Affine for each entry.
	StillFrom    uint32 // In Index, if there are levels: for each joint, the first that does not sample it.

	// A character's range of a page's palettes starts with the entries. These are offsets in it.
	Carried  uint32 // After the weights: the matrices of joints that have children in later chunks.
	Weights  uint32 // After the entries: the morphs' floats.
	Previous uint32 // With History: last frame's entries and weights, then its placement, then this frame's.

	Parents     uint32 // In Index: each joint's parent, or -1.
	MorphJoints uint32 // In Index.
	Boxes       uint32 // In Bones: SkinBox values, then the MorphReach values that they point to.
	BoxCount    uint32
	PartHeaders uint32 // In Index.
	PartCount   uint32

	LevelCount uint32
	Levels     uint32 // In Bones; see layOutLevels.

	DualParts uint32 // How many are skinned by dual quaternions.
}

// A Link places a joint in its chunk and in the palette.
type Link struct {
	Parent      uint32 // The parent's place in the same chunk, or NoAncestor.
	Ancestors   uint32 // Likewise for those 2, 4, 8, 16 and 32 joints up, in AncestorBits each.
	ParentCarry uint32 // Where a parent in an earlier chunk left its matrix, counted from 1.
	Carry       uint32 // Where this joint leaves its own.
	FirstEntry  uint32 // Of those that are made from this joint's matrix.
	EndEntry    uint32
}

const (
	// NoAncestor is the last place of a chunk, which is no ancestor within it since parents come first.
	NoAncestor = Chunk - 1
	// AncestorBits hold a place in a chunk.
	AncestorBits = 6
)

// A PartHeader is one primitive of one mesh of a rig.
type PartHeader struct {
	Streams
	Mesh    uint32
	Palette uint32 // In Index: the palette entry of each of the geometry's joints.
	Morphs  uint32 // In Index: the morph of each target.

	// Offsets in a character's range of a page's vertices.
	Output         uint32 // A position and a normal, 6 floats, for each vertex.
	OutputTangents uint32
	OutputPrevious uint32 // With History: laid out as Output is, but only the positions count.

	Levels uint32  // A bit for each that shows it.
	Dual   float32 // The share of its skinning that is by dual quaternions.
}

// A Part is a [PartHeader] and what it was made from.
type Part struct {
	PartHeader
	Address   uint32
	Primitive int // Its index in the mesh, at its levels.
	Geometry  *Geometry
}

// An Entry is one matrix of a palette: a joint's, times an inverse bind.
type Entry struct {
	Joint       int
	InverseBind mgl32.Mat4
}

// A Rig is a model in the tables.
type Rig struct {
	RigHeader
	ID      uint32
	Address uint32
	Model   *skeleton.Model
	Entries []Entry
	Parts   []Part // Mesh by mesh.
	// MeshEntries has, for each mesh, the entry of each joint of its skin, or the one entry of a rigid mesh.
	MeshEntries [][]int
	// JointEntries has the entry that is each joint's own matrix, if the rig was asked for those.
	JointEntries []int
	Detail       []Level // Empty unless it was asked to have levels.

	levers       levers
	center       mgl32.Vec3 // With levels: of the model's box.
	extent       float32
	stillFrom    []uint32
	carries      int
	vertexFloats int
	historyTotal int // The vertex floats with History.
	index, bones Span
}

// AddRig adds a valid model, without its clips. An error changes nothing.
func (t *Tables) AddRig(model *skeleton.Model, everyJoint bool, levels []Level) (*Rig, error) {
	r := &Rig{Model: model, Detail: levels}
	r.ID = t.Rigs.add(r)
	r.findEntries(everyJoint)
	if err := t.storeRig(r); err != nil {
		t.RemoveRig(r)
		return nil, err
	}
	return r, nil
}

// RemoveRig removes a rig that has no characters or bindings.
func (t *Tables) RemoveRig(r *Rig) {
	for _, part := range r.Parts {
		t.removeGeometry(part.Geometry)
	}
	t.dualParts -= int(r.DualParts)
	t.Index.Release(r.index)
	t.Bones.Release(r.bones)
	t.Rigs.remove(r.ID)
}

func (r *Rig) findEntries(everyJoint bool) {
	lists := make([][]Entry, len(r.Model.Meshes)+1)
	for m, mesh := range r.Model.Meshes {
		if mesh.Skin == nil {
			lists[m] = []Entry{{mesh.Joint, mgl32.Ident4()}}
			continue
		}
		for i, joint := range mesh.Skin.Joints {
			lists[m] = append(lists[m], Entry{joint, mesh.Skin.InverseBinds[i]})
		}
	}
	for joint := 0; everyJoint && joint < len(r.Model.Skeleton.Joints); joint++ {
		lists[len(lists)-1] = append(lists[len(lists)-1], Entry{joint, mgl32.Ident4()})
	}
	places := map[Entry]int{}
	for _, entry := range slices.Concat(lists...) {
		if _, seen := places[entry]; !seen {
			places[entry], r.Entries = 0, append(r.Entries, entry)
		}
	}
	slices.SortStableFunc(r.Entries, func(a, b Entry) int { return cmp.Compare(a.Joint, b.Joint) })
	for i, entry := range r.Entries {
		places[entry] = i
	}
	indices := make([][]int, len(lists))
	for l, list := range lists {
		for _, entry := range list {
			indices[l] = append(indices[l], places[entry])
		}
	}
	r.MeshEntries, r.JointEntries = indices[:len(lists)-1], indices[len(lists)-1]
}

func (t *Tables) storeRig(r *Rig) (err error) {
	for m := range r.Model.Meshes {
		if err := t.addParts(r, m); err != nil {
			return err
		}
	}
	r.bones, err = t.Bones.Store(r.layOutBones())
	if err != nil {
		return err
	}
	r.Rest, r.InverseBinds, r.Boxes = r.Rest+r.bones.At, r.InverseBinds+r.bones.At, r.Boxes+r.bones.At
	r.Levels += r.bones.At
	// The headers hold addresses, so they are laid out once for their size and again in place.
	r.index, err = t.Index.Alloc(len(r.layOutIndex()))
	if err != nil {
		return err
	}
	r.Address = r.index.At
	copy(t.Index.Edit(r.index), r.layOutIndex())
	return nil
}

func (r *Rig) layOutBones() (data []mgl32.Vec4) {
	s := r.Model.Skeleton
	for _, joint := range s.Joints {
		rest := pack.Channels(joint.Rest)
		data = append(data, rest[:]...)
	}
	weights := make([]float32, len(s.Morphs))
	for m, morph := range s.Morphs {
		weights[m] = morph.Rest
	}
	data = appendFloats(data, weights, 4)
	r.InverseBinds = uint32(len(data))
	for _, entry := range r.Entries {
		rows := NewAffine(&entry.InverseBind)
		data = append(data, rows[:]...)
	}
	r.Boxes = uint32(len(data))
	data = append(data, r.layOutBoxes()...)
	r.findLevers(data[r.Boxes:])
	r.Levels = uint32(len(data))
	return append(data, r.layOutLevels()...)
}

func (r *Rig) layOutIndex() []uint32 {
	s := r.Model.Skeleton
	data := words(RigHeader{})
	here := func() uint32 { return r.Address + uint32(len(data)) }
	r.Joints, r.Morphs, r.Links = uint32(len(s.Joints)), uint32(len(s.Morphs)), here()
	data = append(data, Cast[uint32](r.links())...)
	r.Parents = here()
	for _, joint := range s.Joints {
		data = append(data, uint32(joint.Parent))
	}
	r.StillFrom = here()
	data = append(data, r.stillFrom...)
	r.MorphJoints = here()
	for _, morph := range s.Morphs {
		data = append(data, uint32(morph.Joint))
	}
	for i := range r.Parts {
		part := &r.Parts[i]
		part.Palette = here()
		for _, joint := range part.Geometry.Joints {
			data = append(data, uint32(r.MeshEntries[part.Mesh][joint]))
		}
		part.Morphs = here()
		for _, morph := range r.Model.Meshes[part.Mesh].Morphs {
			data = append(data, uint32(morph))
		}
	}
	r.layOutOutput()
	r.PartHeaders, r.PartCount = here(), uint32(len(r.Parts))
	for i := range r.Parts {
		r.Parts[i].Address = here()
		data = append(data, words(r.Parts[i].PartHeader)...)
	}
	copy(data, words(r.RigHeader))
	return data
}

// links fills the last chunk with roots that have no entries, for the threads to spare.
func (r *Rig) links() []Link {
	joints := r.Model.Skeleton.Joints
	links, depths := make([]Link, roundUp(len(joints), Chunk)), make([]uint, len(joints))
	r.carries = 0
	for j := range links {
		links[j].Parent = NoAncestor
		parent := -1
		if j < len(joints) {
			parent = joints[j].Parent
		}
		switch {
		case parent < 0:
		case parent/Chunk == j/Chunk:
			links[j].Parent, depths[j] = uint32(parent%Chunk), depths[parent]+1
		default:
			if links[parent].Carry == 0 {
				r.carries++
				links[parent].Carry = uint32(r.carries)
			}
			links[j].ParentCarry = links[parent].Carry
		}
		links[j].findAncestors(links[j/Chunk*Chunk:])
	}
	for e, entry := range r.Entries {
		link := &links[entry.Joint]
		if link.EndEntry == 0 {
			link.FirstEntry = uint32(e)
		}
		link.EndEntry = uint32(e + 1)
	}
	r.Rounds = uint32(bits.Len(slices.Max(depths)))
	return links
}

// findAncestors needs the Parent, and the links before this one in its chunk.
func (l *Link) findAncestors(chunk []Link) {
	above := l.Parent
	for round := range AncestorBits - 1 {
		switch {
		case above == NoAncestor:
		case round == 0:
			above = chunk[above].Parent
		default:
			above = chunk[above].Ancestors >> ((round - 1) * AncestorBits) & NoAncestor
		}
		l.Ancestors |= above << (round * AncestorBits)
	}
}

func (r *Rig) layOutOutput() {
	r.Weights = uint32(3 * roundUp(len(r.Entries), EntryQuad))
	r.Carried = r.Weights + uint32(Vectors(int(r.Morphs)))
	r.Previous = r.Carried + uint32(3*r.carries)
	var room levelRoom
	const overrun = 4 // SIMD code writes each triple as four floats.
	for i := range r.Parts {
		part := &r.Parts[i]
		part.Output = room.reserve(part, 6*part.Stride+overrun)
		if part.Tangents != 0 {
			part.OutputTangents = room.reserve(part, 4*part.Stride)
		}
	}
	r.vertexFloats = room.close()
	for i := range r.Parts {
		r.Parts[i].OutputPrevious = room.reserve(&r.Parts[i], 6*r.Parts[i].Stride+overrun)
	}
	r.historyTotal = room.close()
}

// OutputSize returns what one character takes of a page: vectors of its
// palettes and floats of its vertices, both in whole cache lines.
func (r *Rig) OutputSize(options Options) (palette, vertices int) {
	palette, vertices = max(int(r.Previous), 1), r.vertexFloats
	if options&History != 0 {
		palette, vertices = int(r.Previous+r.Carried)+6, r.historyTotal
	}
	if options&Skinning == 0 {
		vertices = 0
	}
	return roundUp(palette, 4), roundUp(vertices, 16)
}

// appendFloats appends floats as vectors, padded with zeros to a multiple of floats.
func appendFloats(data []mgl32.Vec4, floats []float32, multiple int) []mgl32.Vec4 {
	start := len(data)
	data = append(data, make([]mgl32.Vec4, roundUp(len(floats), multiple)/4)...)
	copy(Cast[float32](data[start:]), floats)
	return data
}

// Parents returns a view of each joint's parent, which for a root is -1.
func (t *Tables) Parents(r *Rig) []int32 {
	return Cast[int32](t.Index.Data[r.Parents:][:r.Joints])
}
