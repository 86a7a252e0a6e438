package session

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/pairing"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/skeleton"
)

var (
	testdata, _       = filepath.Abs("../../../../docs/testdata")
	leftFoot, leftArm = humanoid.Left.Of(humanoid.Foot), humanoid.Left.Of(humanoid.UpperArm)
)

// pairBench opens the built-in character's bones with some captures, and shows the first.
func pairBench(t *testing.T, captures ...string) *bench {
	b, hero := newBench(t), demo.Character()
	hero.Meshes, hero.Clips, hero.Skeleton.Morphs = nil, nil, nil
	paths := []string{b.save("hero.glb", hero)}
	for _, name := range captures {
		paths = append(paths, b.write(name, string(b.read(filepath.Join(testdata, "take.bvh")))))
	}
	b.open(paths...)
	b.Paused = true
	b.Mapper.Show(true)
	b.settle()
	return b
}

func TestTheSourceKeepsInStep(t *testing.T) {
	b := pairBench(t, "a.bvh")
	source := b.Stage.Source
	// The capture is in centimetres, and the character in metres.
	expect := func(what string, sourceTime float64) {
		t.Helper()
		b.settle()
		p := source.Current()
		bone := func(side *pairing.Side, at func(int) mgl32.Vec3, from, to humanoid.Role) mgl32.Vec3 {
			return at(side.Rig[to]).Sub(at(side.Rig[from]))
		}
		knee := humanoid.Left.Of(humanoid.LowerLeg)
		theirs, own := bone(p.Source, source.JointPosition, knee, leftFoot), bone(p.Target, b.Takes.JointPosition, knee, leftFoot)
		apart := source.JointPosition(p.Source.Rig[leftFoot]).Sub(b.Takes.JointPosition(p.Target.Rig[leftFoot]))
		b.expect(math.Abs(p.SourceTime(b.Time)-sourceTime) < 1e-4, what+": the source's time", p.SourceTime(b.Time))
		b.expect(space.Between(theirs, own) < 0.15 && mgl32.Abs(theirs.Len()/own.Len()-1) < 0.2, what+": the shins are alike", theirs, own)
		b.expect(apart.X() < -1 && apart.X() > -2 && mgl32.Abs(apart.Y())+mgl32.Abs(apart.Z()) < 0.15, what+": it is on the left", apart)
	}
	b.Camera.Yaw, b.Time = 0, 2
	expect("as opened", 2)
	for _, side := range []*pairing.Side{source.Pairing.Source, source.Pairing.Target} {
		for _, c := range side.Contacts {
			isFoot := strings.HasSuffix(c.Name, "foot")
			b.expect(c.At(0) == isFoot && (len(c.Spans) >= 3) == isFoot, "it stands, and then walks: "+c.Name, c.Spans)
		}
	}
	b.edit(bake.Edit{From: bake.Time{Value: 1}, To: bake.Time{Value: 3}, Origin: true, RootMotion: "extract"}, "a")
	b.Camera.Yaw, b.Time = 0, 1.5
	expect("cut, and turned to the origin", 2.5)
	b.InPlace = true
	expect("in place", 2.5)
	b.edit(bake.Edit{To: bake.Time{Value: 1.8}, Speed: 2, Reverse: true}, "a")
	b.Camera.Yaw, b.Time = 0, 0.2
	expect("cut again, fast and backwards", 2.4)
}

func TestWhatIsNoPartOfASourceIsLeftOut(t *testing.T) {
	b := pairBench(t)
	capture, err := asset.Load(filepath.Join(testdata, "walk.bvh"))
	b.must(err)
	lamp := skeleton.Joint{Name: "lamp", Parent: -1, Rest: skeleton.Identity(), Node: len(capture.Skeleton.Joints)}
	lamp.Rest.Translation[1] = 5000
	capture.Skeleton.Joints = append(capture.Skeleton.Joints, lamp)
	b.Edits.AddSource(b.save("lit.glb", capture))
	b.settle()
	b.expect(b.Mapper.Pairing() != nil && b.Stage.Subject().Max.Y() < 2.5, "what is framed", b.Stage.Subject())
}

func TestARootThatStaysBehindIsLeftOut(t *testing.T) {
	b := pairBench(t)
	text := strings.Replace(string(b.read(filepath.Join(testdata, "walk.bvh"))), "ROOT", "ROOT Root\n{\nOFFSET 0 0 0\nCHANNELS 0\nJOINT", 1)
	b.Edits.AddSource(b.write("staged.bvh", strings.Replace(text, "MOTION", "}\nMOTION", 1)))
	b.settle()
	source := b.Mapper.Pairing().Source
	root := source.Rig[humanoid.Root]
	b.expect(root >= 0 && !source.Bones[root] && source.Bones[source.Rig[humanoid.Hips]], "its bones", root, source.Bones)
}

