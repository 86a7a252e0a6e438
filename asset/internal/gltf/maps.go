package gltf

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// MapTransform returns the Transform of a map that has one texture transform, for UVs to which another has been applied.
func MapTransform(applied, own mgl32.Mat3) (transform mgl32.Mat3, err error) {
	if applied == own {
		return mgl32.Mat3{}, nil
	}
	transform = own.Mul3(applied.Inv())
	if transform == (mgl32.Mat3{}) || firstNonFinite(transform[:]) >= 0 {
		return mgl32.Mat3{}, errors.New("the base colour's texture transform cannot be undone")
	}
	return transform, nil
}

// DropMap takes away one of a material's maps, which the file names and which cannot be had.
// A factor that was meant for that map would make the whole surface metal or glow, so it goes too.
func DropMap(m *skeleton.Material, which *skeleton.TextureMap) {
	*which = skeleton.TextureMap{}
	switch which {
	case &m.MetallicRoughnessMap:
		m.Metallic = 0
	case &m.EmissiveMap:
		m.Emissive = mgl32.Vec3{}
	case &m.Toon.ShadeMap:
		which.Texture = m.Texture
	}
}
