package gltf

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A sourcePrimitive is one of the source document's. It has what a model does not: the whole of a material, and further attributes.
type sourcePrimitive struct {
	*primitive
	extensions any // Those that hold for any part of it.
}

// sourcePrimitives returns the origin of each primitive of the old model.
func (w *writer) sourcePrimitives() map[*skeleton.Primitive]*sourcePrimitive {
	sources := map[*skeleton.Primitive]*sourcePrimitive{}
	for m, g := range w.old.meshes {
		for i, p := range g.primitives {
			extensions, _ := entry(entry(w.root, "meshes", m), "primitives", i)["extensions"].(object)
			sources[p] = &sourcePrimitive{&w.old.doc.Meshes[m].Primitives[i], deepCopy(extensions["KHR_materials_variants"])}
		}
	}
	for copied, p := range w.old.levels.copiedFrom {
		sources[copied] = sources[p]
	}
	return sources
}

// writeLevelPrimitive takes the material and the further attributes from the source's primitive that p is, or was made from.
func (w *levelWriter) writeLevelPrimitive(p *skeleton.Primitive, mesh *skeleton.Mesh, level, owner int) (object, error) {
	source, vertices := w.findSource(p, mesh, level, owner)
	o, plain := object{}, *p
	patch := primitivePatch{writer: w.writer, object: o, old: &skeleton.Primitive{}, new: &plain, skinned: mesh.Skin != nil}
	if source == nil {
		return o, patch.write()
	}
	// A model has only the UVs of the base colour, with their transform applied.
	plain.UVs, patch.keepsMaterial = nil, true
	if err := patch.write(); err != nil {
		return nil, err
	}
	if source.Material.set() {
		o["material"] = source.Material.index()
	}
	if source.extensions != nil {
		child(o, "extensions")["KHR_materials_variants"] = deepCopy(source.extensions)
	}
	for _, name := range slices.Sorted(maps.Keys(source.Attributes)) {
		if slices.Contains([]string{"POSITION", "NORMAL", "TANGENT", "COLOR_0"}, name) || strings.HasPrefix(name, "JOINTS_") || strings.HasPrefix(name, "WEIGHTS_") {
			continue
		}
		at := source.Attributes[name]
		width := w.old.width(at)
		if width == 0 {
			continue
		}
		kind := w.old.doc.Accessors[at.index()].Type
		all, err := w.old.floats(at, kind)
		if err != nil || len(all) < width*(1+slices.Max(vertices)) || firstNonFinite(all) >= 0 && !strings.HasPrefix(name, "TEXCOORD_") {
			w.Warnf("level %d of the mesh %q lacks the attribute %.40q, which cannot be read", level, mesh.Name, name)
			continue
		}
		var values []float32
		for _, v := range vertices {
			values = append(values, all[v*width:][:width]...)
		}
		for i := firstNonFinite(values); i >= 0 && i < len(values); i++ {
			if nonFinite(values[i]) {
				values[i] = 0
			}
		}
		child(o, "attributes")[name] = addAccessor(w.writer, values, layout{kind: kind, component: float32Type, target: vertexTarget})
	}
	return o, nil
}

// findSource returns the source's primitive that has p's look, and its vertex for each of p's. It may find none.
func (w *levelWriter) findSource(p *skeleton.Primitive, mesh *skeleton.Mesh, level, owner int) (*sourcePrimitive, []int) {
	at := slices.IndexFunc(w.old.model.Meshes, func(old *skeleton.Mesh) bool { return w.old.model.Skeleton.Joints[old.Joint].Node == owner })
	if at < 0 {
		return nil, nil
	}
	old := w.old.model.Meshes[at]
	if i := slices.Index(mesh.AtLevel(level), p); i < len(old.AtLevel(level)) {
		if was := old.AtLevel(level)[i]; w.sources[was] != nil && sameSurface(was, p) && len(was.Indices) == len(p.Indices) {
			vertices := make([]int, len(p.Positions))
			for v := range vertices {
				vertices[v] = v
			}
			return w.sources[was], vertices
		}
	}
	for i, fine := range mesh.Primitives[:min(len(mesh.Primitives), len(old.Primitives))] {
		if source := w.sources[old.Primitives[i]]; source != nil && fine.Material == p.Material && sameSurface(old.Primitives[i], fine) {
			if vertices := matchVertices(fine, p); vertices != nil {
				return source, vertices
			}
		}
	}
	return nil, nil
}

// matchVertices returns, for each coarse vertex, the nearest fine one that looks the same. It is nil if one has none.
func matchVertices(fine, coarse *skeleton.Primitive) []int {
	type look struct {
		uv     mgl32.Vec2
		color  mgl32.Vec4
		normal mgl32.Vec3
	}
	lookOf := func(p *skeleton.Primitive, v int) look {
		return look{valueAt(p.UVs, v), valueAt(p.Colors, v), valueAt(p.Normals, v)}
	}
	alike := map[look][]int{}
	for v := range fine.Positions {
		key := lookOf(fine, v)
		alike[key] = append(alike[key], v)
		key.normal = mgl32.Vec3{2} // No normal is so long, so this finds any.
		alike[key] = append(alike[key], v)
	}
	vertices := make([]int, len(coarse.Positions))
	for v, at := range coarse.Positions {
		key := lookOf(coarse, v)
		if alike[key] == nil { // A new rest pose turns the normals of a level a little differently.
			key.normal = mgl32.Vec3{2}
		}
		const mostTried = 4096 // Keeps a mesh that looks the same all over from taking quadratic time.
		candidates := alike[key][:min(len(alike[key]), mostTried)]
		if len(candidates) == 0 {
			return nil
		}
		vertices[v] = slices.MinFunc(candidates, func(a, b int) int {
			return cmp.Compare(fine.Positions[a].Sub(at).LenSqr(), fine.Positions[b].Sub(at).LenSqr())
		})
	}
	return vertices
}

func valueAt[V any](values []V, v int) (value V) {
	if len(values) > 0 {
		value = values[v]
	}
	return value
}
