package frame

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A JointPair is two of a geometry's joints that share some vertices. Dual quaternions differ from linear skinning only there.
type JointPair struct {
	A, B               int // In Geometry.Joints.
	FirstTile, EndTile int // The shared vertices lie within these.

	box    Box     // About the shared vertices.
	bulge  float32 // See addPairs.
	weight float32 // The sum of the products of the two joints' weights.
}

// findPairs fills in what dual quaternions need of a skinned geometry, unless that is done.
func (g *Geometry) findPairs() {
	if g.Pairs != nil {
		return
	}
	p, places, pairs := g.key.primitive, map[int]int{}, map[[2]int]*JointPair{}
	for i, joint := range g.Joints {
		center, _ := g.boxes[i].centered()
		places[joint], g.Centers = i, append(g.Centers, posemath.FromVec3(center))
	}
	var influences []skeleton.Influence
	for v, position := range p.Positions {
		influences = p.AppendInfluences(influences[:0], v)
		for i := range influences {
			influences[i].Joint = places[influences[i].Joint]
		}
		addPairs(pairs, influences, position, v/Tile)
	}
	g.Pairs = make([]JointPair, 0, len(pairs))
	for _, pair := range slices.SortedFunc(maps.Values(pairs), func(a, b *JointPair) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B))
	}) {
		g.Pairs = append(g.Pairs, *pair)
	}
	g.orderPairs()
}

// addPairs adds those of one vertex.
//
// Say that two joints with weights u and v take it to points d apart. Its aligned rotations add up to a length of at
// least √S, where S is the sum of the squared weights. So by Cauchy's inequality dual quaternions leave it within
// √((1/S - 1) Σ uv d²) of linear skinning. That is at most the largest of d times the pair's bulge.
func addPairs(pairs map[[2]int]*JointPair, influences []skeleton.Influence, position mgl32.Vec3, tile int) {
	var squares, means float32
	for i, a := range influences {
		squares += a.Weight * a.Weight
		for _, b := range influences[:i] {
			means += posemath.Sqrt(a.Weight * b.Weight)
		}
	}
	for i, a := range influences {
		for _, b := range influences[:i] {
			if a.Joint == b.Joint {
				continue
			}
			key := [2]int{min(a.Joint, b.Joint), max(a.Joint, b.Joint)}
			pair := pairs[key]
			if pair == nil {
				pair = &JointPair{A: key[0], B: key[1], FirstTile: tile, box: EmptyBox()}
				pairs[key] = pair
			}
			pair.EndTile = tile + 1
			pair.box.Add(Box{position, position})
			pair.bulge = max(pair.bulge, posemath.Sqrt(max(1/squares-1, 0)*means*posemath.Sqrt(a.Weight*b.Weight)))
			pair.weight += a.Weight * b.Weight
		}
	}
}

// orderPairs moves a spanning forest to the front of the pairs, which start with the heaviest. It is Prim's algorithm.
func (g *Geometry) orderPairs() {
	reached := make([]bool, len(g.Joints))
	for g.Spanning = 0; ; g.Spanning++ {
		left := g.Pairs[g.Spanning:]
		i := slices.IndexFunc(left, func(p JointPair) bool { return reached[p.A] != reached[p.B] })
		if i < 0 {
			i = slices.IndexFunc(left, func(p JointPair) bool { return !reached[p.A] })
		}
		if i < 0 {
			return
		}
		pair := left[i]
		if reached[pair.B] {
			pair.A, pair.B = pair.B, pair.A
		}
		copy(left[1:], left[:i])
		left[0], reached[pair.A], reached[pair.B] = pair, true, true
	}
}

// bulge returns the most that dual quaternions take a mesh's vertices from where linear skinning would, if morphs move them so far.
func (t *Tables) bulge(rig *Rig, mesh uint32, palette []Affine, morphed mgl32.Vec3) (most float32) {
	for i := range rig.Parts {
		part := &rig.Parts[i]
		if part.Mesh != mesh || part.Dual == 0 {
			continue
		}
		entries := t.Index.Data[part.Palette:]
		for p := range part.Geometry.Pairs {
			pair := &part.Geometry.Pairs[p]
			a, b := &palette[entries[pair.A]], &palette[entries[pair.B]]
			difference := Affine{a[0].Sub(b[0]), a[1].Sub(b[1]), a[2].Sub(b[2])}
			center, half := pair.box.centered()
			apart := difference.around(center, half.Add(morphed))
			most = max(most, part.Dual*pair.bulge*furthest(apart.Low, apart.High, mgl32.Vec3{}).Len())
		}
	}
	return most
}
