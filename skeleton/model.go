package skeleton

import (
	"fmt"

	"github.com/sinew/sinew/internal/names"
)

// A Model is a skeleton with the meshes that it moves and the clips that move
// it. One with no meshes is a library of clips.
type Model struct {
	Name     string
	Skeleton *Skeleton
	Meshes   []*Mesh
	Clips    []*Clip // Each is on the model's skeleton.
	Levels   []Level // Optional. Its levels of detail, finest first. Only a rig that asks for them uses them.
	Rigging
}

// Clip returns the clip with a name, or with an index written as "#2". A miss
// names the nearest clips, and a name that fits several gives their indices.
func (m *Model) Clip(name string) (*Clip, error) {
	if m == nil {
		return nil, errNilModel
	}
	all := make([]string, len(m.Clips))
	for i, clip := range m.Clips {
		if clip == nil {
			return nil, fmt.Errorf("clip %d is nil", i)
		}
		all[i] = clip.Name
	}
	i, err := names.Find("clip", name, all)
	if err != nil {
		return nil, err
	}
	return m.Clips[i], nil
}
