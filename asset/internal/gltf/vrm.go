package gltf

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// The extensions of VRM 0.x, VRM 1.0 and VRM Animation.
const (
	vrm0 = "VRM"
	vrm1 = "VRMC_vrm"
	vrma = "VRMC_vrm_animation"
)

// readRigging reads VRM's extensions. A part that is wrong costs a warning, since the model shows without it.
func (r *reader) readRigging() error {
	for _, step := range []func() error{r.readHumanBones, r.readFront, r.readSprings, r.readConstraints, r.readExpressions, r.readLookAt, r.readFaceJoints} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// decode reads a part of an extension, and reports whether that is there and of the right form.
func (r *reader) decode(extension, part string, dst any) bool {
	if r.extensions[extension] == nil {
		return false
	}
	err := json.Unmarshal(r.extensions[extension], dst)
	if err != nil {
		r.Warnf("the %s of %s cannot be read, and so will be missing: %v", part, extension, describeMismatch(err))
	}
	return err == nil
}

// joint returns a node's joint, or -1 and an error.
func (r *reader) joint(node ref) (int, error) {
	joint, err := item(r.jointOf, node, "node")
	switch {
	case err != nil:
		return -1, err
	case *joint < 0:
		return -1, errors.New(r.nodeName(node.index()) + " is not in the scene")
	}
	return *joint, nil
}

// humanBone returns the joint that the humanoid table has under a name, or -1.
func (r *reader) humanBone(name string) int {
	return slices.IndexFunc(r.model.Skeleton.Joints, func(joint skeleton.Joint) bool { return joint.HumanBone == name })
}

// readFront goes by a humanoid's hips, so that an avatar that was turned is still right. Without legs it goes by the version of VRM.
func (r *reader) readFront() error {
	if r.extensions[vrm0] != nil && r.extensions[vrm1] == nil {
		r.model.Front = mgl32.Vec3{0, 0, -1}
	}
	left, right := r.humanBone("leftUpperLeg"), r.humanBone("rightUpperLeg")
	if left < 0 || right < 0 {
		return nil
	}
	rest := restMatrices(r.model.Skeleton.Joints)
	front := rest[left].Col(3).Sub(rest[right].Col(3)).Vec3().Cross(mgl32.Vec3{0, 1, 0}).Normalize()
	const near = 0.99 // The cosine of 8°, for hips that are not quite even.
	if length := front.Len(); length > near && front.Dot(r.model.Facing()) < near {
		r.model.Front = front
	}
	return nil
}

// thumbs0 renames VRM 0.x's thumb bones, which 1.0 moved along by one.
var thumbs0 = strings.NewReplacer("ThumbProximal", "ThumbMetacarpal", "ThumbIntermediate", "ThumbProximal")

// readHumanBones names the joints that a VRM's or a VRMA's humanoid table lists.
func (r *reader) readHumanBones() error {
	for _, name := range []string{vrm1, vrma, vrm0} {
		if r.extensions[name] == nil {
			continue
		}
		nodes, err := humanBones(r.extensions[name], name == vrm0)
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
