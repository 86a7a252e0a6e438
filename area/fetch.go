package area

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A fetcher brings the slices of some areas into the cache. They lie all over
// memory, and only in a short loop can the processor overlap the waits.
type fetcher struct {
	nodes   [][]mgl32.Vec3
	indices [][]uint32
	sum     uint32 // Keeps the compiler from dropping the loads.
}

// want adds to the next fetch. Either may be nil.
func (f *fetcher) want(area *Area, g *Geometry) {
	if area != nil {
		f.nodes = append(f.nodes, area.Nodes)
	}
	if g != nil {
		f.nodes, f.indices = append(f.nodes, g.Vertices[:cap(g.Vertices)]), append(f.indices, g.Indices[:cap(g.Indices)])
	}
}

func (f *fetcher) fetch() {
	const nodesInLine, indicesInLine = 5, 16
	var sum uint32
	for _, nodes := range f.nodes {
		for i := 0; i < len(nodes); i += nodesInLine {
			sum += math.Float32bits(nodes[i][0])
		}
	}
	for _, indices := range f.indices {
		for i := 0; i < len(indices); i += indicesInLine {
			sum += indices[i]
		}
	}
	f.nodes, f.indices, f.sum = f.nodes[:0], f.indices[:0], sum
}
