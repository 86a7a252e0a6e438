package bake

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/skeleton"
)

// rootName is the name of a root joint that is added, with a number if it is taken.
const rootName = "root"

func isRootName(name string) bool {
	return strings.EqualFold(strings.TrimRight(name, "0123456789"), rootName)
}

// AddRoot returns a model that has a root joint: one on the ground, above the hips, to carry root motion. That is the model
// itself if it has one. Otherwise nothing moves, the joints from the new one on get the next index, and the clips keep their order.
func AddRoot(model *skeleton.Model) (*skeleton.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, err
	}
	return checkedModel(newEditor(model).rooted())
}

// checkedModel catches a limit that an edit has passed, and numbers that overflow.
func checkedModel(model *skeleton.Model) (*skeleton.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, err
	}
	return model, nil
}

func (e *editor) rooted() *skeleton.Model {
	if e.body().root >= 0 {
		return e.model
	}
	old := e.model.Skeleton
	root := skeleton.Joint{Name: rootName, Parent: old.Joints[e.body().top].Parent, Rest: skeleton.Identity(), Node: -1}
	for n := 2; slices.ContainsFunc(old.Joints, func(joint skeleton.Joint) bool { return joint.Name == root.Name }); n++ {
		root.Name = rootName + strconv.Itoa(n)
	}
	// It takes a run of its siblings, so that a file's joints stay in their order.
	body := slices.DeleteFunc(e.children(root.Parent), func(j int) bool { return !e.isOfBody(j) })
	at, last := body[0], body[len(body)-1]
	takes := func(j int) bool { return j >= at && j <= last && old.Joints[j].Parent == root.Parent }
	index := make([]int, len(old.Joints))
	s := &skeleton.Skeleton{Joints: slices.Clone(old.Joints), Morphs: slices.Clone(old.Morphs)}
	for j, joint := range s.Joints {
		if index[j] = j; j >= at {
			index[j]++
		}
		if takes(j) {
			s.Joints[j].Parent = at
		} else if joint.Parent >= 0 {
			s.Joints[j].Parent = index[joint.Parent]
		}
	}
	s.Joints = slices.Insert(s.Joints, at, root)
	for m, morph := range s.Morphs {
		s.Morphs[m].Joint = index[morph.Joint]
	}

	model := *e.model
	model.Skeleton, model.Meshes, model.Clips, model.Rigging = s, nil, nil, e.model.RenumberedRigging(skeleton.Match{Joints: index})
	skins, bind := map[*skeleton.Skin]*skeleton.Skin{}, anatomy.BindPose(e.model)
	for _, mesh := range e.model.Meshes {
		if mesh.Skin != nil && skins[mesh.Skin] == nil {
			skin := &skeleton.Skin{InverseBinds: slices.Clone(mesh.Skin.InverseBinds)}
			for _, j := range mesh.Skin.Joints {
				skin.Joints = append(skin.Joints, index[j])
			}
			// Importers make bones only of a skin's joints.
			if i := slices.IndexFunc(mesh.Skin.Joints, takes); i >= 0 {
				skin.Joints = append(skin.Joints, at)
				skin.InverseBinds = append(skin.InverseBinds, bind.Locals[mesh.Skin.Joints[i]].Matrix().Mul4(skin.InverseBinds[i]))
			}
			skins[mesh.Skin] = skin
		}
		moved := *mesh
		moved.Joint, moved.Skin = index[mesh.Joint], skins[mesh.Skin]
		model.Meshes = append(model.Meshes, &moved)
	}
	for _, clip := range e.model.Clips {
		moved := mapKeys(clip, func(track skeleton.Track) skeleton.Track {
			if movesJoint(track) {
				track.Target = index[track.Target]
			}
			return track
		})
		moved.Skeleton = s
		model.Clips = append(model.Clips, moved)
	}
	return &model
}
