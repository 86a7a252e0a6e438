package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A disk is a folder, and a watcher that looks only when it is told to.
type disk struct {
	*testing.T
	*Watcher
	root string
}

func newDisk(t *testing.T) *disk { return &disk{t, newWatcher(), t.TempDir()} }

func (d *disk) path(name string) string { return filepath.Join(d.root, name) }

func (d *disk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *disk) write(name, text string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o700))
	d.must(os.WriteFile(d.path(name), []byte(text), 0o600))
}

func (d *disk) link(name, target string) {
	_ = os.Remove(d.path(name))
	if err := os.Symlink(target, d.path(name)); err != nil {
		d.Skip("no links can be made here:", err)
	}
}

// follow follows some files, and the models in some folders.
func (d *disk) follow(read time.Time, names ...string) {
	var paths []string
	for _, name := range names {
		paths = append(paths, d.path(name))
	}
	d.Follow(paths, func(file string) bool {
		return slices.ContainsFunc(paths, func(path string) bool {
			return strings.EqualFold(path, file) || path == filepath.Dir(file) && filepath.Ext(file) == ".glb"
		})
	}, read)
}

func (d *disk) expect(what string, names ...string) {
	d.Helper()
	var want []string
	for _, name := range names {
		want = append(want, d.path(name))
	}
	if got := slices.Concat(d.poll(), d.poll(), d.poll()); !slices.Equal(got, want) {
		d.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestAnAcceptedChangeIsNotReported(t *testing.T) {
	d := newDisk(t)
	d.write("hero.glb", "1")
	d.follow(time.Now(), "hero.glb")
	d.write("hero.glb", "22")
	d.poll()
	d.Accept(d.path("hero.glb"))
	d.expect("once accepted")
	d.write("hero.glb", "333")
	d.expect("a later change", "hero.glb")
}

func TestAFolderThatIsMadeAgain(t *testing.T) {
	d := newDisk(t)
	d.write("art/out/hero.glb", "1")
	d.follow(time.Now(), "art/out/hero.glb")
	d.write("art/out/other.glb", "1")
	d.expect("another file")
	d.must(os.RemoveAll(d.path("art")))
	d.expect("deleting", "art/out/hero.glb")
	d.write("art/out/hero.glb", "1")
	d.expect("making it again", "art/out/hero.glb")
	d.must(os.Rename(d.path("art"), d.path("old")))
	d.write("art/out/hero.glb", "2")
	d.expect("renaming its parent, and making it again", "art/out/hero.glb")
	d.write("old/out/hero.glb", "33")
	d.expect("the one that was renamed")
	d.write("art/out/hero.glb", "44")
	d.expect("the new one", "art/out/hero.glb")
}

func TestLinks(t *testing.T) {
	d := newDisk(t)
	then := time.Now().Add(-time.Hour)
	for _, name := range []string{"v1/hero.glb", "v2/hero.glb"} {
		d.write(name, "1")
		d.must(os.Chtimes(d.path(name), then, then))
	}
	d.link("latest", "v1")
	d.link("hero.glb", "latest/hero.glb")
	d.follow(time.Now(), "hero.glb")
	d.link("latest", "v2")
	d.expect("a link on the way, to a file of the same size and time", "hero.glb")
	d.write("v2/hero.glb", "22")
	d.expect("the file behind the links", "hero.glb")
}

func TestFoldersOfClipsAndTextures(t *testing.T) {
	d := newDisk(t)
	d.write("clips/walk.glb", "1")
	d.follow(time.Now(), "clips", "textures/skin/face.png")
	d.write("clips/run.glb", "1")
	d.write("clips/notes.txt", "1")
	d.expect("a new clip", "clips/run.glb")
	d.write("Textures/Skin/Face.PNG", "1")
	d.expect("a texture in new folders, in another case", "Textures/Skin/Face.PNG")
}

func TestAFileIsReportedOnceItIsLeftAlone(t *testing.T) {
	d := newDisk(t)
	d.follow(time.Now(), "hero.glb")
	for size := range 3 {
		d.write("hero.glb", strings.Repeat("x", size))
		if changed := d.poll(); changed != nil {
			t.Errorf("%q was reported while it grew", changed)
		}
	}
	d.expect("when it is whole", "hero.glb")
	d.Repeat([]string{d.path("hero.glb")})
	d.expect("when asked again", "hero.glb")
}

func TestFollowingLosesNoChange(t *testing.T) {
	d := newDisk(t)
	d.write("a.glb", "1")
	d.write("b.glb", "1")
	d.write("c.glb", "1")
	d.follow(time.Now(), "a.glb", "b.glb")
	d.write("a.glb", "22")
	d.write("b.glb", "22")
	d.must(os.Chtimes(d.path("c.glb"), time.Time{}, time.Now().Add(-time.Second)))
	d.follow(time.Now().Add(-time.Minute), "a.glb", "c.glb")
	d.expect("one that changed between looks, and one while it was read", "a.glb", "c.glb")
}
