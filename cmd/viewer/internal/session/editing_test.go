package session

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/skeleton"
)

func (b *bench) edit(edit bake.Edit, clips ...string) {
	b.t.Helper()
	b.Edits.Apply(b.Edits.On(edit, clips...))
	b.settle()
}

func (b *bench) expectClips(what string, want ...string) {
	b.t.Helper()
	b.expect(slices.Equal(b.Library.ClipNames, want), what, b.Library.ClipNames)
}

func (b *bench) read(path string) []byte {
	b.t.Helper()
	data, err := os.ReadFile(path)
	b.must(err)
	return data
}

// expectSameBytes saves the model and its recipe, and builds that.
func (b *bench) expectSameBytes() {
	b.t.Helper()
	model, path := filepath.Join(b.folder, "out", "hero.glb"), filepath.Join(b.folder, "hero.recipe.json")
	b.Edits.SaveModel(model, nil)
	b.settle()
	b.must(b.Edits.SaveRecipe(path))
	saved := b.read(model)
	b.must(os.Remove(model))
	r, err := recipe.Load(path)
	b.must(err)
	built, err := r.Build(b.t.Context())
	b.must(err)
	_, err = built.Save()
	b.must(err)
	b.expect(bytes.Equal(b.read(model), saved) && !b.Unsaved(), "the recipe builds what was saved", string(b.read(path)))
	b.expect(!bytes.Contains(b.read(path), []byte(filepath.ToSlash(b.folder))), "its paths are relative", string(b.read(path)))
}

func TestEditsShowAtOnce(t *testing.T) {
	b := postBench(t)
	take := b.Takes.Active()[0].Character
	b.Timeline.Seek(0.5)
	b.Range, b.Layers = [2]float64{0.2, 0.6}, []scene.Layer{{Clip: "rise", Weight: 0}}
	b.Edits.Cut("")
	b.settle()
	b.expect(near(b.Timeline.Keys().Duration, 0.4) && near(b.Time, 0.3) && b.Range == [2]float64{}, "the playhead keeps its moment", b.Time, b.Range)
	b.expectTop("and so its pose", mgl32.Vec3{1, 3, 0})
	b.expect(b.Takes.Active()[0].Character == take && b.Unsaved(), "the same character lives on")

	b.edit(bake.Edit{Reverse: true}, "slide")
	b.expectTop("backwards", mgl32.Vec3{0.6, 3, 0})
	b.edit(bake.Edit{Rename: "lift"}, "rise")
	b.expect(b.Clip == "slide" && b.Layers[0].Clip == "lift", "a layer follows a new name", b.Clip, b.Layers)
	b.Layers = nil
	b.edit(bake.Edit{Scale: 2})
	b.expectTop("twice the size", mgl32.Vec3{1.2, 6, 0})

	b.Timeline.Play("lift")
	b.Paused, b.Range = true, [2]float64{0.2, 0.5}
	b.Edits.Split()
	b.settle()
	b.expectClips("before, in and after the range", "slide", "lift 1", "lift 2", "lift 3")
	b.expect(b.Clip == "lift 2", "the range's part is on show", b.Clip)
	b.expectTop("from its start", mgl32.Vec3{0, 6.8, 0})
	b.edit(bake.Edit{Delete: true}, b.Clip)
	b.expect(b.Clip == "lift 3", "the next takes a deleted clip's place", b.Clip)

	steps := len(b.Library.Steps)
	b.Edits.Apply(b.Edits.On(bake.Edit{Rename: "slide"}, b.Clip))
	b.expectError(b.Settle(), `already a clip named "slide"`)
	b.edit(bake.Edit{RemoveEvents: []string{"none"}}, b.Clip)
	b.expect(len(b.Library.Steps) == steps && strings.Contains(b.Notice.Text, "do nothing"), "what fails or does nothing is no step", b.Notice)
	b.expectSameBytes()
}

