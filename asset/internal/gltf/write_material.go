package gltf

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"image/png"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// imageTypes are all that is embedded, so that a model cannot have some other file of the user's copied into it.
var imageTypes = []struct {
	mime, magic string
	offset      int
}{
	{"image/png", "\x89PNG", 0}, {"image/jpeg", "\xff\xd8\xff", 0}, {"image/webp", "WEBP", 8},
	{"image/ktx2", "\xabKTX 20", 0}, {"image/avif", "ftypavi", 4}, {"image/vnd-ms.dds", "DDS |", 0},
}

func imageType(data []byte) (string, error) {
	for _, t := range imageTypes {
		if bytes.HasPrefix(data[min(t.offset, len(data)):], []byte(t.magic)) {
			return t.mime, nil
		}
	}
	return "", errors.New("it is not PNG, JPEG, WebP, KTX2, AVIF or DDS")
}

func (w *writer) embedImages() error {
	for i, source := range w.old.doc.Images {
		if source.URI == "" || source.BufferView.set() {
			continue
		}
		var mime string
		outside := len(w.Outside)
		data, err := w.ReadURI(source.URI)
		if err == nil {
			mime, err = imageType(data)
		}
		if errors.Is(err, intake.ErrLimit) {
			return err
		} else if err != nil {
			w.Warnf("image %d is not embedded, and keeps its URI %.100q: %v", i, source.URI, err)
			w.Outside = w.Outside[:outside]
			continue
		}
		image := entry(w.root, "images", i)
		image["mimeType"], image["bufferView"] = mime, w.addView(data, noTarget, 0)
		delete(image, "uri")
	}
	return nil
}

// material returns a new material's index. Even plain white needs one, since glTF's default is metal.
func (w *writer) material(m *skeleton.Material) int {
	if index, ok := w.materialOf[m]; ok {
		return index
	}
	surface := object{"metallicFactor": 0}
	o := object{"pbrMetallicRoughness": surface}
	w.materialOf[m] = push(w.root, "materials", o)
	if m == nil {
		return w.materialOf[m]
	}
	setName(o, m.Name)
	color := m.Color
	for c, level := range color {
		color[c] = mgl32.Clamp(level, 0, 1)
	}
	surface["baseColorFactor"], o["doubleSided"] = color, m.DoubleSided
	switch m.Alpha {
	case skeleton.AlphaMask:
		o["alphaMode"], o["alphaCutoff"] = "MASK", m.AlphaCutoff
	case skeleton.AlphaBlend:
		o["alphaMode"] = "BLEND"
	}
	w.writeMap(m, surface, "baseColorTexture", skeleton.TextureMap{Texture: m.Texture})
	w.writeFinish(o, m)
	return w.materialOf[m]
}

func (w *writer) writeFinish(o object, m *skeleton.Material) {
	surface := child(o, "pbrMetallicRoughness")
	surface["metallicFactor"], surface["roughnessFactor"] = fraction(m.Metallic), 1-fraction(m.Smoothness)
	w.writeMap(m, surface, "metallicRoughnessTexture", m.MetallicRoughnessMap)
	w.writeMap(m, o, "emissiveTexture", m.EmissiveMap)
	if info := w.writeMap(m, o, "normalTexture", m.NormalMap); info != nil && m.NormalMap.Strength != 0 {
		info["scale"] = m.NormalMap.Strength
	}
	if info := w.writeMap(m, o, "occlusionTexture", m.OcclusionMap); info != nil && m.OcclusionMap.Strength != 0 {
		info["strength"] = fraction(m.OcclusionMap.Strength)
	}
	if brightest := slices.Max(m.Emissive[:]); brightest > 0 {
		strength := max(brightest, 1)
		o["emissiveFactor"] = fractions(m.Emissive.Mul(1 / strength))
		if strength > 1 {
			w.setExtension(o, emissiveExtension, object{"emissiveStrength": strength})
		}
	}
	if m.Shading != skeleton.ShadingLit { // It is also what a toon material falls back on.
		w.setExtension(o, unlitExtension, object{})
	}
	if m.Shading == skeleton.ShadingToon {
		toon := object{"shadeColorFactor": fractions(m.Toon.Shade), "shadingShiftFactor": m.Toon.Shift, "shadingToonyFactor": fraction(m.Toon.Sharpness)}
		w.writeMap(m, toon, "shadeMultiplyTexture", m.Toon.ShadeMap)
		w.extend(o, toonExtension, toon)
	}
}

func fractions(c mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{fraction(c[0]), fraction(c[1]), fraction(c[2])}
}

// writeMap puts one of a material's textures under a key, and returns that entry. It returns nil if there is none.
func (w *writer) writeMap(m *skeleton.Material, parent object, key string, source skeleton.TextureMap) object {
	if source.Texture == nil || source.Texture.Image == nil {
		return nil
	}
	index, err := w.texture(source.Texture)
	if err != nil {
		w.Warnf("the material %q has no %s: %v", m.Name, key, err)
		return nil
	}
	info := object{"index": index}
	parent[key] = info
	if t := source.Transform; t != (mgl32.Mat3{}) && t != mgl32.Ident3() {
		offset, angle, scale := splitTransform(t)
		w.setExtension(info, transformExtension, object{"offset": offset, "rotation": angle, "scale": scale})
		if v := t.Col(1).Vec2(); uvTransform(offset, angle, scale).Col(1).Vec2().Sub(v).Len() > 1e-4*v.Len() {
			w.Warnf("the material %q: glTF cannot shear a texture, so its %s is read in other places", m.Name, key)
		}
	}
	return info
}

// splitTransform undoes uvTransform, and drops any shear.
func splitTransform(t mgl32.Mat3) (offset mgl32.Vec2, angle float32, scale mgl32.Vec2) {
	angle = float32(math.Atan2(float64(-t[1]), float64(t[0])))
	unturned := mgl32.HomogRotate2D(angle).Mul3(t)
	return t.Col(2).Vec2(), angle, unturned.Diag().Vec2()
}

// image embeds a picture's own file if glTF allows that, and else a PNG of it. Like ones are stored once.
func (w *writer) image(p *picture.Picture) (int, error) {
	data := p.Data
	if !p.Portable() {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, p.Image); err != nil {
			return -1, err
		}
		data = encoded.Bytes()
	}
	mime, err := imageType(data)
	if err != nil {
		return -1, err
	}
	key := sha256.Sum256(data)
	if _, stored := w.imageOf[key]; !stored {
		w.imageOf[key] = push(w.root, "images", object{"mimeType": mime, "bufferView": w.addView(data, noTarget, 0)})
	}
	return w.imageOf[key], nil
}

func (w *writer) texture(t *skeleton.Texture) (int, error) {
	if index, ok := w.textureOf[t]; ok {
		return index, nil
	}
	p := w.details.Pictures[t]
	if p == nil || p.Image != t.Image {
		p = &picture.Picture{Image: t.Image}
	}
	image, err := w.image(p)
	if err != nil {
		return 0, err
	}
	w.textureOf[t] = w.addTexture(image, t)
	return w.textureOf[t], nil
}

// addTexture returns a new texture that reads an image in the way that t does.
func (w *writer) addTexture(image int, t *skeleton.Texture) int {
	sampler := object{}
	for code, wrap := range wraps {
		if wrap == t.WrapU {
			sampler["wrapS"] = int(code)
		}
		if wrap == t.WrapV {
			sampler["wrapT"] = int(code)
		}
	}
	if t.Nearest {
		sampler["magFilter"] = nearestFilter
	}
	return push(w.root, "textures", object{"source": image, "sampler": push(w.root, "samplers", sampler)})
}
