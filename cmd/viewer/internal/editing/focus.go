package editing

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/skeleton"
)

type renaming struct{ from, to string }

// renameInZones follows a change's new names, or takes them back.
func (e *Editor) renameInZones(renames []renaming, back bool) {
	for i, r := range renames {
		if back {
			r = renames[len(renames)-1-i]
			r.from, r.to = r.to, r.from
		}
		e.zones.RenameClip(r.from, r.to)
	}
}

// lookAt turns the scene to what a step has made of the clip that was on show.
func (e *Editor) lookAt(before *library.Library, step library.Step, shown scene.Scene) {
	rename := func(from, to string) {
		e.RenameClip(from, to)
		e.renames = append(e.renames, renaming{from, to})
	}
	l, clips := e.Library, before.Named().Clips
	e.Clip = shown.Clip
	// The first step may name a take after its file, so the sources are known by their references.
	shownAs := map[string]string{}
	for _, name := range before.ClipNames {
		reference := before.Reference(name)
		if shownAs[reference] = name; l.Clip(name) < 0 && l.Clip(reference) >= 0 {
			rename(name, reference)
		}
	}
	var made []bake.EditedClip
	if step.Edited != nil {
		made = step.Edited.Clips
		e.Offsets = slices.DeleteFunc(slices.Clone(e.Offsets), func(o bake.JointOffset) bool { return slices.Contains(step.Edit.Offsets, o) }) // The clips have them now.
	}
	var next *bake.EditedClip
	for i, c := range made {
		source := cmp.Or(shownAs[fmt.Sprint("#", c.Source)], shownAs[clips[c.Source].Name])
		if step.Edit.Rename != "" {
			rename(source, l.ClipNames[c.Index])
		}
		// Of several parts, it is the one that the range or the playhead is in.
		if at := cmp.Or(shown.Range[0], shown.Time); source == shown.Clip && (next == nil || c.From <= at+frameRounding) {
			next = &made[i]
		}
	}
	if next != nil {
		e.Clip, e.Graph = l.ClipNames[next.Index], ""
		if source := clips[next.Source]; l.Keys(e.Clip).Duration != source.Duration {
			e.Time, e.Range = max(shown.Time-next.From, 0), [2]float64{}
		}
	} else if l.Clip(e.Clip) < 0 && len(l.ClipNames) > 0 {
		e.Clip, e.Time, e.Range = l.ClipNames[min(max(before.Clip(shown.Clip), 0), len(l.ClipNames)-1)], 0, [2]float64{}
	}
	e.keepInView(before, shown)
}

// keepInView frames the character if an edit has resized it, or taken it from where it was in the picture.
func (e *Editor) keepInView(before *library.Library, shown scene.Scene) {
	place := func(l *library.Library, clip string, time float64) mgl32.Vec3 {
		pose := skeleton.NewPose(l.Model, 0)
		pose.Sample(l.Keys(clip), time)
		box := l.BoneBox(pose)
		middle := box.Min.Add(box.Max).Mul(0.5)
		if pivot := pose.Matrices[l.PivotOf(l.Keys(clip))].Col(3); e.Follow || e.InPlace { // The picture shows none of that joint's travel.
			return middle.Sub(mgl32.Vec3{pivot.X(), 0, pivot.Z()})
		}
		return middle
	}
	l := e.Library
	moved := place(l, e.Clip, e.Time).Sub(place(before, shown.Clip, shown.Time)).Len()
	if resized := l.Box.Max.Sub(before.Box.Max).Len() > 0.05*l.Scale; resized || moved > 0.2*l.Scale {
		e.view.Frame()
	}
}