func TestOneHistoryHasEverything(t *testing.T) {
	b := zoneBench(t)
	type summary struct {
		zones, targets int
		reach          float32
		clips, clip    string
	}
	now := func() (s summary) {
		b.settle()
		s = summary{len(b.Zones.Areas()), len(b.Targets), 0, strings.Join(b.Library.ClipNames, ","), b.Clip}
		for _, target := range b.Targets {
			s.reach = target.Position.X()
		}
		return s
	}
	history := []summary{now()}
	for _, change := range []func(){
		func() { b.edit(bake.Edit{Copy: "again"}, "slide") },
		func() { b.Joint = "top"; b.must(b.Takes.AddTarget(false)) },
		func() { b.draw(square...); b.must(b.Zones.ApplyZone()) },
		func() { b.Targets[0].Position[0] = 1 },
		func() { b.edit(bake.Edit{Delete: true}, "again") },
	} {
		change()
		b.Edits.Record()
		b.expect(now() != history[len(history)-1], "it is a change", now())
		history = append(history, now())
	}
	for i := len(history) - 2; i >= 0; i-- {
		b.do(b.Undo)
		b.expect(now() == history[i], "undoing", now(), history[i])
	}
	undo, _ := b.CanUndo()
	b.expect(!undo && !b.Unsaved(), "all is undone")
	for _, want := range history[1:] {
		b.do(b.Redo)
		b.expect(now() == want, "redoing", now(), want)
	}

	b.open(modelfile.Demo).do(b.Undo)
	undo, _ = b.CanUndo()
	b.expect(len(b.Zones.Areas()) == 0 && !undo, "only the zone's change outlives the character")
}

func TestEditsSurviveAReload(t *testing.T) {
	b := postBench(t)
	b.Loader.Watch()
	b.Timeline.Seek(0.2)
	b.edit(bake.Edit{Reverse: true}, "slide")
	b.edit(bake.Edit{Copy: "lift"}, "rise")
	reload := func(model *skeleton.Model) error {
		before := b.Library
		b.save("post.glb", model)
		b.await("the reload", func() bool { return b.Library.File != before.File })
		return b.Settle()
	}
	lacking := post(4)
	lacking.Clips = lacking.Clips[:1]
	b.expectError(reload(lacking), `1 of the 2 steps`)
	b.expectTop("the new keys, backwards", mgl32.Vec3{3.2, 3, 0})
	b.expectError(b.Edits.SaveRecipe(filepath.Join(b.folder, "a.json")), "a step that fails")

	b.must(reload(post(6)))
	b.expectClips("the step works again", "slide", "rise", "lift")
	b.do(b.Undo)
	b.expectTop("undoing keeps the new file", mgl32.Vec3{4.8, 3, 0})
	b.do(b.Undo)
	b.expectTop("to the start", mgl32.Vec3{1.2, 3, 0})
	b.do(b.Redo)
	b.do(b.Redo)
	b.Edits.Remove(0)
	b.expectTop("without the first step", mgl32.Vec3{1.2, 3, 0})
	b.expectClips("and with the second", "slide", "rise", "lift")
}

func TestACrowdPlaysOnThroughAReload(t *testing.T) {
	b := postBench(t)
	b.Crowds.Gather(3)
	b.settle()
	before := slices.Clone(b.Crowds.Members(0))
	b.open(b.save("post.glb", post(5)))
	b.expect(len(before) == 2 && slices.Equal(b.Crowds.Members(0), before) && before[0].Alive(), "the same characters", b.Crowds.Members(0))
}

