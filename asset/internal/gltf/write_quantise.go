package gltf

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/meshopt"
	"github.com/sinew/sinew/skeleton"
)

// How finely numbers are kept. Positions, UVs and translations stay floats, with their low bits
// cleared by a filter. Integers would need new node transforms, inverse binds and texture transforms.
const (
	positionBits    = 16 // Of a mesh's extent.
	uvBits          = 15
	colorBits       = 12
	normalBits      = 10
	rotationBits    = 16
	translationBits = 16 // Of the model's extent.
	scaleBits       = 16 // Of each number.
	morphWeightBits = 14
)

const (
	octahedralFilter  = "OCTAHEDRAL"
	quaternionFilter  = "QUATERNION"
	exponentialFilter = "EXPONENTIAL"

	trianglesRole = "triangles"
)

// A use is what the document has an accessor for. The zero value keeps its numbers exact.
type use struct {
	role   string
	target int
	step   float64 // For numbers that stay floats, the most that may lie between two. With 0, the role decides.
}

// uses returns one for each accessor.
func (c *compressor) uses() []use {
	uses, seen := make([]use, len(c.now.doc.Accessors)), map[int]bool{}
	note := func(index int, u use) {
		switch {
		case index < 0 || index >= len(uses):
		case !seen[index]:
			uses[index], seen[index] = u, true
		case uses[index].role == u.role:
			uses[index].step = min(uses[index].step, u.step)
		default:
			uses[index] = use{target: max(uses[index].target, u.target)}
		}
	}
	c.noteMeshes(note)
	c.noteAnimations(note)
	return uses
}

func (c *compressor) noteMeshes(note func(int, use)) {
	for m, extent := range c.meshExtents() {
		steps := map[string]float64{"POSITION": math.Ldexp(extent, -positionBits), "TEXCOORD": 1.0 / (1 << uvBits), "COLOR": 1.0 / (1 << colorBits)}
		for _, p := range c.now.doc.Meshes[m].Primitives {
			for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
				role, _, _ := strings.Cut(name, "_")
				if role == "WEIGHTS" && p.Attributes["WEIGHTS_1"].set() { // Their sum could not be kept by rounding one set at a time.
					role = ""
				}
				note(p.Attributes[name].index(), use{role, vertexTarget, steps[role]})
			}
			for _, target := range p.Targets {
				for _, name := range slices.Sorted(maps.Keys(target)) {
					role, _, _ := strings.Cut(name, "_")
					step := steps[role]
					if role == "NORMAL" || role == "TANGENT" {
						step = 1.0 / (1 << (normalBits - 1))
					}
					note(target[name].index(), use{"morph " + role, vertexTarget, step})
				}
			}
			indices := use{target: indexTarget}
			if count, _ := c.now.count(p.Indices); count%3 == 0 && c.now.width(p.Indices) == 1 && (p.Mode == nil || *p.Mode == trianglesMode) &&
				c.now.doc.Accessors[p.Indices.index()].ComponentType != float32Type {
				indices.role = trianglesRole
			}
			note(p.Indices.index(), indices)
		}
	}
}

// meshExtents returns each mesh's longest side. Those with one skin take the
// largest of theirs, so that they are rounded alike and no crack opens between them.
func (c *compressor) meshExtents() []float64 {
	extents := make([]float64, len(c.now.doc.Meshes))
	for m, mesh := range c.now.doc.Meshes {
		for _, p := range mesh.Primitives {
			at := p.Attributes["POSITION"]
			if c.now.width(at) != 3 {
				continue
			}
			a := &c.now.doc.Accessors[at.index()]
			if _, err := c.fetch(a.BufferView); err != nil || a.Sparse != nil {
				continue
			}
			values, _ := c.now.floats(at, "VEC3") // With none, the mesh is kept exact.
			if low, high := bounds(values, 3); len(values) > 0 && firstNonFinite(values) < 0 {
				extents[m] = max(extents[m], high[0]-low[0], high[1]-low[1], high[2]-low[2])
			}
		}
	}
	bySkin := map[int]float64{}
	for pass := range 2 {
		for n := range c.count("nodes") {
			m, skin := indexOf(c.node(n)["mesh"]), indexOf(c.node(n)["skin"])
			if m < 0 || m >= len(extents) || skin < 0 {
				continue
			}
			if bySkin[skin] = max(bySkin[skin], extents[m]); pass == 1 {
				extents[m] = bySkin[skin]
			}
		}
	}
	return extents
}

