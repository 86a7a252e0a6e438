package gltf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// readStandIn returns a node's primitives, fitted to the place, skin and morphs of
// the node that it replaces. The tops are the ancestors that MSFT_lod pairs.
func (r *levelReader) readStandIn(replaced, replacedTop, n, top int) ([]*skeleton.Primitive, error) {
	base, node := r.meshOf[replaced], &r.doc.Nodes[n]
	g, err := once(r.meshes, r.doc.Meshes, node.Mesh, "mesh", r.readGeometry)
	if err != nil {
		return nil, err
	}
	if g.shown {
		if err := r.AddVertices(g.vertices); err != nil {
			return nil, err
		}
	}
	g.shown = true
	own := &skeleton.Mesh{Joint: base.Joint, Primitives: g.primitives}
	if node.Skin.set() {
		if err := r.bind(own, g, node.Skin); err != nil {
			return nil, err
		}
	}
	f := fitting{targets: r.matchMorphs(base, g), space: mgl32.Ident4()}
	switch {
	case (own.Skin == nil) != (base.Skin == nil):
		err = errors.New("only one of it and the node that it replaces has a skin")
	case own.Skin == nil:
		f.space, err = r.spaceBetween(replaced, replacedTop, n, top)
	case !sameSkin(base.Skin, own.Skin):
		err = f.matchSkins(base.Skin, own)
	}
	if err != nil {
		return nil, err
	}
	if f.joints == nil && f.space == mgl32.Ident4() && len(f.targets) == len(g.morphs) && slices.IsSorted(f.targets) && !slices.Contains(f.targets, -1) {
		return own.Primitives, nil
	}
	if err := r.Reserve(len(own.Primitives)*len(f.targets)+g.vertices*(1+len(g.morphs)), 72); err != nil {
		return nil, err
	}
	fitted := own.MapPrimitives(func(p *skeleton.Primitive) *skeleton.Primitive {
		copied := f.apply(p)
		r.levels.copiedFrom[copied] = p
		return copied
	})
	return fitted.Primitives, (&skeleton.Model{Skeleton: r.model.Skeleton, Meshes: []*skeleton.Mesh{
		{Skin: base.Skin, Morphs: base.Morphs, Primitives: fitted.Primitives},
	}}).Validate()
}

// A fitting takes a primitive from one node to another.
type fitting struct {
	space   mgl32.Mat4
	joints  []uint16 // For each of its skin's, the other skin's. Nil if they are the same.
	targets []int    // For each of the other's morphs, its own or -1.
}

// matchMorphs goes by name, and by order where there are no names.
func (r *levelReader) matchMorphs(base *skeleton.Mesh, g *geometry) []int {
	byName := map[string]int{}
	for t, morph := range slices.Backward(g.morphs) {
		byName[morph.Name] = t
	}
	targets := slices.Repeat([]int{-1}, len(base.Morphs))
	for i, m := range base.Morphs {
		name := r.model.Skeleton.Morphs[m].Name
		if i < len(g.morphs) && (name == "" || g.morphs[i].Name == "" || g.morphs[i].Name == name) {
			targets[i] = i
		} else if t, ok := byName[name]; ok && name != "" {
			targets[i] = t
		}
	}
	return targets
}

// spaceBetween returns the matrix from a rigid stand-in's space to that of the node that it replaces, at rest.
func (r *levelReader) spaceBetween(replaced, replacedTop, n, top int) (mgl32.Mat4, error) {
	var matrices [2]mgl32.Mat4
	for i, ends := range [2][2]int{{replaced, replacedTop}, {n, top}} {
		matrices[i] = mgl32.Ident4()
		for at := ends[0]; at != r.tree.parents[ends[1]]; at = r.tree.parents[at] {
			rest, err := r.restTransform(at)
			if err != nil {
				return matrices[i], err
			}
			matrices[i] = rest.Matrix().Mul4(matrices[i])
		}
	}
	inverse, ok := skeleton.Inverse(matrices[0])
	if !ok || matrices[0] == matrices[1] {
		return mgl32.Ident4(), nil
	}
	return inverse.Mul4(matrices[1]), nil
}

// matchSkins allows two skins to differ in their joints' order, and by one matrix, as those of quantised meshes do.
func (f *fitting) matchSkins(base *skeleton.Skin, own *skeleton.Mesh) error {
	used, inBase := make([]bool, len(own.Skin.Joints)), map[int]int{}
	for _, p := range own.Primitives {
		for i, joint := range p.Joints {
			used[joint] = used[joint] || p.Weights[i] > 0
		}
	}
	for i, joint := range slices.Backward(base.Joints) {
		inBase[joint] = i
	}
	f.joints = make([]uint16, len(used))
	first := true
	for i, joint := range own.Skin.Joints {
		if !used[i] {
			continue
		}
		at, ok := inBase[joint]
		if !ok {
			return fmt.Errorf("joint %d of its skin is not in the skin of the node that it replaces", i)
		}
		f.joints[i] = uint16(at)
		want := own.Skin.InverseBinds[i]
		if bind, ok := skeleton.Inverse(base.InverseBinds[at]); first && ok && base.InverseBinds[at] != want {
			f.space = bind.Mul4(want)
		}
		first = false
		if !alike(base.InverseBinds[at].Mul4(f.space), want) {
			return errors.New("it is bound in another pose than the node that it replaces")
		}
	}
	return nil
}

func alike(a, b mgl32.Mat4) bool {
	var size, off float32
	for i := range 15 {
		size, off = max(size, mgl32.Abs(a[i])), max(off, mgl32.Abs(a[i]-b[i]))
	}
	return off <= 1e-3*size
}

func (f *fitting) apply(from *skeleton.Primitive) *skeleton.Primitive {
	p := *from
	p.Targets = make([]skeleton.Target, len(f.targets))
	for i, t := range f.targets {
		if t >= 0 {
			p.Targets[i] = from.Targets[t]
		}
	}
	if f.joints != nil {
		p.Joints = mapped(p.Joints, func(joint uint16) uint16 { return f.joints[joint] })
	}
	if f.space == mgl32.Ident4() {
		return &p
	}
	linear := f.space.Mat3()
	inverse, _ := skeleton.Inverse(f.space)
	forNormals, side := inverse.Mat3().Transpose(), float32(1)
	if linear.Det() < 0 {
		side, p.Indices = -1, slices.Clone(p.Indices)
		slices.Reverse(p.Indices)
	}
	p.Positions = mapped(p.Positions, func(v mgl32.Vec3) mgl32.Vec3 { return f.space.Mul4x1(v.Vec4(1)).Vec3() })
	// Directions keep their length where the scale is even, so that their deltas stay in proportion.
	if scale := linear.Col(0).Len(); scale > 0 {
		turn := linear.Mul(1 / scale)
		forNormals = forNormals.Mul(scale)
		p.Normals = mapped(p.Normals, forNormals.Mul3x1)
		p.Tangents = mapped(p.Tangents, func(t mgl32.Vec4) mgl32.Vec4 { return turn.Mul3x1(t.Vec3()).Vec4(side * t[3]) })
		for i, t := range p.Targets {
			p.Targets[i] = skeleton.Target{
				Positions: mapped(t.Positions, linear.Mul3x1), Normals: mapped(t.Normals, forNormals.Mul3x1), Tangents: mapped(t.Tangents, turn.Mul3x1),
			}
		}
	}
	return &p
}

func mapped[T any](values []T, change func(T) T) []T {
	values = slices.Clone(values)
	for i, value := range values {
		values[i] = change(value)
	}
	return values
}