func TestEventsMoveOneAtATime(t *testing.T) {
	b := postBench(t)
	set := func(index int, event *skeleton.Event) {
		b.Edits.SetEvent(index, event)
		b.settle()
	}
	want := []skeleton.Event{{Name: "s*", Time: 0.1}, {Name: "step", Time: 0.25, Text: "left", Number: 2, SkipFadingOut: true}, {Name: "step", Time: 0.5, Length: 0.25}}
	for _, event := range want {
		set(-1, &event)
	}
	want[2].Time, want[0].Time = 0.6, 0
	set(2, &want[2])
	set(0, &want[0])
	b.expect(cmp.Equal(b.Timeline.Keys().Events, want, about), "the others stay", b.Timeline.Keys().Events)
	set(1, nil)
	b.expect(cmp.Equal(b.Timeline.Keys().Events, slices.Delete(want, 1, 2), about), "one goes", b.Timeline.Keys().Events)
	b.expectSameBytes()
}

func TestAFindingIsMended(t *testing.T) {
	b, model := newBench(t), post(0.1)
	model.Clips[0].Name = "idle"
	b.Checks.On = true
	b.open(b.save("post.glb", model))
	seam := func() int {
		return slices.IndexFunc(b.Checks.Findings, func(f bake.Finding) bool { return f.ID == "loop-seam" })
	}
	edit, exists := b.Checks.Remedy(b.Checks.Findings[seam()])
	b.edit(edit)
	b.expect(exists && seam() < 0 && !b.Checks.Checking, "the seam has gone", b.Checks.Findings)
}

func TestOnlyAClipThatIsOffTheFloorAsAWholeIsMoved(t *testing.T) {
	b, model := newBench(t), demo.Character()
	root := func(name string, heights ...float32) *skeleton.Clip {
		track := skeleton.Track{Times: []float32{0, 1, 1.2, 1.4, 3}}
		for _, height := range heights {
			track.Values = append(track.Values, 0, height, 0)
		}
		return &skeleton.Clip{Name: name, Skeleton: model.Skeleton, Duration: 3, Tracks: []skeleton.Track{track}}
	}
	model.Clips = []*skeleton.Clip{root("high", 0.1, 0.1, 0.1, 0.1, 0.1), root("dip", 0, 0, -0.2, 0, 0)}
	b.Checks.On = true
	b.open(b.save("hero.glb", model))
	offered := map[string]bool{}
	for _, f := range b.Checks.Findings {
		if f.ID == "floating" || f.ID == "through-floor" {
			_, offered[b.Library.ClipNames[f.Clip]] = b.Checks.Remedy(f)
		}
	}
	b.expect(maps.Equal(offered, map[string]bool{"high": true, "dip": false}), "a remedy", offered)

	b.Checks.On = false
	b.edit(bake.Edit{Delete: true}, "high")
	left := slices.DeleteFunc(b.Checks.Findings, func(f bake.Finding) bool { return f.ID != "floating" && f.ID != "through-floor" })
	b.expect(len(left) == 1 && left[0].ID == "through-floor" && left[0].Clip == 0, "another clip's finding needs no new check", left)
}

// Root motion gives a capture a new joint, under all that plays it.
func TestASkeletonChangesUnderItsCharacters(t *testing.T) {
	b := newBench(t).open("../../../../docs/testdata/walk.bvh")
	b.edit(bake.Edit{Copy: "other"}, b.Clip)
	b.Timeline.Seek(0.5)
	b.Joint, b.Compare, b.Overlays = b.Library.JointNames[len(b.Library.JointNames)-1], b.Library.ClipNames[0], scene.Overlays
	b.Layers = []scene.Layer{{Clip: b.Clip, Weight: 0.5, Mask: b.Joint}}
	b.Crowds.Gather(3)
	b.InPlace = true
	b.settle()
	b.InPlace = false
	b.settle()
	joints, want := len(b.Library.JointNames), b.Takes.JointPosition(b.Selected())
	expect := func(what string, joints int) {
		b.Picture.Scene()
		served := b.Takes.Active()[0].Joint(b.Selected()).Col(3).Vec3()
		b.expect(len(b.Library.JointNames) == joints && served.Sub(want).Len() < 0.002*b.Library.Scale && b.Crowds.Population() == 4, what, served, want)
	}
	b.edit(bake.Edit{RootMotion: "extract"}, b.Clip)
	expect("no joint moves in the world", joints+1)
	b.do(b.Undo)
	expect("nor when the root goes", joints)
}

