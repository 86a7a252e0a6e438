package asset_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/corpus"
)

func write(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSavedFormsLoadFromAFileSystem(t *testing.T) {
	root := corpus.Testdata(t)
	for _, c := range corpus.Cases(t) {
		if name, ok := strings.CutPrefix(c.Path, root+string(filepath.Separator)); ok && strings.HasPrefix(c.Name, "saved/") {
			model, err := asset.LoadFS(os.DirFS(root), filepath.ToSlash(name))
			if err != nil {
				t.Fatal(err)
			}
			equal(t, model, c.Load(t))
		}
	}
}

func TestURLsAndAbsolutePathsAreNotFollowed(t *testing.T) {
	folder, d := t.TempDir(), arm()
	buffer := filepath.ToSlash(write(t, filepath.Join(folder, "arm.bin"), d.buffer))
	for _, uri := range []string{buffer, strings.ReplaceAll(buffer, "/", "%2F"), strings.ReplaceAll(buffer, "/", `\`), "file://" + buffer, "made-up://arm.bin"} {
		_, err := asset.Load(write(t, filepath.Join(folder, "arm.gltf"), d.withURI(uri)))
		fails(t, err, "never followed")
	}
	_, err := asset.LoadBytes(d.withURI("arm.bin"))
	fails(t, err, "has no files beside it")
}

func TestNeighbouringFolders(t *testing.T) {
	folder, d := t.TempDir(), arm()
	write(t, filepath.Join(folder, "data", "arm.bin"), d.buffer)
	path := write(t, filepath.Join(folder, "models", "arm.gltf"), d.withURI(`..\Data\ARM.bin`))
	if model, err := asset.Load(path); err != nil || model.Name != "arm" {
		t.Errorf("got %v and %v, want the model arm", model, err)
	}
	_, err := asset.Load(path, asset.Confined())
	fails(t, err, "outside the folder")
	_, err = asset.LoadFS(os.DirFS(folder), "models/arm.gltf", asset.Confined())
	fails(t, err, "outside the folder")
	_, err = asset.LoadFS(os.DirFS(filepath.Dir(path)), "arm.gltf")
	fails(t, err, "outside the folder")

	if _, err := asset.Load(write(t, filepath.Join(folder, "arm.gltf"), d.withURI("data/arm.bin")), asset.Confined()); err != nil {
		t.Errorf("a folder below: %v", err)
	}
	if err := os.Symlink(filepath.Join("..", "data"), filepath.Join(folder, "models", "link")); err != nil {
		t.Skip(err)
	} else if _, err := os.Lstat(filepath.Join(folder, "models", "link")); err != nil {
		t.Skip(err) // Wine makes no link, and reports no error.
	}
	_, err = asset.Load(write(t, path, d.withURI("link/arm.bin")), asset.Confined())
	fails(t, err, "escapes")
}

func TestOnlyOrdinaryFilesAreRead(t *testing.T) {
	d := arm()
	for _, mode := range []fs.FileMode{fs.ModeNamedPipe, fs.ModeDevice, fs.ModeSocket, fs.ModeDir} {
		_, err := asset.LoadFS(fstest.MapFS{"arm.gltf": {Data: d.withURI("arm.bin")}, "arm.bin": {Data: d.buffer, Mode: mode}}, "arm.gltf")
		fails(t, err, `arm.gltf: buffer 0: cannot read "arm.bin": it is a`)
	}
	if _, err := asset.Load(filepath.Join(t.TempDir(), "gone.glb")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
}

func TestPlaceholdersForABufferAreNamed(t *testing.T) {
	for start, want := range map[string]string{"version https://git-lfs.github.com/spec/v1": "Git LFS", "<!DOCTYPE html>": "web page"} {
		padded := []byte(start + strings.Repeat(" ", 1000))
		_, err := asset.LoadFS(fstest.MapFS{"arm.gltf": {Data: arm().withURI("arm.bin")}, "arm.bin": {Data: padded}}, "arm.gltf")
		fails(t, err, want)
	}
}

func TestEachLimitHoldsExactly(t *testing.T) {
	model, capture := textured(pngImage(4)).set("nodes.3.mesh", 0).set("nodes.4", `{}`).set("scenes.0.nodes.2", 3).glb(), []byte(walk)
	for _, c := range []struct {
		name     string
		data     []byte
		at, past asset.Limits
	}{
		{"Bytes", model, asset.Limits{Bytes: int64(len(model))}, asset.Limits{Bytes: int64(len(model)) - 1}},
		{"DecodedBytes", model, asset.Limits{DecodedBytes: 1 << 16}, asset.Limits{DecodedBytes: 1000}},
		{"Nodes", model, asset.Limits{Nodes: 5}, asset.Limits{Nodes: 4}},
		{"Joints", model, asset.Limits{Joints: 4}, asset.Limits{Joints: 3}},
		{"Keys", model, asset.Limits{Keys: 2}, asset.Limits{Keys: 1}},
		{"Vertices", model, asset.Limits{Vertices: 6}, asset.Limits{Vertices: 5}},
		{"ImageSize", model, asset.Limits{ImageSize: 4}, asset.Limits{ImageSize: 3}},
		{"NestingDepth", model, asset.Limits{NestingDepth: 6}, asset.Limits{NestingDepth: 5}},
		{"Joints", capture, asset.Limits{Joints: 3}, asset.Limits{Joints: 2}},
		{"Keys", capture, asset.Limits{Keys: 6}, asset.Limits{Keys: 5}},
	} {
		files := fstest.MapFS{"model": {Data: c.data}}
		if _, err := asset.LoadFS(files, "model", asset.WithLimits(c.at)); err != nil {
			t.Errorf("at the limit on %s: %v", c.name, err)
		}
		_, err := asset.LoadFS(files, "model", asset.WithLimits(c.past))
		if fails(t, err, "(Limits."+c.name+")"); !errors.Is(err, asset.ErrLimit) {
			t.Errorf("%v is not ErrLimit", err)
		}
	}
}

func TestRefusalComesBeforeTheMemory(t *testing.T) {
	for name, data := range map[string][]byte{
		"zeros":    arm().set("accessors.3", `{"componentType": 5126, "type": "SCALAR", "count": 1e9}`).text(),
		"meshopt":  arm().set("bufferViews.0.extensions.EXT_meshopt_compression", `{"buffer": 0, "count": 2e9, "byteStride": 256}`).text(),
		"nodes":    []byte(`{"nodes": [0` + strings.Repeat(",0", 1<<19) + `]}`),
		"brackets": []byte(`{"extras": ` + strings.Repeat("[", 1<<20)),
		"pixels":   textured(pngImage(1500)).text(),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := asset.LoadBytes(data, asset.WithLimits(asset.Limits{DecodedBytes: 8 << 20}))
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, asset.ErrLimit) || taken > 1<<20 {
			t.Errorf("%s: took %d bytes, and gave %v", name, taken, err)
		}
	}
}
