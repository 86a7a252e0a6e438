package modelfile

import (
	"regexp"
	"slices"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

// The names that exporters give to every take. Blender puts its own around them, as in "Armature|mixamo.com|Layer0".
var (
	mixamoTake  = regexp.MustCompile(`(^|\|)mixamo\.com($|\|)`)
	defaultTake = regexp.MustCompile(`(^|\|)(Take 001|Unreal Take)($|\|)`)
)

// PlaceholderTake returns the clip that a file is about, if its name is the exporter's and says nothing. Otherwise it returns nil.
func PlaceholderTake(model *skeleton.Model) *skeleton.Clip {
	var found []*skeleton.Clip
	for _, clip := range model.Clips {
		if mixamoTake.MatchString(clip.Name) || len(model.Clips) == 1 && defaultTake.MatchString(clip.Name) || isVRMAnimation(model) {
			found = append(found, clip)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// isVRMAnimation reports whether a model is one clip for a VRM's humanoid. Players know such a clip by its file, and it is mostly named "Clip" or "animation".
func isVRMAnimation(model *skeleton.Model) bool {
	return len(model.Clips) == 1 && len(model.Meshes) == 0 && slices.ContainsFunc(model.Skeleton.Joints, func(j skeleton.Joint) bool { return j.HumanBone != "" })
}

// NameTakes returns a file's model for putting together with others. In an FBX or a VRM animation, the
// [PlaceholderTake] is named after the file, and a "Take 001" beside it is dropped if nothing moves in it.
func NameTakes(file *asset.File) *skeleton.Model {
	take := PlaceholderTake(file.Model)
	if file.Format != "FBX" && !isVRMAnimation(file.Model) || take == nil {
		return file.Model
	}
	model := *file.Model
	model.Clips = nil
	for _, clip := range file.Model.Clips {
		moves := slices.ContainsFunc(clip.Tracks, func(track skeleton.Track) bool { return len(track.Times) > 1 })
		if clip == take {
			renamed := *clip
			renamed.Name = model.Name
			model.Clips = append(model.Clips, &renamed)
		} else if moves || !defaultTake.MatchString(clip.Name) {
			model.Clips = append(model.Clips, clip)
		}
	}
	return &model
}

// FindTake returns a clip of the model that [NameTakes] made of a file, by its name there or in the file.
func FindTake(file *asset.File, named *skeleton.Model, name string) (*skeleton.Clip, error) {
	clip, err := named.Clip(name)
	if take := PlaceholderTake(file.Model); err != nil && take != nil && take.Name == name && named != file.Model {
		return named.Clip(named.Name)
	}
	return clip, err
}
