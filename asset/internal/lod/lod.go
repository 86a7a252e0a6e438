// Package lod finds the levels of detail that a model of any format has by its names.
package lod

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinew/sinew/skeleton"
)

// Sizes returns some levels for a file that gives no sizes. The first is for a
// quarter of the view's height and more, and each of the others for half the last's.
func Sizes(count int) []skeleton.Level {
	levels := make([]skeleton.Level, count)
	for l := range count - 1 {
		levels[l].MinSize = float32(math.Ldexp(0.25, -l))
	}
	return levels
}

// Blender adds ".001" to a name that is taken.
var suffix = regexp.MustCompile(`(?i)^(?:(.*)[_ .-])?LOD_?(\d{1,2})(?:\.\d{3})?$`)

// Split returns "body" and 1 for "Body_LOD1", and "body" and -1 for "Body".
func Split(name string) (stem string, number int) {
	parts := suffix.FindStringSubmatch(name)
	if parts == nil {
		return strings.ToLower(name), -1
	}
	number, _ = strconv.Atoi(parts[2]) // The pattern allows only what fits.
	return strings.ToLower(parts[1]), number
}

// ByName gives a valid model with no levels those that its names say. A mesh that is called
// "Body_LOD1", or hangs from a node that is, shows at that level alone. "Body" beside it is for level 0.
func ByName(model *skeleton.Model) {
	joints := model.Skeleton.Joints
	inherited := make([]int, len(joints))
	for j, joint := range joints {
		if _, inherited[j] = Split(joint.Name); inherited[j] < 0 && joint.Parent >= 0 {
			inherited[j] = inherited[joint.Parent]
		}
	}
	stems, numbers, lowest := make([]string, len(model.Meshes)), make([]int, len(model.Meshes)), map[string]int{}
	for i, mesh := range model.Meshes {
		if stems[i], numbers[i] = Split(mesh.Name); numbers[i] < 0 {
			numbers[i] = inherited[mesh.Joint]
		} else if was, ok := lowest[stems[i]]; !ok || numbers[i] < was {
			lowest[stems[i]] = numbers[i]
		}
	}
	used := map[int]bool{}
	for i, stem := range stems {
		if numbers[i] < 0 && stem != "" && lowest[stem] > 0 {
			numbers[i] = 0
		}
		if numbers[i] >= 0 {
			used[numbers[i]] = true
		}
	}
	if len(used) < 2 {
		return
	}
	order := slices.Sorted(maps.Keys(used))
	model.Levels = Sizes(len(order))
	for i, mesh := range model.Meshes {
		if numbers[i] >= 0 {
			mesh.Levels = make([][]*skeleton.Primitive, len(order))
			mesh.Levels[slices.Index(order, numbers[i])] = mesh.Primitives
		}
	}
}