func (c *compressor) noteAnimations(note func(int, use)) {
	travel, fineness := map[int]float64{}, finenessOf(c.model.Skeleton)
	for j, step := range translationSteps(c.model) {
		travel[c.nodeOf[j]] = step * fineness
	}
	for a := range c.count("animations") {
		animation := entry(c.root, "animations", a)
		for i := range list(animation, "channels") {
			channel := entry(animation, "channels", i)
			sampler := entry(animation, "samplers", indexOf(channel["sampler"]))
			target, _ := channel["target"].(object)
			path, _ := target["path"].(string)
			u := use{role: "keys of " + path}
			switch path {
			case "translation":
				var isJoint bool
				if u.step, isJoint = travel[indexOf(target["node"])]; !isJoint { // A level of detail leaves it to its joint.
					u.step = math.Inf(1)
				}
			case "rotation":
				if sampler["interpolation"] == interpolationNames[skeleton.CubicSpline] || fineness < 1 {
					u = use{role: "rotations as floats", step: fineness / (1 << rotationBits)}
				}
			case "weights":
				u.step = 1.0 / (1 << morphWeightBits)
			}
			note(indexOf(sampler["input"]), use{role: "times"})
			note(indexOf(sampler["output"]), u)
		}
	}
}

// finenessOf returns 1, or less for a skeleton as deep as a rope's, along which the joints' errors add up.
func finenessOf(s *skeleton.Skeleton) float64 {
	const usual = 32 // Joints in a chain.
	depths, deepest := make([]int, len(s.Joints)), usual
	for j, joint := range s.Joints {
		if joint.Parent >= 0 {
			depths[j] = depths[joint.Parent] + 1
		}
		deepest = max(deepest, depths[j])
	}
	return usual / float64(deepest)
}

// translationSteps returns the step for each joint's translation, in its parent's space at its largest.
func translationSteps(model *skeleton.Model) []float64 {
	joints, rest := model.Skeleton.Joints, skeleton.NewPose(model, 0)
	rest.Sample(nil, 0) // The bind pose of a quantised mesh has the size of its integers.
	var points []float32
	for _, matrix := range rest.Matrices {
		points = append(points, matrix[12:15]...)
	}
	var vertices skeleton.Vertices
	for _, mesh := range model.Meshes {
		for p := range mesh.Primitives {
			rest.Skin(&vertices, mesh, p)
			points = append(points, flatten(vertices.Positions)...)
		}
	}
	low, high := bounds(points, 3)
	step := math.Ldexp(max(high[0]-low[0], high[1]-low[1], high[2]-low[2]), -translationBits)

	scales, steps := make([]float64, len(joints)), make([]float64, len(joints))
	for j, joint := range joints {
		scales[j] = largest(joint.Rest.Scale[:])
	}
	for _, clip := range model.Clips {
		for _, track := range clip.Tracks {
			if track.Channel == skeleton.Scale {
				scales[track.Target] = max(scales[track.Target], largest(track.Values))
			}
		}
	}
	for j, joint := range joints {
		if steps[j] = step; joint.Parent >= 0 {
			steps[j], scales[j] = step/scales[joint.Parent], scales[j]*scales[joint.Parent]
		}
	}
	return steps
}

func largest(values []float32) (size float64) {
	for _, value := range values {
		size = max(size, math.Abs(float64(value)))
	}
	return size
}

