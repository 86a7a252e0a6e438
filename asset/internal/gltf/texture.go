package gltf

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

const nearestFilter = 9728

var wraps = map[natural]skeleton.Wrap{33071: skeleton.WrapClamp, 33648: skeleton.WrapMirror}

func (r *reader) readTexture(_ int, source *texture) (*skeleton.Texture, error) {
	at := cmp.Or(source.Source, source.Extensions.WebP.Source)
	if !at.set() {
		return nil, errors.New("it has no PNG, JPEG or WebP image")
	}
	p, err := once(r.pictures, r.doc.Images, at, "image", r.readPicture)
	if err != nil {
		return nil, err
	}
	t := &skeleton.Texture{}
	if sampler, err := item(r.doc.Samplers, source.Sampler, "sampler"); err == nil {
		t.WrapU, t.WrapV, t.Nearest = wraps[sampler.WrapS], wraps[sampler.WrapT], sampler.MagFilter == nearestFilter
	}
	r.pictureOf[t] = p
	return t, nil
}

func (r *reader) readPicture(_ int, source *imageEntry) (*picture.Picture, error) {
	if source.BufferView.set() || source.URI == "" {
		data, _, err := r.view(source.BufferView)
		return picture.Admit(r.Load, data, err, picture.Web)
	}
	data, err := r.ReadURI(source.URI)
	return picture.Admit(r.Load, data, err, picture.Web)
}

// decodePictures gives each texture its image, and takes from the materials those that have none.
func (r *reader) decodePictures() {
	picture.Decode(slices.Collect(maps.Values(r.pictures))...)
	for _, index := range slices.Sorted(maps.Keys(r.pictures)) {
		if err := r.pictures[index].Err; err != nil {
			r.Warnf("image %d: %v; its materials have no texture", index, err)
		}
	}
	for t, p := range r.pictureOf {
		t.Image = p.Image
	}
	for _, s := range r.materials {
		if s.material.Texture != nil && s.material.Texture.Image == nil {
			s.material.Texture = nil
		}
	}
}

// keepTextures notes the materials' textures in the source, so that a writer can tell a change without decoding them again.
func (r *reader) keepTextures() {
	r.source.textures = map[int]skeleton.Texture{}
	for index, s := range r.materials {
		if s.material.Texture != nil {
			r.source.textures[index] = *s.material.Texture
		}
	}
}

// restoreTextures stands in for decodePictures, where a source is read a second time.
func (r *reader) restoreTextures() {
	for index, s := range r.materials {
		s.material.Texture = nil
		if kept, ok := r.source.textures[index]; ok {
			s.material.Texture = &kept
		}
	}
}
