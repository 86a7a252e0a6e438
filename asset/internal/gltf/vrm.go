package gltf

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// The extensions of VRM 0.x, VRM 1.0 and VRM Animation.
const (
	vrm0 = "VRM"
	vrm1 = "VRMC_vrm"
	vrma = "VRMC_vrm_animation"
)

// thumbs0 renames VRM 0.x's thumb bones, which 1.0 moved along by one.
var thumbs0 = strings.NewReplacer("ThumbProximal", "ThumbMetacarpal", "ThumbIntermediate", "ThumbProximal")

// readHumanBones names the joints that a VRM's or a VRMA's humanoid table lists. A bad table costs a warning, since the model does not need it.
func (r *reader) readHumanBones() error {
	var extensions map[string]json.RawMessage
	_ = json.Unmarshal(r.doc.Extensions, &extensions) // Anything but an object has no table.
	for _, name := range []string{vrm1, vrma, vrm0} {
		if extensions[name] == nil {
			continue
		}
		nodes, err := humanBones(extensions[name], name == vrm0)
		if err != nil {
			r.Warnf("the humanoid table of %s cannot be read, and is ignored: %v", name, describeMismatch(err))
			return nil
		}
		for _, bone := range slices.Sorted(maps.Keys(nodes)) {
			if joint, err := item(r.jointOf, nodes[bone], "node"); err == nil && *joint >= 0 {
				r.model.Skeleton.Joints[*joint].HumanBone = bone
			} else if err != nil && nodes[bone].set() {
				r.Warnf("the human bone %.100q is ignored: %v", bone, err)
			}
		}
		break
	}
	return nil
}

// humanBones returns each human bone's node. VRM 0.x lists them, and 1.0 keys them by name.
func humanBones(extension json.RawMessage, listed bool) (map[string]ref, error) {
	nodes := map[string]ref{}
	if listed {
		var vrm struct {
			Humanoid struct {
				HumanBones []struct {
					Bone string
					Node ref
				}
			}
		}
		err := json.Unmarshal(extension, &vrm)
		for _, bone := range vrm.Humanoid.HumanBones {
			nodes[thumbs0.Replace(bone.Bone)] = bone.Node
		}
		return nodes, err
	}
	var vrm struct {
		Humanoid struct{ HumanBones map[string]struct{ Node ref } }
	}
	err := json.Unmarshal(extension, &vrm)
	for name, bone := range vrm.Humanoid.HumanBones {
		nodes[name] = bone.Node
	}
	return nodes, err
}
