package asset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/skeleton"
)

const poseVersion = 1

type poseFile struct {
	Locals  map[string]localEntry `json:"locals,omitempty"`
	Weights map[string][]float32  `json:"weights,omitempty"`
}

type localEntry struct {
	Translation *mgl32.Vec3 `json:"translation,omitempty"`
	Rotation    *mgl32.Vec4 `json:"rotation,omitempty"`
	Scale       *mgl32.Vec3 `json:"scale,omitempty"`
}

// LoadPose reads a pose file, and returns a valid model's rest pose with the
// file's local transforms and morph weights in their places. The pose has slot 0.
//
//	{"version": 1,
//	 "locals": {"hand.r": {"translation": [0, 0.2, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}},
//	 "weights": {"Head": [0.5, 0]}}
//
// Every part is optional. A key is a node's index in the model's file, or
// anything that [skeleton.Skeleton.Find] takes.
func LoadPose(path string, model *skeleton.Model) (*skeleton.Pose, error) {
	var content poseFile
	file, err := jsonfile.Read(path, poseVersion, &content)
	if err != nil {
		return nil, err
	}
	return content.pose(file, model)
}

// LoadPoseBytes is like [LoadPose], for a file's bytes.
func LoadPoseBytes(data []byte, model *skeleton.Model) (*skeleton.Pose, error) {
	var content poseFile
	file, err := jsonfile.Decode("pose", data, poseVersion, &content)
	if err != nil {
		return nil, err
	}
	return content.pose(file, model)
}

// SavePose writes a pose file with the locals and weights that differ from the
// rest pose's. An error leaves the old file as it was.
func SavePose(path string, pose *skeleton.Pose) error {
	if err := pose.Validate(); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	s := pose.Model().Skeleton
	content := poseFile{Locals: map[string]localEntry{}, Weights: map[string][]float32{}}
	for j, joint := range s.Joints {
		if local, rest := pose.Locals[j], joint.Rest; local != rest {
			if err := local.Validate(); err != nil {
				return fmt.Errorf("cannot write %s: joint %q: %w", path, s.UniqueName(j), err)
			}
			content.Locals[jointKey(s, j)] = localEntry{
				Translation: changed(local.Translation, rest.Translation),
				Rotation:    changed(local.Rotation.V.Vec4(local.Rotation.W), rest.Rotation.V.Vec4(rest.Rotation.W)),
				Scale:       changed(local.Scale, rest.Scale),
			}
		}
		if morphs := morphsOn(s, j); slices.ContainsFunc(morphs, func(m int) bool { return pose.Weights[m] != s.Morphs[m].Rest }) {
			key := jointKey(s, j)
			for _, m := range morphs {
				content.Weights[key] = append(content.Weights[key], pose.Weights[m])
			}
		}
	}
	return jsonfile.Write(path, poseVersion, content)
}

func (p *poseFile) pose(file *jsonfile.File, model *skeleton.Model) (*skeleton.Pose, error) {
	if err := model.Validate(); err != nil {
		return nil, fmt.Errorf("a pose needs a valid model: %w", err)
	}
	s := model.Skeleton
	pose := skeleton.NewPose(model, 0)
	pose.Sample(nil, 0)
	err := eachJoint(file, s, "locals", p.Locals, func(joint int, entry localEntry) error {
		local := &pose.Locals[joint]
		if entry.Translation != nil {
			local.Translation = *entry.Translation
		}
		if entry.Scale != nil {
			local.Scale = *entry.Scale
		}
		if entry.Rotation != nil {
			local.Rotation = mgl32.Quat{V: entry.Rotation.Vec3(), W: entry.Rotation.W()}
		}
		err := local.Validate()
		local.Rotation = local.Rotation.Normalize()
		return err
	})
	if err != nil {
		return nil, err
	}
	err = eachJoint(file, s, "weights", p.Weights, func(joint int, weights []float32) error {
		morphs := morphsOn(s, joint)
		if len(weights) != len(morphs) {
			return fmt.Errorf("there are %d weights, but the node has %d morph targets", len(weights), len(morphs))
		}
		for i, m := range morphs {
			pose.Weights[m] = weights[i]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	pose.Compose()
	return pose, nil
}

// eachJoint calls use with the joint that each key of a section names.
func eachJoint[T any](file *jsonfile.File, s *skeleton.Skeleton, section string, entries map[string]T, use func(int, T) error) error {
	keyOf := map[int]string{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		joint, err := findNode(s, key)
		if other, twice := keyOf[joint]; err == nil && twice {
			err = fmt.Errorf("it is the same joint as %q", other)
		}
		if err == nil {
			keyOf[joint], err = key, use(joint, entries[key])
		}
		if err != nil {
			return file.Fault(err, section, key)
		}
	}
	return nil
}

// findNode reads a number as a node's index if there is such a node, and anything else as a name.
func findNode(s *skeleton.Skeleton, key string) (int, error) {
	node, err := strconv.Atoi(key)
	if err != nil {
		return s.Find(key)
	}
	if j := slices.IndexFunc(s.Joints, func(joint skeleton.Joint) bool { return joint.Node == node }); j >= 0 {
		return j, nil
	}
	if !slices.ContainsFunc(s.Joints, func(joint skeleton.Joint) bool { return joint.Name == key }) {
		return -1, fmt.Errorf("the model has no node %d", node)
	}
	return s.Find(key)
}

// jointKey returns a key for which findNode gives a joint.
func jointKey(s *skeleton.Skeleton, joint int) string {
	key := s.UniqueName(joint)
	if found, err := findNode(s, key); err != nil || found != joint {
		return "#" + strconv.Itoa(joint)
	}
	return key
}

func morphsOn(s *skeleton.Skeleton, joint int) (morphs []int) {
	for m, morph := range s.Morphs {
		if morph.Joint == joint {
			morphs = append(morphs, m)
		}
	}
	return morphs
}

// changed returns a value, or nil where it is the one that goes without saying.
func changed[T comparable](value, usual T) *T {
	if value == usual {
		return nil
	}
	return &value
}
