package frame

import (
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// NoTarget marks, in a binding's map, a joint or morph that the clip's skeleton lacks.
const NoTarget = 1<<32 - 1

// A BindingHeader starts a binding in Index. After it comes the map: for each
// of the rig's joints, then each of its morphs, the clip's own index for it.
type BindingHeader struct {
	ID       uint32
	Clip     uint32   // In Animation.
	Features Features // What its tracks need.
}

const bindingWords = 3

// A Binding lets one rig play a packed clip that many may share.
type Binding struct {
	BindingHeader
	Rig  *Rig
	Span Span // In Index.

	growth, addedGrowth growth // Zero until they are first needed.
}

// Bind adds a binding of a clip in Animation, which was packed for a skeleton whose names match the rig's.
func (t *Tables) Bind(rig *Rig, clip uint32, packedFor *skeleton.Skeleton) (*Binding, error) {
	span, err := t.Index.Alloc(bindingWords + int(rig.Joints+rig.Morphs))
	if err != nil {
		return nil, err
	}
	b := &Binding{Rig: rig, Span: span}
	b.BindingHeader = BindingHeader{ID: t.Bindings.add(b), Clip: clip}
	data := t.Index.Edit(span)
	targets := data[copy(data, words(b.BindingHeader)):]
	for i := range targets {
		targets[i] = NoTarget
	}
	match := packedFor.Match(rig.Model.Skeleton)
	for _, list := range [][]int{match.Joints, match.Morphs} {
		for own, target := range list {
			if target >= 0 {
				targets[target] = uint32(own)
			}
		}
		targets = targets[min(int(rig.Joints), len(targets)):]
	}
	b.Features = t.trackFeatures(rig, span.At)
	copy(data, words(b.BindingHeader))
	return b, nil
}

// Unbind removes a binding that no play uses.
func (t *Tables) Unbind(b *Binding) {
	t.Index.Release(b.Span)
	t.Bindings.remove(b.ID)
}

// BindingAt returns the header of a play's binding.
func (t *Tables) BindingAt(address uint32) *BindingHeader { return at[BindingHeader](t, address) }

// Track returns the packed clip of the binding at an address, and its track for one of the rig's joints or morphs.
func (t *Tables) Track(rig *Rig, binding uint32, channel skeleton.Channel, target int) (pack.Clip, pack.Track) {
	clip := pack.Clip(t.Animation.Data[t.BindingAt(binding).Clip:])
	if channel == skeleton.MorphWeight {
		target += int(rig.Joints)
	}
	own := t.Index.Data[int(binding)+bindingWords+target]
	if own == NoTarget {
		return clip, pack.Track(pack.Unkeyed)
	}
	return clip, clip.Track(channel, int(own))
}
