package frame

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/skeleton"
)

// MaxLevels is the most levels of detail that a rig has.
const MaxLevels = 8

// Hysteresis is the share of a level's least size down to which a character that has the level keeps it.
const Hysteresis = 0.9

// A Level is one of a rig's levels of detail.
type Level struct {
	MinSize       float32 // The model's extent over a view's height.
	Rate          uint32  // The frames between evaluations.
	Still         []int   // The joints whose branches are not sampled, here and at later levels.
	Unconstrained bool
}

// Level chooses among a rig's levels by a size on screen. Before is the character's last level, or MaxLevels if it had none.
func (r *Rig) Level(size float32, before int) int {
	last := len(r.Detail) - 1
	for level := range r.Detail[:last] {
		if least := r.Detail[level].MinSize; size >= least || level >= before && size >= Hysteresis*least {
			return level
		}
	}
	return last
}

// Samples reports whether a joint's channel, or a morph, is sampled at one of the rig's levels.
func (r *Rig) Samples(channel skeleton.Channel, target, level int) bool {
	if channel == skeleton.MorphWeight {
		target = r.Model.Skeleton.Morphs[target].Joint
	}
	return level < int(r.stillFrom[target])
}

// Sampling returns the first level that samples the same joints as one, or -1 if that is all of them.
func (r *Rig) Sampling(level int) int {
	for level = min(level, len(r.Detail)-1); level >= 0 && len(r.Detail[level].Still) == 0; {
		level--
	}
	return level
}

// ShownAt reports whether a level shows the part.
func (p *PartHeader) ShownAt(level int) bool { return p.Levels>>level&1 != 0 }

// Source returns the primitive that the part was made from.
func (p *Part) Source() *skeleton.Primitive { return p.Geometry.key.primitive }

// addParts adds a part for each primitive of a mesh. Levels that have the same primitive in the same place share one.
func (t *Tables) addParts(r *Rig, m int) error {
	mesh, first := r.Model.Meshes[m], len(r.Parts)
	for level := range max(len(r.Detail), 1) {
		primitives := mesh.Primitives
		if len(r.Detail) > 0 {
			primitives = mesh.AtLevel(level)
		}
		for p, primitive := range primitives {
			i := -1
			if level > 0 {
				i = slices.IndexFunc(r.Parts[first:], func(part Part) bool { return part.Primitive == p && part.Source() == primitive })
			}
			if i >= 0 {
				r.Parts[first+i].Levels |= 1 << level
				continue
			}
			g, err := t.addGeometry(geometryKey{primitive, mesh.Skin != nil})
			if err != nil {
				return err
			}
			header := PartHeader{Streams: g.Streams, Mesh: uint32(m), Levels: 1 << level}
			if mesh.Skin != nil && mesh.DualQuaternions != 0 {
				g.findPairs()
				header.Dual, r.DualParts = mesh.DualQuaternions, r.DualParts+1
				t.dualParts++
			}
			r.Parts = append(r.Parts, Part{PartHeader: header, Primitive: p, Geometry: g})
		}
	}
	return nil
}

// levelRoom hands out a character's vertex floats. It shows one level at a time, so all levels share the same room.
type levelRoom [MaxLevels]int

func (room *levelRoom) reserve(part *Part, floats uint32) uint32 {
	at := 0
	for level, end := range room {
		if part.ShownAt(level) {
			at = max(at, end)
		}
	}
	for level := range room {
		if part.ShownAt(level) {
			room[level] = at + int(floats)
		}
	}
	return uint32(at)
}

// close returns the floats that the largest level takes, and has later reservations follow those.
func (room *levelRoom) close() int {
	size := slices.Max(room[:])
	for level := range room {
		room[level] = size
	}
	return size
}

// layOutLevels returns the levels as Bones holds them: the model's centre and extent, then each one's least size and rate.
func (r *Rig) layOutLevels() []mgl32.Vec4 {
	if len(r.Detail) == 0 {
		return nil
	}
	joints := r.Model.Skeleton.Joints
	r.LevelCount, r.stillFrom = uint32(len(r.Detail)), slices.Repeat([]uint32{MaxLevels}, len(joints))
	box := anatomy.BoxOf(skeleton.NewPose(r.Model.AtLevel(0), 0))
	r.center, r.extent = box.Low.Add(box.High).Mul(0.5), box.LongestSide()
	data := []mgl32.Vec4{r.center.Vec4(r.extent)}
	for i, level := range r.Detail {
		data = append(data, mgl32.Vec4{level.MinSize, float32(level.Rate)})
		for _, joint := range level.Still {
			r.stillFrom[joint] = min(r.stillFrom[joint], uint32(i))
		}
	}
	for j, joint := range joints {
		if joint.Parent >= 0 {
			r.stillFrom[j] = min(r.stillFrom[j], r.stillFrom[joint.Parent])
		}
	}
	return data
}