// The take starts far from the origin.
func TestEditsKeepTheCharacterInView(t *testing.T) {
	b := newBench(t).open(modelfile.Demo, "../../../../docs/testdata/take.bvh")
	b.Timeline.Play("take")
	b.Timeline.Seek(0)
	b.View.Frame()
	b.Follow = true
	expect := func(what string) {
		b.settle()
		at := b.place(b.Takes.JointPosition(b.Library.Joint("hips")))
		b.expect(mgl32.Abs(at.X()-b.Size.X()/2) < 100, what, at)
	}
	expect("at first")
	for _, edit := range []bake.Edit{{FindCycle: true}, {Origin: true}, {RootMotion: "extract"}} {
		b.edit(edit, "take")
		expect(b.Notice.Text)
	}
	path := filepath.Join(b.folder, "a.json")
	b.must(b.Save(path))
	for range 3 {
		b.do(b.Undo)
		expect(b.Notice.Text)
	}
	b.open(path)
	expect("a scene has its own camera")
}

func TestSourcesAreSpared(t *testing.T) {
	b := postBench(t)
	clips := post(6)
	clips.Meshes, clips.Clips = nil, clips.Clips[:1]
	b.edit(bake.Edit{Reverse: true}, "slide")
	source := b.save("exports/far.glb", clips)
	b.open(filepath.Dir(source))
	b.expectClips("clips join the edits", "slide", "rise", "far")
	b.expect(len(b.Library.Steps) == 1, "which stay", b.Library.Steps)
	for path, text := range map[string]string{source: "is an input", filepath.Join(filepath.Dir(source), "new.glb"): "another folder"} {
		b.Edits.SaveModel(path, nil)
		b.expectError(b.Settle(), text)
	}

	b.Export.ExportRest(b.Library.Path)
	b.expectError(b.Settle(), "is an input")

	var proceed func()
	b.Confirm = func(then func(), _ bool) { proceed = then }
	b.open(modelfile.Demo)
	b.expect(proceed != nil && b.Unsaved() && !b.Library.BuiltIn, "another character is asked about")
	b.expectSameBytes()

	b.Edits.SaveModel(b.Library.Path, nil)
	b.settle()
	b.Timeline.Play("slide")
	b.Timeline.Seek(0.2)
	b.expectTop("its own file has the edit, once", mgl32.Vec3{1.6, 3, 0})
	b.expectClips("and each clip, once", "slide", "rise", "far")
	undo, _ := b.CanUndo()
	b.expect(len(b.Files) == 1 && len(b.Library.Steps) == 0 && !undo, "it stands for all", b.Files)
	proceed()
	b.expect(b.Library.BuiltIn, "the other opens when that is agreed")
}

func TestATakeIsEditedUnderItsFilesName(t *testing.T) {
	b := newBench(t)
	b.open(b.write("kick.fbx", b.limb()))
	b.expectClips("as the file has it", "mixamo.com")
	b.edit(bake.Edit{Copy: "back", Reverse: true}, b.Clip)
	b.expect(b.Clip == "back", "the copy is on show", b.Clip)
	b.open(b.write("other.fbx", b.limb()), b.Files[0])
	b.expectClips("another character", "other", "kick")

	b.Open(b.Files[1:], true, nil)
	b.settle()
	b.edit(bake.Edit{Reverse: true}, b.Clip)
	b.expect(b.Clip == "kick", "as a recipe has it", b.Clip)
	b.expectSameBytes()
	b.do(b.Undo)
	b.expect(b.Clip == "mixamo.com", "and back", b.Clip)
}

