package gltf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sinew/sinew/asset/internal/lod"
	"github.com/sinew/sinew/skeleton"
)

// A levelWriter writes MSFT_lod afresh. Nodes and meshes keep their indices, since
// extensions may name them, so the new levels take the places of the old.
type levelWriter struct {
	*writer
	freeNodes, freeMeshes []int
	meshOf                map[string]int // By geometryKey.
	pairs                 [][2]int       // As in levelNodes.
	sources               map[*skeleton.Primitive]*sourcePrimitive
}

// writeLevels comes after the meshes and clips of level 0.
func (w *writer) writeLevels() error {
	old := &w.old.levels
	if w.levelsAreCurrent() {
		twins := slices.DeleteFunc(slices.Clone(old.pairs), func(pair [2]int) bool { return !w.old.twins(pair[0], pair[1]) })
		var standIns []int
		for _, pair := range twins {
			standIns = append(standIns, pair[1])
		}
		w.copyChannels(twins, standIns)
		return nil
	}
	lw := &levelWriter{writer: w, meshOf: map[string]int{}, sources: w.sourcePrimitives()}
	lw.clear()
	if !w.levelsAreNamed() {
		for i, mesh := range w.model.Meshes {
			if err := lw.writeMesh(mesh, w.meshNodes[i]); err != nil {
				return fmt.Errorf("mesh %q: %w", mesh.Name, err)
			}
		}
	}
	lw.trim("nodes", lw.freeNodes)
	lw.trim("meshes", lw.freeMeshes)
	w.copyChannels(lw.pairs, old.hidden)
	inUse := false
	eachAt(w.root, "*/*/extensions/"+lodExtension, func(any) any { inUse = true; return nil })
	if !inUse {
		w.dropExtension(lodExtension)
	} else if !slices.Contains(list(w.root, "extensionsUsed"), any(lodExtension)) {
		push(w.root, "extensionsUsed", lodExtension)
	}
	return nil
}

// levelsAreCurrent reports whether the document's levels are the model's, and still fit what they stand in for.
func (w *writer) levelsAreCurrent() bool {
	old := w.old.model
	if len(old.Levels) == 0 || len(w.model.Levels) == 0 {
		return len(old.Levels) == len(w.model.Levels)
	}
	fits := func(a, b *skeleton.Mesh) bool {
		return sameGeometry(a, b) && (b.Skin == nil || sameSkin(a.Skin, b.Skin)) &&
			slices.Equal(restWeights(old, a), restWeights(w.model, b)) && slices.Equal(morphNames(old, a), morphNames(w.model, b))
	}
	joints := w.model.Skeleton.Joints[:min(len(old.Skeleton.Joints), len(w.model.Skeleton.Joints))]
	return sameLevels(old, w.model) && (len(w.old.levels.pairs) == 0 || slices.EqualFunc(old.Meshes, w.model.Meshes, fits) &&
		slices.EqualFunc(old.Skeleton.Joints, joints, func(a, b skeleton.Joint) bool { return a.Rest == b.Rest }))
}

// levelsAreNamed reports whether the model has no levels, or only those that a reader will find by their names.
func (w *writer) levelsAreNamed() bool {
	named := *w.model
	named.Levels, named.Meshes = nil, mapped(named.Meshes, func(mesh *skeleton.Mesh) *skeleton.Mesh {
		bare := *mesh
		bare.Levels = nil
		return &bare
	})
	lod.ByName(&named)
	return len(w.model.Levels) < 2 || sameLevels(&named, w.model)
}

func sameLevels(a, b *skeleton.Model) bool {
	return slices.Equal(a.Levels, b.Levels) && slices.EqualFunc(a.Meshes, b.Meshes, func(x, y *skeleton.Mesh) bool {
		for l := range a.Levels {
			if own := showsOwn(x, l); own != showsOwn(y, l) || !own && !slices.EqualFunc(x.AtLevel(l), y.AtLevel(l), samePrimitive) {
				return false
			}
		}
		return true
	})
}

func showsOwn(mesh *skeleton.Mesh, level int) bool {
	return slices.Equal(mesh.AtLevel(level), mesh.Primitives)
}

// clear takes the old levels out, and notes their places.
func (w *levelWriter) clear() {
	for _, n := range w.old.levels.owners {
		dropChild(w.node(n), "extensions", lodExtension)
		dropChild(w.node(n), "extras", coverageKey)
	}
	w.freeNodes = slices.Compact(slices.Sorted(slices.Values(w.old.levels.hidden)))
	free := map[int]bool{}
	for _, n := range w.freeNodes {
		free[indexOf(w.node(n)["mesh"])] = true
		clear(w.node(n))
	}
	delete(free, -1)
	eachAt(w.root, "nodes/*/mesh", func(mesh any) any { delete(free, indexOf(mesh)); return nil })
	w.freeMeshes = slices.Sorted(maps.Keys(free))
}

// place puts an entry in the first free place of a list, or at its end.
func (w *levelWriter) place(key string, free *[]int, o object) (index int) {
	if len(*free) == 0 {
		return push(w.root, key, o)
	}
	index, *free = (*free)[0], (*free)[1:]
	list(w.root, key)[index] = o
	return index
}

// trim removes the free places at the end of a list.
func (w *levelWriter) trim(key string, free []int) {
	for _, index := range slices.Backward(free) {
		if index == w.count(key)-1 {
			setList(w.root, key, list(w.root, key)[:index])
		}
	}
}

