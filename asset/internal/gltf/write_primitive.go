package gltf

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A primitivePatch writes the attributes of one primitive that have changed.
type primitivePatch struct {
	*writer
	object              object
	source              *primitive // Nil for a new primitive, whose old is empty.
	old, new            *skeleton.Primitive
	wasSkinned, skinned bool
	keepsMaterial       bool // A new primitive has one of the source's.
}

// sameSurface reports whether two primitives have the same vertices and look, wherever those lie.
func sameSurface(a, b *skeleton.Primitive) bool {
	return len(a.Positions) == len(b.Positions) && len(a.Targets) == len(b.Targets) &&
		slices.Equal(a.UVs, b.UVs) && slices.Equal(a.Colors, b.Colors) && reflect.DeepEqual(a.Material, b.Material)
}

func samePrimitive(a, b *skeleton.Primitive) bool {
	return sameSurface(a, b) && sameInfluences(a, b) && slices.Equal(a.Indices, b.Indices) &&
		slices.Equal(a.Positions, b.Positions) && slices.Equal(a.Normals, b.Normals) && slices.Equal(a.Tangents, b.Tangents) &&
		slices.EqualFunc(a.Targets, b.Targets, func(a, b skeleton.Target) bool {
			return slices.Equal(a.Positions, b.Positions) && slices.Equal(a.Normals, b.Normals) && slices.Equal(a.Tangents, b.Tangents)
		})
}

func sameInfluences(a, b *skeleton.Primitive) bool {
	return slices.Equal(a.Joints, b.Joints) && slices.Equal(a.Weights, b.Weights)
}

func (p *primitivePatch) write() error {
	if len(p.new.Positions) == 0 {
		return nil
	}
	attributes := child(p.object, "attributes")
	compressed := p.source != nil && p.source.Extensions.Draco != nil
	kept := maps.Clone(attributes)
	vertices := layout{kind: "VEC3", component: float32Type, target: vertexTarget}
	positions, tangents, uvs := vertices, vertices, vertices
	positions.bounded, tangents.kind, uvs.kind = true, "VEC4", "VEC2"
	setAttribute(p, attributes, "POSITION", p.old.Positions, p.new.Positions, positions)
	if compressed || !slices.Equal(p.old.Normals, p.new.Normals) || !slices.Equal(p.old.Tangents, p.new.Tangents) {
		setAttribute(p, attributes, "NORMAL", p.old.Normals, unitLength(p.new.Normals), vertices)
		setAttribute(p, attributes, "TANGENT", p.old.Tangents, unitLength(p.new.Tangents), tangents)
	}
	setAttribute(p, attributes, "TEXCOORD_0", p.old.UVs, p.new.UVs, uvs)
	setAttribute(p, attributes, "COLOR_0", p.old.Colors, p.new.Colors, tangents)
	// The reader makes up influences for a primitive that has a skin and none of its own, and Draco leaves weights a little off 1.
	if p.skinned != p.wasSkinned || !sameInfluences(p.old, p.new) || p.skinned && (attributes["JOINTS_0"] == nil || compressed) {
		p.writeInfluences(attributes)
	}
	p.writeTargets(positions, vertices)
	if !slices.Equal(p.old.Indices, p.new.Indices) || compressed {
		p.writeIndices()
	}
	if p.source == nil && !p.keepsMaterial {
		p.object["material"] = p.material(p.new.Material)
	}
	if compressed {
		return p.expand(attributes, kept)
	}
	return nil
}

func setAttribute[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4](p *primitivePatch, attributes object, name string, old, values []V, l layout) {
	switch {
	case slices.Equal(old, values):
	case len(values) == 0:
		delete(attributes, name)
	default:
		attributes[name] = addAccessor(p.writer, flatten(values), l)
	}
}

// unitLength returns directions as glTF requires them. One with no length points up.
func unitLength[V mgl32.Vec3 | mgl32.Vec4](directions []V) []V {
	directions = slices.Clone(directions)
	for v, d := range directions {
		size := mgl32.Vec3{d[0], d[1], d[2]}.Len()
		if size == 0 {
			directions[v][1] = 1
		}
		for a := 0; a < 3 && size > 0 && mgl32.Abs(size-1) > 1e-6; a++ {
			directions[v][a] /= size
		}
	}
	return directions
}

