package gltf

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

var (
	pathNames          = [...]string{"translation", "rotation", "scale", "weights"}
	interpolationNames = [...]string{"LINEAR", "STEP", "CUBICSPLINE"}
)

// matchClips returns for each clip the index of the source's animation that it is, or -1 for a new one.
// Keys count before names, which may be missing, repeated, or taken over from a clip that is gone.
func (w *writer) matchClips() []int {
	sources, free := slices.Repeat([]int{-1}, len(w.model.Clips)), slices.Clone(w.old.model.Clips)
	nameRemains := func(old *skeleton.Clip) bool {
		return slices.ContainsFunc(w.model.Clips, func(clip *skeleton.Clip) bool { return clip.Name == old.Name })
	}
	for _, fits := range []func(old, clip *skeleton.Clip) bool{
		func(old, clip *skeleton.Clip) bool { return old.Name == clip.Name && sameMotion(old, clip) },
		func(old, clip *skeleton.Clip) bool { return sameMotion(old, clip) && !nameRemains(old) },
		func(old, clip *skeleton.Clip) bool { return old.Name == clip.Name },
	} {
		for c, clip := range w.model.Clips {
			if sources[c] >= 0 {
				continue
			}
			sources[c] = slices.IndexFunc(free, func(old *skeleton.Clip) bool { return old != nil && fits(old, clip) })
			if sources[c] >= 0 {
				free[sources[c]] = nil
			}
		}
	}
	return sources
}

func sameMotion(a, b *skeleton.Clip) bool {
	return a.Duration == b.Duration && slices.EqualFunc(a.Tracks, b.Tracks, sameKeys)
}

func (w *writer) writeClips() error {
	var animations []any
	sources := w.matchClips()
	var oldNodes, oldMeshNodes []int
	for _, joint := range w.old.model.Skeleton.Joints {
		oldNodes = append(oldNodes, joint.Node)
	}
	for _, mesh := range w.old.model.Meshes {
		oldMeshNodes = append(oldMeshNodes, oldNodes[mesh.Joint])
	}
	for c, clip := range w.model.Clips {
		at := sources[c]
		o, old, source := entry(w.root, "animations", at), &skeleton.Clip{}, &animation{}
		if at >= 0 {
			old, source = w.old.model.Clips[at], &w.old.doc.Animations[at]
		}
		if clip.Name != old.Name {
			setName(o, clip.Name)
		}
		if at >= 0 && !sameMotion(old, clip) && slices.ContainsFunc(source.Channels, w.isForeign) {
			w.Warnf("the clip %q has changed, but what else it animates, such as a material, keeps its old timing", clip.Name)
		}
		now := byTarget(w.model, clip, w.nodeOf, w.meshNodes)
		if clip.Duration > old.Duration || lastKey(clip) < lastKey(old) {
			holdToEnd(now, float32(clip.Duration))
		}
		w.writeChannels(o, source, byTarget(w.old.model, old, oldNodes, oldMeshNodes), now)
		w.writeExtras(o, clip, old)
		if len(list(o, "channels")) == 0 && len(source.Channels)+len(old.Tracks) > 0 || len(now) == 0 && at < 0 {
			w.Warnf("the clip %q moves nothing, which glTF forbids, and is left out", clip.Name)
			continue
		}
		animations = append(animations, o)
	}
	for at, old := range w.old.model.Clips {
		if slices.Contains(sources, -1) && !slices.Contains(sources, at) && w.holdsMore(at) { // One that was both renamed and changed cannot be told from a new one.
			w.Warnf("the clip %q is gone, with its extras or what else it animates; to keep those under a new name, rename it with no other change", old.Name)
		}
	}
	setList(w.root, "animations", animations)
	return nil
}

// holdsMore reports whether one of the source's animations has something that a clip does not.
func (w *writer) holdsMore(index int) bool {
	o := entry(w.root, "animations", index)
	extras, _ := o["extras"].(object)
	for key := range extras {
		if key != "events" && key != "curves" {
			return true
		}
	}
	return o["extensions"] != nil || slices.ContainsFunc(w.old.doc.Animations[index].Channels, w.isForeign)
}

func (w *writer) isForeign(c channel) bool {
	targets, _ := w.old.targetsOf(&c)
	return len(targets) == 0
}

