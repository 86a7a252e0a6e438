package session

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/modelfile"
)

// Only the scene has the steps, so Ctrl+S must not write another character over it.
func TestAnotherCharacterLeavesTheScenesFile(t *testing.T) {
	b := postBench(t)
	b.edit(bake.Edit{Reverse: true}, "slide")
	path := filepath.Join(b.folder, "post.scene.json")
	b.must(b.Save(path))
	clips := post(6)
	clips.Meshes = nil
	b.open(b.save("far.glb", clips))
	b.expect(b.Path == path, "more clips belong to the same scene", b.Path)
	b.open(modelfile.Demo)
	b.expect(b.Path == "", "another character does not", b.Path)
}

// A scene whose model is missing opens once that is there, which may be much later.
func TestALateSceneAsksBeforeItReplacesWork(t *testing.T) {
	b := zoneBench(t)
	b.Loader.Watch()
	var proceed func()
	b.Confirm = func(then func(), losesZones bool) {
		proceed = then
		b.expect(losesZones, "the question is about the zones")
	}
	b.Open([]string{b.write("late.json", `{"files": ["late.glb"]}`)}, true, nil)
	b.expectError(b.Settle(), "late.glb")
	b.draw(square...)
	b.must(b.Zones.ApplyZone())
	b.save("late.glb", post(1))
	b.await("the scene", func() bool { return proceed != nil || b.Path != "" })
	b.expectZones("the zone stays until the user agrees", square)
	if proceed != nil {
		proceed()
	}
	b.expect(filepath.Base(b.Path) == "late.json" && !b.Unsaved(), "and then the scene opens", b.Path)
}

func TestAModelDoesNotStandForAStepThatFails(t *testing.T) {
	b := postBench(t)
	b.edit(bake.Edit{Copy: "lift"}, "rise")
	b.edit(bake.Edit{Reverse: true}, "lift")
	b.Edits.Remove(0)
	b.expectError(b.Settle(), "1 of the 1 steps")

	quit, before := false, b.read(b.Library.Path)
	b.Edits.SaveModel(filepath.Join(b.folder, "out.glb"), func() { quit = true })
	b.settle()
	b.expect(b.Unsaved() && !quit && strings.Contains(b.Notice.Text, "steps that fail"), "the step is unsaved still", b.Notice)
	b.Edits.SaveModel(b.Library.Path, nil)
	b.expectError(b.Settle(), "step that fails")
	b.expect(len(b.Library.Steps) == 1 && bytes.Equal(b.read(b.Library.Path), before), "its own file would drop the step", b.Library.Steps)
}

func TestTheFileThatWouldRepeatItsStepsIsKnown(t *testing.T) {
	b := postBench(t)
	path, recipe := filepath.Join(b.folder, "a.json"), filepath.Join(b.folder, "b.json")
	b.must(b.Save(path))
	b.expect(b.Edits.StepsFile() == "", "a scene with no steps", b.Edits.StepsFile())
	b.edit(bake.Edit{Reverse: true}, "slide")
	b.must(b.Save(path))
	b.expect(b.Edits.StepsFile() == path, "the scene", b.Edits.StepsFile())
	b.must(b.Edits.SaveRecipe(recipe))
	b.expect(b.Edits.StepsFile() == recipe, "the recipe", b.Edits.StepsFile())
	b.open(modelfile.Demo)
	b.expect(b.Edits.StepsFile() == "", "another character", b.Edits.StepsFile())
}

func TestACopyThatCannotBeOpenedDoesNotHideOlderOnes(t *testing.T) {
	b := newBench(t)
	older := b.write("recovery/1.scene.json", `{"version": 2, "files": ["demo"], "offsets": [{"joint": "head", "rotate": [0, 20, 0]}]}`)
	newer := b.write("recovery/2.scene.json", `{"files": ["gone.glb"]}`)
	b.KeepRecovery(filepath.Dir(older))
	b.open(modelfile.Demo)
	b.Recover()
	err := b.Settle()
	b.expectError(err, "gone.glb")
	b.expectError(err, newer)
	b.Recover()
	b.settle()
	b.expect(len(b.Offsets) == 1 && b.Recoverable() == newer, "the older is next, and the newer stays", b.Offsets, b.Recoverable())
}

// The copy is a whole scene, so it follows all that can be undone.
func TestTheCopyFollowsTheSetup(t *testing.T) {
	b := postBench(t)
	b.KeepRecovery(filepath.Join(b.folder, "recovery"))
	b.edit(bake.Edit{Reverse: true}, "slide")
	b.Layers = []scene.Layer{{Clip: "rise", Weight: 0.5}}
	b.settle()
	kept, err := scene.Read(b.recovery.path)
	b.expect(err == nil && len(kept.Layers) == 1, "the layer", kept.Layers, err)
}

// While the question is open, the new files are not yet the scene's.
func TestFilesThatWereAskedAboutKeepTheirLastGoodVersion(t *testing.T) {
	b := postBench(t)
	b.Loader.Watch()
	b.edit(bake.Edit{Reverse: true}, "slide")
	var proceed func()
	b.Confirm = func(then func(), _ bool) { proceed = then }
	clips := post(6)
	clips.Meshes = nil
	character := b.save("other.glb", post(3))
	b.open(character, b.save("far.glb", clips))
	b.await("the question", func() bool { return proceed != nil })
	proceed()
	b.settle()
	b.must(os.WriteFile(character, []byte("half written"), 0o666))
	b.await("the error", func() bool { return b.Notice.Error })
	b.expect(b.Library.Path == character, "the character stays", b.Library.Path)
}
