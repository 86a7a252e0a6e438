package session

import (
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/corpus"
)

// limb returns an FBX whose texture is paint.png, and not inside it.
func (b *bench) limb() string {
	data, err := os.ReadFile(filepath.Join(corpus.Testdata(b.t), "limb.fbx"))
	b.must(err)
	return regexp.MustCompile(`(?s)Content:.*?}`).ReplaceAllString(string(data), "}")
}

func TestAnFBXReloadsWithItsTexture(t *testing.T) {
	b := newBench(t)
	b.open(b.write("hero.fbx", b.limb()), b.write("kick.fbx", b.limb()))
	b.expect(slices.Equal(b.Library.ClipNames, []string{"hero", "kick"}), "takes are named after their files", b.Library.ClipNames)
	b.Loader.Watch()

	const oneRedPixel = "\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x01\x00\x18\x00\x00\x00\xff" // A TGA.
	texture := b.write("textures/paint.png", oneRedPixel)
	b.await("the texture", func() bool { return b.Library.Model.Meshes[0].Primitives[0].Material.Texture != nil })
	b.write("kick.fbx", strings.Replace(b.limb(), "mixamo.com", "high kick", 1))
	b.await("the take", func() bool { return b.Library.Clip("high kick") >= 0 })

	b.expectError(b.Export.ExportScreenshot(texture, image.Pt(8, 8)), "is a buffer or a texture of the input")
	b.Export.ExportRest(texture)
	b.expectError(b.Settle(), "is a buffer or a texture of the input")
	b.expectError(b.Save(b.Files[1]), "is an input")
}

func TestReloadingOutlivesItsFolder(t *testing.T) {
	b := newBench(t)
	b.open(b.save("out/post.glb", post(1)))
	b.Loader.Watch()
	b.Timeline.Seek(0.5)
	b.must(os.Rename(filepath.Join(b.folder, "out"), filepath.Join(b.folder, "old")))
	b.await("the error", func() bool { return b.Notice.Error })
	b.expectError(b.Settle(), "post.glb")
	b.save("out/post.glb", post(4))
	b.await("the reload", func() bool { return !b.Notice.Error })
	b.expectTop("the new keys", mgl32.Vec3{2, 3, 0})
}

func TestABadGraphStartsOnceItIsMended(t *testing.T) {
	b := postBench(t)
	b.Loader.Watch()
	b.Open([]string{b.write("post.json", `{"layers": [{"states": [{"name": "up", "clip": "rose"}]}]}`)}, false, nil)
	b.expectError(b.Settle(), "rose")
	b.write("post.json", `{"layers": [{"states": [{"name": "up", "clip": "rise"}]}]}`)
	b.await("the graph", b.Animator.Running)
}

func TestASinglePoseIsNotWhatPlaysFirst(t *testing.T) {
	b, model := newBench(t), post(1)
	pose := model.Clips[0]
	pose.Duration, pose.Events, pose.Tracks = 0, nil, pose.Tracks[:1]
	pose.Tracks[0].Times, pose.Tracks[0].Values = []float32{0}, pose.Tracks[0].Values[:3]
	b.open(b.save("posed.glb", model))
	b.expect(b.Clip == "rise", "the clip", b.Clip)
}

func TestASceneWarnsOfWhatTheModelLacks(t *testing.T) {
	b := newBench(t)
	b.open(b.write("a.scene.json", `{"files": ["demo"], "clip": "wlak", "hidden": ["hat"], "layers": [{"clip": "wave", "weight": 1, "mask": "spin"}]}`))
	want := []string{`a.scene.json: no clip is named "wlak"; the nearest: "walk"`, `no joint is named "spin"`, `no mesh is named "hat"`}
	b.expect(slices.EqualFunc(b.Library.Warnings, want, strings.Contains), "the warnings", b.Library.Warnings)
	b.expect(strings.Contains(b.Notice.Text, "wlak") && !b.Notice.Error, "the notice", b.Notice)
}

// Some exporters remove a file long before they write it again.
func TestAClipThatComesBackPlaysAgain(t *testing.T) {
	b, clips := newBench(t), post(6)
	clips.Meshes, clips.Clips = nil, clips.Clips[:1]
	source := b.save("exports/far.glb", clips)
	b.open(b.save("post.glb", post(2)), filepath.Dir(source))
	b.Loader.Watch()
	b.Timeline.Play("far")
	b.must(os.Remove(source))
	b.await("the clip's going", func() bool { return b.Library.Clip("far") < 0 })
	b.expect(b.Clip == "slide", "the first stands in", b.Clip)
	b.save("exports/far.glb", clips)
	b.await("its return", func() bool { return b.Library.Clip("far") >= 0 })
	b.expect(b.Clip == "far", "the clip", b.Clip)
}