func TestUnsavedEditsOutliveTheirSession(t *testing.T) {
	b := postBench(t)
	folder := filepath.Join(b.folder, "recovery")
	b.KeepRecovery(folder)
	b.Timeline.Seek(0.2)
	b.edit(bake.Edit{Reverse: true}, "slide")
	b.expectCopies("a copy is written unasked", 1)

	b.recovery.release() // As when its program dies.
	c := newBench(t)
	c.KeepRecovery(folder)
	c.open(c.Recoverable())
	c.expectTop("the edit is back", mgl32.Vec3{1.6, 3, 0})
	c.expect(c.Unsaved(), "and unsaved still")
	c.Edits.SaveModel(filepath.Join(c.folder, "kept.glb"), nil)
	c.expectCopies("the copy goes once the model is saved", 0)
}

func TestARecipeOpens(t *testing.T) {
	b := postBench(t)
	clips := post(6)
	clips.Meshes, clips.Clips = nil, clips.Clips[:1]
	b.save("out/takes/far.glb", clips)
	path := b.write("a.json", `{"character": "post.glb", "output": "out/hero.glb", "compress": true, "steps": [
		{"edit": {"clips": ["rise"], "delete": true}}, {"retarget": {"sources": ["out"], "to": 0.5}}]}`)
	b.open(path)
	b.expectClips("its steps are done", "slide", "far")
	b.expect(b.Path == "" && !b.Unsaved() && b.Library.Keys("far").Duration == 0.5, "it is no scene, and is saved", b.Path)
	b.expectSameBytes()
	b.open(path).expectClips("its output is no source", "slide", "far")

	b.Open([]string{b.write("bad.json", `{"files": ["demo"], "steps": [null]}`)}, true, nil)
	b.expectError(b.Settle(), "steps[0]")
}

// A capture moves the hips, though the character's other clips may move a joint above them.
func TestEachClipHasItsOwnRoot(t *testing.T) {
	model := post(2)
	model.Clips[1].Name, model.Clips[1].Tracks[0].Target, model.Clips[1].Tracks[0].Values = "capture", 1, []float32{0, 1, 0, 0, 1, 8}
	b := newBench(t)
	b.open(b.save("post.glb", model))
	b.Timeline.Play("capture")
	b.Timeline.Seek(0)
	b.Follow = true
	b.settle()
	before := b.Camera.Target
	b.Timeline.Seek(0.5)
	b.expectTop("travelling", mgl32.Vec3{0, 3, 4})
	b.expect(b.Camera.Target.Sub(before).Sub(mgl32.Vec3{0, 0, 4}).Len() < 1e-2, "the camera follows", before, b.Camera.Target)
	b.InPlace = true
	b.expectTop("in place", mgl32.Vec3{0, 3, 0})
	b.Timeline.Play("slide")
	b.Timeline.Seek(0.5)
	b.expectTop("the other clip in place", mgl32.Vec3{0, 3, 0})
}

func TestAZoneFollowsANewName(t *testing.T) {
	b := postBench(t)
	b.open(b.write("yard.json", `{"version": 2, "files": ["post.glb"], "zones": [{"nodes": [[4, 0, 0], [12, 0, 0], [12, 0, 8]], "clips": ["rise"], "density": 1}]}`))
	expect := func(name string) {
		b.settle()
		_, zones := b.Zones.AppliedZones()
		b.expect(slices.Equal(zones[0].Clips, []string{name}), "the zone plays "+name, zones)
	}
	b.edit(bake.Edit{Rename: "lift"}, "rise")
	expect("lift")
	b.do(b.Undo)
	expect("rise")
	b.expect(!b.Unsaved(), "all is as the file has it")
	b.do(b.Redo)
	expect("lift")
	b.must(b.Zones.EditZone(1))
	b.Zones.Draft().Density = 0.5
	b.edit(bake.Edit{Rename: "hoist"}, "lift")
	b.must(b.Zones.ApplyZone())
	expect("hoist")
}
