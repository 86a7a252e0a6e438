package gltf

import (
	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// Details are what a file of another format holds beyond its model, for the writer to pass on. The zero value has none.
type Details struct {
	Pictures map[*skeleton.Texture]*picture.Picture // The files that textures were decoded from.
	Warnings []string                               // Those that matter only in writing: mostly, what cannot be passed on.
}