func (p *primitivePatch) writeInfluences(attributes object) {
	maps.DeleteFunc(attributes, func(name string, _ any) bool {
		return strings.HasPrefix(name, "JOINTS_") || strings.HasPrefix(name, "WEIGHTS_")
	})
	if !p.skinned {
		return
	}
	var joints [][]uint32
	var weights [][]float32
	var influences []skeleton.Influence
	for v := range p.new.Positions {
		influences = merged(p.new.AppendInfluences(influences[:0], v))
		for i, influence := range influences {
			if i/4 == len(joints) {
				joints, weights = append(joints, make([]uint32, 4*len(p.new.Positions))), append(weights, make([]float32, 4*len(p.new.Positions)))
			}
			joints[i/4][4*v+i%4], weights[i/4][4*v+i%4] = uint32(influence.Joint), influence.Weight
		}
	}
	for set := range joints {
		attributes["JOINTS_"+strconv.Itoa(set)] = addAccessor(p.writer, joints[set], layout{kind: "VEC4", component: uint16Type, target: vertexTarget})
		attributes["WEIGHTS_"+strconv.Itoa(set)] = addAccessor(p.writer, weights[set], layout{kind: "VEC4", component: float32Type, target: vertexTarget})
	}
}

// merged adds up the weights of a joint that is named twice, which glTF forbids.
func merged(influences []skeleton.Influence) []skeleton.Influence {
	distinct := influences[:0]
	for _, influence := range influences {
		if at := slices.IndexFunc(distinct, func(other skeleton.Influence) bool { return other.Joint == influence.Joint }); at >= 0 {
			distinct[at].Weight += influence.Weight
		} else {
			distinct = append(distinct, influence)
		}
	}
	return distinct
}

func (p *primitivePatch) writeTargets(positions, directions layout) {
	positions.sparse, directions.sparse = true, true
	for t, target := range p.new.Targets {
		var old skeleton.Target
		if p.source != nil {
			old = p.old.Targets[t]
		} else if push(p.object, "targets", object{}); len(target.Positions) == 0 { // A target must have some attribute.
			target.Positions = make([]mgl32.Vec3, len(p.new.Positions))
		}
		o := entry(p.object, "targets", t)
		setAttribute(p, o, "POSITION", old.Positions, target.Positions, positions)
		if len(p.new.Normals) > 0 {
			setAttribute(p, o, "NORMAL", old.Normals, target.Normals, directions)
		}
		if len(p.new.Tangents) > 0 {
			setAttribute(p, o, "TANGENT", old.Tangents, target.Tangents, directions)
		}
	}
}

func (p *primitivePatch) writeIndices() {
	if len(p.new.Indices) == 0 {
		return
	}
	l := layout{kind: "SCALAR", component: uint32Type, target: indexTarget}
	if len(p.new.Positions) < math.MaxUint16 {
		l.component = uint16Type
	}
	p.object["indices"] = addAccessor(p.writer, p.new.Indices, l)
	delete(p.object, "mode")
}

// expand gives accessors of their own to the attributes that are still in a Draco mesh.
func (p *primitivePatch) expand(attributes, kept object) error {
	reader := p.writer.old
	if _, err := reader.expandDraco(p.source); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.source.Extensions.Draco.Attributes)) {
		at := p.source.Attributes[name]
		if !at.set() || indexOf(attributes[name]) != indexOf(kept[name]) {
			continue
		}
		a := reader.doc.Accessors[at.index()]
		values, err := numbers[float32](reader, at, []string{a.Type})
		if err != nil {
			return err
		}
		l := layout{kind: a.Type, component: a.ComponentType, target: vertexTarget, bounded: name == "POSITION"}
		if l.component == int32Type || l.component == uint32Type { // glTF has no such attributes.
			l.component = float32Type
		}
		l.normalized = a.Normalized && l.component != float32Type
		attributes[name] = addAccessor(p.writer, values, l)
	}
	dropChild(p.object, "extensions", dracoExtension)
	p.expanded = true
	return nil
}
