package gltf

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// Details are what a file of another format holds beyond its model, for the writer to pass on. The zero value has none.
type Details struct {
	Finishes map[*skeleton.Material]*Finish
	Pictures map[*skeleton.Texture]*picture.Picture // The files that textures were decoded from.
	Warnings []string                               // Those that matter only in writing: mostly, what cannot be passed on.
}

// A Finish is the part of a material that a preview does without.
type Finish struct {
	Metallic, Roughness float32
	Emissive            mgl32.Vec3
	Maps                []Map
}

// A Map is a texture other than the base colour's, with the same UVs. It is read only if it is written.
type Map struct {
	Slot         string // The material's key in glTF, such as "normalTexture".
	Name         string // Of its file. Maps with one name have one image.
	Data         []byte // Nil unless it is embedded.
	URI          string // Where it is otherwise.
	WrapU, WrapV skeleton.Wrap
}