// quantise rounds finite numbers as their use allows, and reports whether it does.
func (c *compressor) quantise(values []float32, kind string, u use, bounded bool) (piece, bool) {
	width := typeWidths[kind]
	switch {
	case u.target != vertexTarget && slices.Equal(values[width:], values[:len(values)-width]):
		return piece{}, false // A constant track takes no room, and often equals the rest pose.
	case u.role == "NORMAL" && width == 3, u.role == "TANGENT" && width == 4:
		c.requireExtension(quantizationExtension)
		return directions(values, width), true
	case u.role == "WEIGHTS" && width == 4 && slices.Min(values) >= 0:
		return skinWeights(values), true
	case u.role == "keys of rotation" && width == 4:
		return rotations(values)
	case largest(values) > 1e30:
	case u.role == "keys of scale":
		return floats(values, width, bounded, func(value float32) float64 { return math.Ldexp(math.Abs(float64(value)), -scaleBits) }), true
	case u.role == "TEXCOORD": // UVs that span little may be meant for a texture transform that enlarges them.
		low, high := bounds(values, 1)
		step := u.step * min(1, high[0]-low[0])
		return floats(values, width, bounded, func(float32) float64 { return step }), step > 0
	case u.step > 0 && !math.IsInf(u.step, 1):
		return floats(values, width, bounded, func(float32) float64 { return u.step }), true
	}
	return piece{}, false
}

// floats rounds each number to a multiple of the power of 2 at or above its step.
func floats(values []float32, width int, bounded bool, step func(float32) float64) piece {
	p, rounded := piece{stride: 4 * width, filter: exponentialFilter}, make([]float32, len(values))
	for i, value := range values {
		fraction, exponent := math.Frexp(step(value))
		if fraction == 0.5 {
			exponent--
		}
		p.data, rounded[i] = meshopt.AppendExponential(p.data, value, exponent)
	}
	if bounded {
		low, high := bounds(rounded, width)
		p.change = object{"min": mapped32(low), "max": mapped32(high)}
	}
	return p
}

// mapped32 returns numbers that JSON writes with no more digits than a float32 needs.
func mapped32(values []float64) (short []float32) {
	for _, value := range values {
		short = append(short, float32(value))
	}
	return short
}

func normalized(component int) object {
	return object{"componentType": component, "normalized": true, "min": nil, "max": nil}
}

func directions(values []float32, width int) piece {
	p := piece{stride: 8, filter: octahedralFilter, change: normalized(int16Type)}
	for v := range slices.Chunk(values, width) {
		var side float64
		if width == 4 {
			side = math.Copysign(1, float64(v[3]))
		}
		p.data = meshopt.AppendOctahedral(p.data, float64(v[0]), float64(v[1]), float64(v[2]), side, normalBits)
	}
	return p
}

// rotations refuses keys that are half a turn apart, since rounding could send them the other way round.
func rotations(values []float32) (piece, bool) {
	p := piece{stride: 8, filter: quaternionFilter, change: normalized(int16Type)}
	last := mgl32.Vec4(values)
	for key := range slices.Chunk(values, 4) {
		if mgl32.Abs(last.Dot(mgl32.Vec4(key))) < 1e-3 {
			return p, false
		}
		last = mgl32.Vec4(key)
		p.data = meshopt.AppendQuaternion(p.data, [4]float64{float64(key[0]), float64(key[1]), float64(key[2]), float64(key[3])}, rotationBits)
	}
	return p, true
}

// skinWeights rounds each vertex's four to 16 bits, with a sum of exactly 1. It takes 8 bits if those lose nothing more.
func skinWeights(values []float32) piece {
	const toByte = math.MaxUint16 / math.MaxUint8
	whole := make([]uint32, len(values))
	for v := 0; v < len(values); v += 4 {
		weights, left := values[v:][:4], uint32(math.MaxUint16)
		sum := float64(weights[0]) + float64(weights[1]) + float64(weights[2]) + float64(weights[3])
		if sum == 0 {
			continue
		}
		heaviest := slices.Index(weights, slices.Max(weights))
		for i, weight := range weights {
			if i != heaviest {
				whole[v+i] = uint32(math.Round(float64(weight) / sum * math.MaxUint16))
				left -= whole[v+i]
			}
		}
		whole[v+heaviest] = left
	}
	if slices.ContainsFunc(whole, func(weight uint32) bool { return weight%toByte != 0 }) {
		return piece{data: encodeNumbers(whole, uint16Type, 4, 8), stride: 8, change: normalized(uint16Type)}
	}
	whole = mapped(whole, func(weight uint32) uint32 { return weight / toByte })
	return piece{data: encodeNumbers(whole, uint8Type, 4, 4), stride: 4, change: normalized(uint8Type)}
}
