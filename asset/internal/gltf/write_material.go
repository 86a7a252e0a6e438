package gltf

import (
	"bytes"
	"errors"
	"image/png"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/intake"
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
	if m.Texture != nil && m.Texture.Image != nil {
		if index, err := w.texture(m.Texture); err != nil {
			w.Warnf("the material %q has no texture: %v", m.Name, err)
		} else {
			surface["baseColorTexture"] = object{"index": index}
		}
	}
	return w.materialOf[m]
}

func (w *writer) texture(t *skeleton.Texture) (int, error) {
	if index, ok := w.textureOf[t]; ok {
		return index, nil
	}
	var data bytes.Buffer
	if err := png.Encode(&data, t.Image); err != nil {
		return 0, err
	}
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
	image := push(w.root, "images", object{"mimeType": "image/png", "bufferView": w.addView(data.Bytes(), noTarget, 0)})
	w.textureOf[t] = push(w.root, "textures", object{"source": image, "sampler": push(w.root, "samplers", sampler)})
	return w.textureOf[t], nil
}