func (w *levelWriter) writeMesh(mesh *skeleton.Mesh, owner int) error {
	if owner < 0 || len(mesh.Levels) == 0 {
		return nil
	}
	if !showsOwn(mesh, 0) {
		w.Warnf("the mesh %q will show its own primitives at level 0, since %s cannot say otherwise", mesh.Name, lodExtension)
	}
	w.ensureScene()
	var ids, coverage []any
	for l, level := range w.model.Levels {
		coverage = append(coverage, float64(level.MinSize)*float64(level.MinSize))
		if l == 0 {
			continue
		}
		node := object{"name": fmt.Sprintf("%s_LOD%d", mesh.Name, l)}
		keys := []string{"matrix", "translation", "rotation", "scale"}
		if showsOwn(mesh, l) {
			keys = append(keys, "mesh", "skin", "weights")
		} else if slices.ContainsFunc(mesh.AtLevel(l), isDrawn) {
			index, err := w.writeLevel(mesh, l, owner)
			if err != nil {
				return fmt.Errorf("level %d: %w", l, err)
			}
			node["mesh"], keys = index, append(keys, "skin", "weights")
		}
		for _, key := range keys {
			if value := w.node(owner)[key]; value != nil {
				node[key] = deepCopy(value)
			}
		}
		id := w.place("nodes", &w.freeNodes, node)
		if ids = append(ids, id); node["mesh"] != nil {
			w.pairs = append(w.pairs, [2]int{owner, id})
		}
	}
	child(w.node(owner), "extensions")[lodExtension] = object{"ids": ids}
	child(w.node(owner), "extras")[coverageKey] = coverage
	return nil
}

// ensureScene lists the top nodes of a document that relies on all being shown, which would show the levels too.
func (w *levelWriter) ensureScene() {
	if w.count("scenes") == 0 {
		w.root["scene"], w.root["scenes"] = 0, []any{object{}}
	}
	scene := entry(w.root, "scenes", max(0, indexOf(w.root["scene"])))
	if len(list(scene, "nodes")) > 0 {
		return
	}
	below := map[int]bool{}
	eachAt(w.root, "nodes/*/children/*", func(n any) any { below[indexOf(n)] = true; return nil })
	for n := range w.count("nodes") {
		if !below[n] {
			push(scene, "nodes", n)
		}
	}
}

// writeLevel returns the document's mesh for one level.
func (w *levelWriter) writeLevel(mesh *skeleton.Mesh, level, owner int) (int, error) {
	coarse := *mesh
	coarse.Primitives = mesh.AtLevel(level)
	names := morphNames(w.model, mesh)
	key := geometryKey(&coarse, names)
	if index, ok := w.meshOf[key]; ok {
		return index, nil
	}
	o := object{"name": fmt.Sprintf("%s_LOD%d", mesh.Name, level)}
	setList(o, "weights", restWeights(w.model, mesh))
	if names != nil {
		child(o, "extras")["targetNames"] = names
	}
	for _, p := range coarse.Primitives {
		if !isDrawn(p) {
			continue
		}
		written, err := w.writeLevelPrimitive(p, mesh, level, owner)
		if err != nil {
			return 0, err
		}
		push(o, "primitives", written)
	}
	w.meshOf[key] = w.place("meshes", &w.freeMeshes, o)
	return w.meshOf[key], nil
}

// twins reports whether two nodes can share their channels.
func (r *reader) twins(a, b int) bool {
	restA, _ := r.restTransform(a)
	restB, _ := r.restTransform(b)
	return restA == restB && len(r.meshes[r.doc.Nodes[a].Mesh.index()].morphs) == len(r.meshes[r.doc.Nodes[b].Mesh.index()].morphs)
}

// copyChannels removes the channels of some nodes, and gives each stand-in those of the node that it replaces.
// Sinew has no use for them, but other programs would show a level that does not move.
func (w *writer) copyChannels(pairs [][2]int, stale []int) {
	if len(pairs)+len(stale) == 0 {
		return
	}
	standIns, isStale := map[int][]int{}, map[int]bool{}
	for _, pair := range pairs {
		standIns[pair[0]] = append(standIns[pair[0]], pair[1])
	}
	for _, n := range stale {
		isStale[n] = true
	}
	var animations []any
	for a := range w.count("animations") {
		animation := entry(w.root, "animations", a)
		sweep := watch(animation, "samplers", "channels/*/sampler")
		var kept, copies []any
		for c := range list(animation, "channels") {
			channel := entry(animation, "channels", c)
			target, _ := channel["target"].(object)
			if isStale[indexOf(target["node"])] {
				continue
			}
			kept = append(kept, channel)
			for _, n := range standIns[indexOf(target["node"])] {
				moves := target["path"] != "weights"
				if node := w.node(n); !moves || node["skin"] == nil && node["matrix"] == nil {
					copies = append(copies, object{"sampler": channel["sampler"], "target": object{"node": n, "path": target["path"]}})
				}
			}
		}
		if len(kept) == 0 && len(list(animation, "channels")) > 0 {
			w.Warnf("the clip %q moves only levels of detail that are gone, and is left out", animation["name"])
			continue
		}
		setList(animation, "channels", append(kept, copies...))
		sweep()
		animations = append(animations, animation)
	}
	setList(w.root, "animations", animations)
}
