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

// finishMaterials comes last, so that maps take only the memory that the rest of the model has left.
func (r *reader) finishMaterials() {
	order := slices.Sorted(maps.Keys(r.materials))
	for _, index := range order {
		r.readMaps(r.materials[index])
	}
	picture.Decode(slices.Collect(maps.Values(r.pictures))...)
	for _, index := range slices.Sorted(maps.Keys(r.pictures)) {
		if err := r.pictures[index].Err; err != nil {
			r.Warnf("image %d: %v; its materials have no texture", index, err)
		}
	}
	for t, p := range r.pictureOf {
		t.Image = p.Image
	}
	r.source.materials = map[int]skeleton.Material{}
	for _, index := range order {
		s := r.materials[index]
		if s.material.Texture != nil && s.material.Texture.Image == nil {
			s.material.Texture = nil
		}
		for _, use := range s.maps {
			if use.to.Texture == nil || use.to.Texture.Image == nil {
				DropMap(s.material, use.to)
			}
		}
		r.source.materials[index] = cloneMaterial(*s.material)
	}
}

// restoreMaterials stands in for finishMaterials where a source is read a second time, so that a writer can tell a change without decoding.
func (r *reader) restoreMaterials() {
	for index, s := range r.materials {
		*s.material = r.source.materials[index]
	}
}

// cloneMaterial copies all but the images.
func cloneMaterial(m skeleton.Material) skeleton.Material {
	for _, t := range []**skeleton.Texture{
		&m.Texture, &m.MetallicRoughnessMap.Texture, &m.NormalMap.Texture, &m.OcclusionMap.Texture, &m.EmissiveMap.Texture, &m.Toon.ShadeMap.Texture,
	} {
		if *t != nil {
			*t = new(**t)
		}
	}
	return m
}
