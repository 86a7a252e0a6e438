package frame

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Box is aligned with the axes. It is empty if Low is above High.
type Box struct{ Low, High mgl32.Vec3 }

// EmptyBox returns a box that holds nothing.
func EmptyBox() Box {
	const far = math.MaxFloat32
	return Box{mgl32.Vec3{far, far, far}, mgl32.Vec3{-far, -far, -far}}
}

// Empty reports whether the box holds nothing.
func (b Box) Empty() bool { return b.Low[0] > b.High[0] }

// Add grows the box to hold another.
func (b *Box) Add(other Box) {
	for a := range 3 {
		if other.Low[a] < b.Low[a] {
			b.Low[a] = other.Low[a]
		}
		if other.High[a] > b.High[a] {
			b.High[a] = other.High[a]
		}
	}
}

func (b Box) centered() (center, half mgl32.Vec3) {
	return b.High.Add(b.Low).Mul(0.5), b.High.Sub(b.Low).Mul(0.5)
}

// around returns the box about another, which is given by its centre and half size, once transformed.
func (m *Affine) around(center, half mgl32.Vec3) (box Box) {
	for a := range m {
		row := &m[a]
		middle := row[0]*center[0] + row[1]*center[1] + row[2]*center[2] + row[3]
		reach := abs(row[0])*half[0] + abs(row[1])*half[1] + abs(row[2])*half[2]
		box.Low[a], box.High[a] = middle-reach, middle+reach
	}
	return box
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// InView reports whether a box is on the inner side of every plane, at least in part.
func (b Box) InView(planes *[6]mgl32.Vec4) bool {
	center, half := b.centered()
	for _, p := range planes {
		if p.Dot(center.Vec4(1))+abs(p[0])*half[0]+abs(p[1])*half[1]+abs(p[2])*half[2] < 0 {
			return false
		}
	}
	return true
}

// A SkinBox holds the vertices of one mesh, at every level, that one palette entry moves. A
// linearly skinned vertex is a weighted mean of points in such boxes, once they are
// transformed, so the box about them all holds it. Its integers are floats, as all of Bones is.
type SkinBox struct {
	Center                 mgl32.Vec3
	Entry                  float32
	Half                   mgl32.Vec3
	Mesh                   float32
	FirstReach, ReachCount float32 // The mesh's MorphReach values, counted in vectors from the first box.
	_                      [2]float32
}

// A MorphReach is the most that a morph at weight 1 moves a mesh's vertices along each axis.
type MorphReach struct {
	Reach mgl32.Vec3
	Morph float32
}

func (r *Rig) layOutBoxes() []mgl32.Vec4 {
	var boxes []SkinBox
	var reaches []MorphReach
	parts := r.Parts
	for m, mesh := range r.Model.Meshes {
		first, count := len(reaches), 0
		for count < len(parts) && parts[count].Mesh == uint32(m) {
			count++
		}
		for t, morph := range mesh.Morphs {
			var reach mgl32.Vec3
			for _, part := range parts[:count] {
				for _, delta := range part.Source().Targets[t].Positions {
					reach = mgl32.Vec3{max(reach[0], abs(delta[0])), max(reach[1], abs(delta[1])), max(reach[2], abs(delta[2]))}
				}
			}
			reaches = append(reaches, MorphReach{reach, float32(morph)})
		}
		byJoint := make([]Box, len(r.MeshEntries[m]))
		for i := range byJoint {
			byJoint[i] = EmptyBox()
		}
		for _, part := range parts[:count] {
			for i, joint := range part.Geometry.Joints {
				byJoint[joint].Add(part.Geometry.boxes[i])
			}
		}
		parts = parts[count:]
		for joint, box := range byJoint {
			center, half := box.centered()
			if !box.Empty() {
				boxes = append(boxes, SkinBox{Center: center, Entry: float32(r.MeshEntries[m][joint]), Half: half,
					Mesh: float32(m), FirstReach: float32(first), ReachCount: float32(len(mesh.Morphs))})
			}
		}
	}
	for i := range boxes {
		boxes[i].FirstReach += float32(3 * len(boxes))
	}
	r.BoxCount = uint32(len(boxes))
	return append(Cast[mgl32.Vec4](boxes), Cast[mgl32.Vec4](reaches)...)
}

// Enclose returns a box in world space that holds every vertex that the record
// in a slot shows, given its palette and its morphs' weights.
func (t *Tables) Enclose(slot uint32, palette []Affine, weights []float32) Box {
	record := &t.Records.Data[slot]
	rig := t.Rigs.ByID[record.RigID]
	data := t.Bones.Data[rig.Boxes:]
	boxes := Cast[SkinBox](data)[:rig.BoxCount]
	whole := EmptyBox()
	var morphed mgl32.Vec3
	var bulge float32
	for i := range boxes {
		box := &boxes[i]
		if !t.Shows(record, uint32(box.Mesh)) {
			continue
		}
		if i == 0 || box.Mesh != boxes[i-1].Mesh {
			morphed = mgl32.Vec3{}
			for _, morph := range Cast[MorphReach](data[int(box.FirstReach):][:int(box.ReachCount)]) {
				morphed = morphed.Add(morph.Reach.Mul(abs(weights[int(morph.Morph)])))
			}
			if rig.DualParts != 0 {
				bulge = max(bulge, t.bulge(rig, uint32(box.Mesh), palette, morphed))
			}
		}
		whole.Add(palette[int(box.Entry)].around(box.Center, box.Half.Add(morphed)))
	}
	if whole.Empty() {
		return whole
	}
	center, half := whole.centered()
	return t.Placements.Data[slot].around(center, half.Add(mgl32.Vec3{bulge, bulge, bulge}))
}
