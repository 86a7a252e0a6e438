// Seams: edges across which an attribute jumps, as texture coordinates do between
// islands. A vertex becomes one point for each wedge that seams cut its fan into.

package draco

import "slices"

// A seams value says, for each corner, whether the inner edge that it faces is a seam.
type seams []bool

// readSeams decodes a set of seams from each of flags, and with them the mesh's points and indices.
func (d *decoder) readSeams(flags []flagDecoder) error {
	// Each set belongs to an attribute, which takes at least a byte for each point.
	if err := d.checkBytes(int64(len(flags)) * int64(d.mesh.Points)); err != nil {
		return err
	}
	for i := range flags {
		isSeam := make(seams, len(d.surface.opposite))
		for c, across := range d.surface.opposite {
			if across > corner(c) && flags[i].next() {
				isSeam[c], isSeam[across] = true, true
			}
		}
		d.seams = append(d.seams, isSeam)
	}
	return d.setPoints(d.numberPoints())
}

// numberPoints gives each corner its point, and returns how many there are.
func (d *decoder) numberPoints() (points int64) {
	d.mesh.Indices = make([]uint32, len(d.surface.vertex))
	startsPoint := make([]bool, len(d.surface.vertex))
	var fan []corner
	for vertex, leftmost := range d.surface.leftmost {
		if leftmost == noCorner {
			continue
		}
		fan = slices.AppendSeq(fan[:0], d.surface.rightwards(leftmost))
		first := d.markWedges(startsPoint, fan, d.surface.onBorder(int32(vertex)))
		startsPoint[first] = true
		for c := range d.surface.rightwards(first) {
			if startsPoint[c] {
				points++
			}
			d.mesh.Indices[c] = uint32(points - 1)
		}
	}
	return points
}

// markWedges sets startsPoint for the corners of a fan that differ in some attribute
// from the corner to their left. It returns the corner where numbering starts.
func (d *decoder) markWedges(startsPoint []bool, fan []corner, onBorder bool) corner {
	first, settled := fan[0], onBorder
	for _, isSeam := range d.seams {
		followsSeam := func(c corner) bool { return isSeam[c.next()] }
		crossings := 0
		for _, c := range fan {
			if followsSeam(c) {
				crossings++
			}
		}
		if crossings == 0 || crossings == 1 && !onBorder { // One cut leaves a ring in one piece.
			continue
		}
		for _, c := range fan {
			startsPoint[c] = startsPoint[c] || followsSeam(c)
		}
		if !settled {
			first, settled = fan[1+slices.IndexFunc(fan[1:], followsSeam)], true
		}
	}
	return first
}
