package overlay

import (
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
)

// surfaces skins each visible primitive in a pose, into the world, and calls a function with it.
func (p *painter) surfaces(pose *skeleton.Pose, into *skeleton.Vertices, each func(mesh *skeleton.Mesh, primitive int)) {
	for i, mesh := range p.Library.Model.Meshes {
		for primitive := 0; primitive < len(mesh.Primitives) && p.take.Shows(i); primitive++ {
			p.skin(pose, into, mesh, primitive)
			each(mesh, primitive)
		}
	}
}

func (p *painter) skin(pose *skeleton.Pose, into *skeleton.Vertices, mesh *skeleton.Mesh, primitive int) {
	pose.Skin(into, mesh, primitive)
	for i, position := range into.Positions {
		into.Positions[i] = p.world(position)
	}
	for i, normal := range into.Normals {
		into.Normals[i] = p.place.Mat3().Mul3x1(normal)
	}
}

// stride returns the step between marked vertices, so that marks neither hide the model nor slow the viewer.
func (p *painter) stride(most int) int { return 1 + p.VertexCount()/most }

func (p *painter) paintSurfaces() {
	if !p.shows(scene.Weights) && !p.shows(scene.Wireframe) && !p.shows(scene.Normals) {
		return
	}
	v, overlay, stride := &p.scratch.now, &p.picture.Overlay, p.stride(20_000)
	p.surfaces(p.pose, v, func(mesh *skeleton.Mesh, i int) {
		if p.shows(scene.Weights) {
			p.paintWeights(mesh, mesh.Primitives[i])
		}
		if p.shows(scene.Wireframe) {
			for _, edge := range p.edges(mesh.Primitives[i]) {
				overlay.AddLine(v.Positions[edge[0]], v.Positions[edge[1]], faded(inkColor, 0.45), 1)
			}
		}
		for n := 0; n < len(v.Normals) && p.shows(scene.Normals); n += stride {
			overlay.AddLine(v.Positions[n], v.Positions[n].Add(v.Normals[n].Mul(0.012*p.Library.Scale)), faded(pastColor, 0.8), 1)
		}
	})
}

// edges lists each of a primitive's once.
func (p *painter) edges(primitive *skeleton.Primitive) [][2]uint32 {
	if edges, known := p.scratch.edges[primitive]; known {
		return edges
	}
	var edges [][2]uint32
	for i, a := range primitive.Indices {
		b := primitive.Indices[i-i%3+(i+1)%3]
		edges = append(edges, [2]uint32{min(a, b), max(a, b)})
	}
	slices.SortFunc(edges, func(a, b [2]uint32) int { return slices.Compare(a[:], b[:]) })
	if p.scratch.edges == nil {
		p.scratch.edges = map[*skeleton.Primitive][][2]uint32{}
	}
	p.scratch.edges[primitive] = slices.Compact(edges)
	return p.scratch.edges[primitive]
}

// paintWeights covers a surface with the selected joint's weight, or with none a colour for each joint.
func (p *painter) paintWeights(mesh *skeleton.Mesh, primitive *skeleton.Primitive) {
	v, colors := &p.scratch.now, p.scratch.colors[:0]
	for vertex := range v.Positions {
		influences := p.scratch.influences[:0]
		influences = append(influences, skeleton.Influence{Joint: mesh.Joint, Weight: 1})
		if mesh.Skin != nil {
			influences = primitive.AppendInfluences(influences[:0], vertex)
			for i := range influences {
				influences[i].Joint = mesh.Skin.Joints[influences[i].Joint]
			}
		}
		c := weightColor(influences, p.selected)
		if len(v.Normals) > 0 {
			c = lit(c, v.Normals[vertex].Dot(p.back))
		}
		colors, p.scratch.influences = append(colors, c), influences
	}
	p.scratch.colors = colors
	for indices := range slices.Chunk(primitive.Indices, 3) {
		var triangle render.Triangle
		for i, vertex := range indices {
			// Nearer the eye than the surface is, and less so than lines are.
			triangle[i] = render.Corner{Position: p.nearer(v.Positions[vertex], 0.0005), Color: colors[vertex]}
		}
		p.picture.Overlay.Triangles = append(p.picture.Overlay.Triangles, triangle)
	}
}

// heatRamp runs from a weight of 0 to 1.
var heatRamp = [...]mgl32.Vec3{{66, 84, 170}, {40, 170, 220}, {84, 204, 108}, {250, 218, 64}, {236, 56, 44}}

func heat(weight float32) mgl32.Vec3 {
	at := mgl32.Clamp(weight, 0, 1) * float32(len(heatRamp)-1)
	i := min(int(at), len(heatRamp)-2)
	return heatRamp[i].Add(heatRamp[i+1].Sub(heatRamp[i]).Mul(at - float32(i)))
}

func weightColor(influences []skeleton.Influence, selected int) color.NRGBA {
	var c mgl32.Vec3
	var weight float32
	for _, influence := range influences {
		c = c.Add(heat(float32(influence.Joint*8%21) / 20).Mul(influence.Weight)) // Neighbours get colours that are far apart.
		if influence.Joint == selected {
			weight += influence.Weight
		}
	}
	if selected >= 0 {
		c = heat(weight)
	}
	return color.NRGBA{uint8(c[0]), uint8(c[1]), uint8(c[2]), 255}
}
