package fbx

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/fbx/record"
	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// A texture is an image file, and the way that a material reads it.
type texture struct {
	name         string        // Its path as the file gives it, with forward slashes.
	content      record.Record // If it is embedded.
	uri          string        // Otherwise, where it was found, or else its base name.
	mapping      uvMapping
	wrapU, wrapV skeleton.Wrap

	picture *picture.Picture // Of a map, once it has been admitted.
}

// texturesOf returns a material's textures that name a file, by property. Of a stack of layers, it takes the bottom one.
func (r *reader) texturesOf(material *object) (map[string]*texture, error) {
	textures := map[string]*texture{}
	for _, input := range material.inputs {
		source := input.object
		if source.Is("LayeredTexture") && len(source.inputs) > 0 {
			if len(source.inputs) > 1 {
				r.Warnf("%s: only the first layer of its %.40s texture is used", r.describe(material), input.property)
			}
			source = source.inputs[0].object
		}
		if !source.Is("Texture") || len(input.property) == 0 || textures[string(input.property)] != nil {
			continue
		}
		if err := r.visit(append(source.sourcesOf("Video", "Clip"), source)...); err != nil {
			return nil, err
		}
		if t := r.readTexture(source); t != nil {
			textures[string(input.property)] = t
		}
	}
	return textures, nil
}

func (r *reader) readTexture(source *object) *texture {
	t := &texture{}
	relative, whole := r.pathsOf(source)
	for _, video := range source.sourcesOf("Video", "Clip") {
		videoRelative, videoWhole := r.pathsOf(video)
		relative, whole = cmp.Or(relative, videoRelative), cmp.Or(whole, videoWhole)
		t.content = contentOf(video)
	}
	t.name = cmp.Or(whole, relative)
	if t.name == "" && t.content.Exists() {
		t.name = r.describe(source)
	}
	if t.name == "" {
		return nil
	}
	if !t.content.Exists() {
		t.content = r.embeddedUnder(whole, relative)
	}
	if !t.content.Exists() {
		t.uri = r.findTexture(relative, whole)
	}
	p := r.properties(source)
	wraps := map[bool]skeleton.Wrap{true: skeleton.WrapClamp, false: skeleton.WrapRepeat}
	t.wrapU, t.wrapV = wraps[p.integer("WrapModeU", 0) == 1], wraps[p.integer("WrapModeV", 0) == 1]
	t.mapping.set = string(p.text("UVSet"))
	shift, turn, scale := p.vector("Translation", zeros), p.vector("Rotation", zeros)[2], p.vector("Scaling", ones)
	transform := mgl64.Translate2D(shift[0], shift[1]).Mul3(mgl64.HomogRotate2D(mgl64.DegToRad(turn))).Mul3(mgl64.Scale2D(scale[0], scale[1]))
	if transform != mgl64.Ident3() && finite(transform.Det()+shift[0]+shift[1]) && transform.Det() != 0 {
		t.mapping.transform = transform
	}
	return t
}

// pathsOf returns the two paths of a texture or a video. The whole one is on the artist's disk.
func (r *reader) pathsOf(o *object) (relative, whole string) {
	read := func(names ...string) string {
		for _, name := range names {
			if text := o.Child(name).Bytes(); len(text) > 0 {
				return strings.ReplaceAll(string(r.Text(text)), `\`, "/")
			}
		}
		return ""
	}
	return read("RelativeFilename", "RelativeFileName"), read("FileName", "Filename")
}

func contentOf(video *object) record.Record {
	if content := video.Child("Content"); len(content.Bytes()) > 0 {
		return content
	}
	return record.Record{}
}

// embeddedUnder finds the content of a file that several videos name, since only one of them holds it.
func (r *reader) embeddedUnder(whole, relative string) record.Record {
	if r.embedded == nil {
		r.embedded = map[string]record.Record{}
		for i := range r.objects {
			if video := &r.objects[i]; video.Is("Video") && contentOf(video).Exists() {
				relative, whole := r.pathsOf(video)
				r.embedded[relative], r.embedded[whole] = contentOf(video), contentOf(video)
			}
		}
		delete(r.embedded, "")
	}
	if content := r.embedded[whole]; content.Exists() {
		return content
	}
	return r.embedded[relative]
}

// findTexture tries the relative path, and then the places that a texture is put in when it leaves the artist's disk.
func (r *reader) findTexture(relative, whole string) string {
	base := path.Base(cmp.Or(relative, whole))
	for _, name := range []string{relative, base, r.name + ".fbm/" + base, "textures/" + base, "../textures/" + base} {
		if name == "" {
			continue
		}
		if _, err := r.Locate(name); err == nil {
			return name
		}
	}
	return base
}

// content returns an embedded file, which may be in pieces. Text has it as base64, and damage there leaves what no decoder takes.
func (r *reader) content(source record.Record) ([]byte, error) {
	if err := r.Reserve(len(source.Stored()), 2); err != nil {
		return nil, err
	}
	data, pending := []byte{}, []byte{}
	for pieces := source.Values(); pieces.More(); {
		if !r.file.IsText {
			data = append(data, pieces.Bytes()...)
			continue
		}
		pending = append(pending, pieces.Bytes()...)
		if bytes.HasSuffix(pending, []byte("=")) || !pieces.More() { // Some exporters pad each piece.
			data, _ = base64.RawStdEncoding.AppendDecode(data, bytes.TrimRight(pending, "="))
			pending = pending[:0]
		}
	}
	return data, nil
}

// picture reads a texture's file, once for all that name it. It returns nil for a nil texture.
func (r *reader) picture(t *texture) (p *picture.Picture, err error) {
	if t == nil {
		return nil, nil
	}
	key := cmp.Or(t.uri, "\x00"+t.name)
	if r.pictures[key] != nil {
		return r.pictures[key], nil
	}
	var data []byte
	if t.content.Exists() {
		data, err = r.content(t.content)
	} else {
		data, err = r.ReadURI(t.uri)
	}
	r.pictures[key], err = picture.Admit(r.Load, data, err, picture.All)
	return r.pictures[key], err
}