func TestAMapIsEditedUnderLaterSteps(t *testing.T) {
	b := pairBench(t, "a.bvh", "b.bvh")
	m, names := b.Mapper, b.Library.ClipNames
	b.edit(bake.Edit{To: bake.Time{Value: 1}}, b.Clip)
	plain := b.Timeline.Keys()

	m.Arm(leftFoot)
	m.Unmap()
	b.settle()
	b.expect(len(b.Library.ClipNames) == 0 && m.Pairing().Retarget.Err != nil, "with no foot there is no clip, and the source stays", b.Library.ClipNames)
	m.Assign(m.Pairing().Target, leftFoot, "foot.l")
	b.settle()
	b.expect(slices.Equal(b.Library.ClipNames, names) && cmp.Equal(b.Timeline.Keys().Tracks, plain.Tracks), "with it back, so are the clips and the cut", b.Library.ClipNames)
	b.must(b.Undo())
	b.settle()
	b.expect(b.Clip == "" && m.Pairing().Target.Name(leftFoot) == "", "undone", b.Clip)
	b.must(b.Redo())
	b.settle()

	m.Arm(leftArm)
	m.SetOffset(mgl32.Vec3{0, 0, 20})
	b.settle()
	m.Assign(m.Pairing().Source, humanoid.Head, "Neck")
	b.settle()
	b.Time = 0.5
	m.SetReference(m.ThisFrame())
	b.settle()
	p, steps := m.Pairing(), b.Edits.Steps()
	b.expect(p.Source.Name(humanoid.Neck) == "" && p.Retarget.Result.NeutralFrom == "reference", "the neck has become the head", p.Source.Rig, p.Retarget.Result.NeutralFrom)
	b.expect(len(steps) == 2 && len(steps[0].Retarget.Sources) == 2 && !cmp.Equal(b.Timeline.Keys().Tracks, plain.Tracks), "both files have one step, before the cut", steps)
	b.expectSameBytes()

	// The map's file gives bake.Retarget the same clip.
	path := filepath.Join(b.folder, "joints.json")
	b.must(m.SaveMap(path))
	joints, err := bake.LoadJointMap(path)
	b.must(err)
	capture, err := asset.Load(p.Retarget.Path)
	b.must(err)
	moved, err := bake.Retarget(b.Library.File.Model, capture, bake.RetargetOptions{Joints: joints, Reference: p.Retarget.Options.Reference})
	b.must(err)
	b.expect(cmp.Equal(moved.Clips[0].Tracks, p.Retarget.Result.Clips[0].Tracks), "the saved map", joints)

	for _, bad := range []func(){
		func() { m.UseMap(b.write("bad.json", `{"target": {"head": "nose"}}`)) },
		func() { m.SetReference(&recipe.Reference{File: b.save("post.glb", post(1))}) },
	} {
		bad()
		b.expect(b.Settle() != nil && slices.Equal(b.Edits.Steps(), steps), "what is of no use leaves no trace", b.Notice)
	}

	scenePath, edited := filepath.Join(b.folder, "work.scene.json"), b.Timeline.Keys()
	b.must(b.Save(scenePath))
	b.open(scenePath)
	b.expect(slices.Equal(b.Library.ClipNames, names) && cmp.Equal(b.Timeline.Keys().Tracks, edited.Tracks) && m.Pairing() != nil, "a scene has it all", b.Library.ClipNames)
	b.Edits.Remove(0)
	b.settle()
	b.expect(cmp.Equal(b.Timeline.Keys().Tracks, plain.Tracks), "without the step, the files are as they were opened")
}

func TestASourceThatDoesNotFitIsMappedByHand(t *testing.T) {
	b := pairBench(t)
	b.Edits.AddSource(b.write("odd.bvh", string(b.read(filepath.Join(testdata, "take.bvh")))))
	b.settle()
	m := b.Mapper
	m.UseMap(b.write("none.json", `{"sources": [{"rightUpperLeg": "", "rightLowerLeg": "", "rightFoot": ""}]}`))
	for part, joint := range []string{humanoid.UpperLeg: "RightUpLeg", humanoid.LowerLeg: "RightLeg", humanoid.Foot: "RightFoot"} {
		b.settle()
		b.expect(b.Clip == "", "a leg is missing", b.Clip)
		m.Assign(m.Pairing().Source, humanoid.Right.Of(humanoid.Part(part)), joint)
	}
	b.settle()
	b.expect(b.Clip == "odd" && b.Edits.Steps()[0].Retarget.Map == "", "it plays, by a map of the step's own", b.Clip)
	b.expectSameBytes()
}
