package asset_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sinew/sinew/asset"
)

func ExampleLoad() {
	model, err := asset.Load("../testdata/saved/trailing-bytes/rig.glb")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(model.Skeleton.Joints), "joints;", model.Clips[0].Name, "lasts", model.Clips[0].Duration, "s")
	// Output: 4 joints; walk lasts 1 s
}

func ExampleOpenFS() {
	file, err := asset.OpenFS(os.DirFS("../testdata/saved"), "missing-texture/rig.gltf")
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range file.Warnings {
		fmt.Println(warning)
	}
	// Output: image 0: cannot read "skin.png": file does not exist; its materials have no texture
}

// A model that a player brings is kept small, and to its own folder.
func ExampleWithLimits() {
	_, err := asset.Load("../testdata/saved/trailing-bytes/rig.glb", asset.Confined(), asset.WithLimits(asset.Limits{Joints: 3}))
	fmt.Println(errors.Is(err, asset.ErrLimit))
	// Output: true
}

func ExampleLoadPoseBytes() {
	model, err := asset.Load("../testdata/saved/trailing-bytes/rig.glb")
	if err != nil {
		log.Fatal(err)
	}
	_, err = asset.LoadPoseBytes([]byte(`{"locals": {"rig:Spin": {"scale": [1, 2, 1]}}}`), model)
	fmt.Println(err)
	// Output: pose: line 1: locals.rig:Spin: no joint is named "rig:Spin"; the nearest: "rig:Spine", "rig:Hips", "Armature"
}

func ExampleFormats() {
	for _, format := range asset.Formats() {
		if format.Writable {
			fmt.Println(format.Name, format.Extensions)
		}
	}
	// Output:
	// GLB [.glb .vrm .vrma]
	// glTF [.gltf]
}

func ExampleFile_SaveWith() {
	file, err := asset.Open("../testdata/saved/trailing-bytes/rig.glb")
	if err != nil {
		log.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	warnings, err := file.SaveWith(filepath.Join(folder, "small.glb"), file.Model, asset.SaveOptions{Compression: asset.MeshoptCompression})
	fmt.Println(warnings, err)
	// Output: [] <nil>
}
