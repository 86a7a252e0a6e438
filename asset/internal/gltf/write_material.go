package gltf

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"image/png"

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
	if finish := w.details.Finishes[m]; finish != nil {
		w.writeFinish(o, finish)
	}
	if m.Texture != nil && m.Texture.Image != nil {
		if index, err := w.texture(m.Texture); err != nil {
			w.Warnf("the material %q has no texture: %v", m.Name, err)
		} else {
			surface["baseColorTexture"] = object{"index": index}
		}
	}
	return w.materialOf[m]
}

func (w *writer) writeFinish(material object, finish *Finish) {
	surface := child(material, "pbrMetallicRoughness")
	surface["metallicFactor"], surface["roughnessFactor"] = finish.Metallic, finish.Roughness
	emissive := finish.Emissive
	for _, m := range finish.Maps {
		image, done := w.imageOfMap[m.Name]
		if !done {
			var err error
			image, err = w.mapImage(m)
			if err != nil {
				w.Warnf("the texture %.200q is left out: %v", m.Name, err)
			}
			w.imageOfMap[m.Name] = image
		}
		if image >= 0 {
			material[m.Slot] = object{"index": w.addTexture(image, &skeleton.Texture{WrapU: m.WrapU, WrapV: m.WrapV})}
		} else if m.Slot == "emissiveTexture" { // The whole surface would glow.
			emissive = mgl32.Vec3{}
		}
	}
	if emissive != (mgl32.Vec3{}) {
		material["emissiveFactor"] = emissive
	}
}

func (w *writer) mapImage(m Map) (int, error) {
	data, err := m.Data, error(nil)
	if data == nil {
		data, err = w.ReadURI(m.URI)
	}
	p, err := picture.Admit(w.Load, data, err, picture.All)
	if err != nil {
		return -1, err
	}
	if !p.Portable() {
		picture.Decode(p)
	}
	if p.Err != nil {
		return -1, p.Err
	}
	return w.image(p)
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