// byTarget returns a clip's tracks for each of glTF's channels. That keys all of
// a mesh's morphs or none, so those that the clip leaves alone are held at rest.
func byTarget(model *skeleton.Model, clip *skeleton.Clip, nodes, meshNodes []int) map[target][]skeleton.Track {
	tracks, morphs := map[target][]skeleton.Track{}, map[int]skeleton.Track{}
	for _, track := range clip.Tracks {
		if track.Channel == skeleton.MorphWeight {
			morphs[track.Target] = track
		} else {
			tracks[target{nodes[track.Target], track.Channel}] = []skeleton.Track{track}
		}
	}
	for i, mesh := range model.Meshes {
		if meshNodes[i] < 0 || !slices.ContainsFunc(mesh.Morphs, func(m int) bool { return morphs[m].Times != nil }) {
			continue
		}
		at := target{meshNodes[i], skeleton.MorphWeight}
		for _, m := range mesh.Morphs {
			track, keyed := morphs[m]
			if !keyed {
				track = skeleton.Track{Channel: skeleton.MorphWeight, Times: []float32{0}, Values: []float32{model.Skeleton.Morphs[m].Rest}}
			}
			tracks[at] = append(tracks[at], track)
		}
	}
	return tracks
}

func sortedTargets(tracks map[target][]skeleton.Track) []target {
	return slices.SortedFunc(maps.Keys(tracks), func(a, b target) int { return cmp.Or(a.node-b.node, int(a.channel)-int(b.channel)) })
}

func lastKey(clip *skeleton.Clip) (last float32) {
	for _, track := range clip.Tracks {
		last = max(last, track.Times[len(track.Times)-1])
	}
	return last
}

// holdToEnd gives the shortest track a key at a clip's end if none has one, since that is all that says how long an animation is.
func holdToEnd(tracks map[target][]skeleton.Track, end float32) {
	var shortest *skeleton.Track
	for _, at := range sortedTargets(tracks) {
		for i, track := range tracks[at] {
			if track.Times[len(track.Times)-1] >= end {
				return
			}
			if shortest == nil || len(track.Times) < len(shortest.Times) {
				shortest = &tracks[at][i]
			}
		}
	}
	if shortest != nil {
		*shortest = heldUntil(*shortest, end)
	}
}

func sameKeys(a, b skeleton.Track) bool {
	return a.Interpolation == b.Interpolation && slices.Equal(a.Times, b.Times) && slices.Equal(a.Values, b.Values)
}

// writeChannels leaves alone the channels that have not changed, and those that a model knows nothing of.
func (w *writer) writeChannels(o object, source *animation, old, now map[target][]skeleton.Track) {
	sweep := watch(o, "samplers", "channels/*/sampler")
	var kept []any
	written := map[target]bool{}
	for i := range source.Samplers {
		if interpolation, known := w.old.interpolationOf(&source.Samplers[i]); !known {
			entry(o, "samplers", i)["interpolation"] = interpolationNames[interpolation]
		}
	}
	for i := range source.Channels {
		c, channel := &source.Channels[i], entry(o, "channels", i)
		targets, _ := w.old.targetsOf(c)
		switch {
		case !slices.ContainsFunc(targets, func(at target) bool { return !slices.EqualFunc(old[at], now[at], sameKeys) }):
		case c.isPointer() || now[targets[0]] == nil || written[targets[0]]: // A plain channel takes a pointer's place, below.
			continue
		default:
			sampler := deepCopy(entry(o, "samplers", c.Sampler.index())).(object)
			channel["sampler"] = push(o, "samplers", w.writeSampler(sampler, now[targets[0]]))
		}
		kept = append(kept, channel)
		for _, at := range targets {
			written[at] = true
		}
	}
	for _, at := range sortedTargets(now) {
		if written[at] {
			continue
		}
		if node := w.node(at.node); node["matrix"] != nil && at.channel != skeleton.MorphWeight { // An animated node may not have one.
			rest := w.model.Skeleton.Joints[now[at][0].Target].Rest
			setTransform(node, rest, rest)
		}
		kept = append(kept, object{
			"sampler": push(o, "samplers", w.writeSampler(object{}, now[at])),
			"target":  object{"node": at.node, "path": pathNames[at.channel]},
		})
	}
	setList(o, "channels", kept)
	sweep()
}

func (w *writer) writeSampler(sampler object, tracks []skeleton.Track) object {
	tracks = onCommonKeys(tracks)
	first := tracks[0]
	values := make([]float32, 0, len(tracks)*len(first.Values))
	for i := range first.Values {
		for _, track := range tracks {
			values = append(values, track.Values[i])
		}
	}
	kind := [...]string{"VEC3", "VEC4", "VEC3", "SCALAR"}[first.Channel]
	if first.Channel == skeleton.Rotation {
		normaliseRotations(values, first.Interpolation)
	}
	sampler["input"] = addAccessor(w, increasing(first.Times), layout{kind: "SCALAR", component: float32Type, bounded: true})
	sampler["output"] = addAccessor(w, values, layout{kind: kind, component: float32Type})
	sampler["interpolation"] = interpolationNames[first.Interpolation]
	return sampler
}
