// Package library turns the files that a viewer is given into one character with one list of clips.
package library

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// A Library is a character with the clips of every file, and the steps that have edited it. Only its warnings ever change.
type Library struct {
	Paths   []string // Files and folders, as given.
	Model   *skeleton.Model
	File    *asset.File // The character's own.
	Path    string      // Of that file.
	BuiltIn bool
	Sources map[string]*asset.File // Every file that was read, by path.

	// Each of these names one thing, whatever the files call it.
	ClipNames, JointNames, MeshNames []string

	Origins  []Origin // One for each clip.
	Warnings []string
	Problems []error // Of files that were left out, or whose last good version stands in.

	Steps    []Step   // Oldest first.
	unedited *Library // Nil if there are none.
	start    *Library // What the first was done to.
	own      *Library // As it was before the clips of other files were added, and not surveyed.

	Retargets []*Retarget // In the order of their clips.

	Vertices int
	Box      sinew.Box // About the character at rest.
	Ground   float32   // The height that it stands on.
	Scale    float32   // About its height.
	Root     int       // The highest joint that travels in any clip, or -1.
	carriers []carrier // Highest first. There are none without a root.
	Bones    []bool    // For each joint, whether it is part of the character, not a mere node of the scene.
}

// An Origin says where a clip came from.
type Origin struct {
	Path       string
	Retargeted bool
	Edited     bool // A step has made or changed it.

	// These are set for a clip of another file than the character's.
	Retarget    *Retarget
	Take        *skeleton.Clip // As that file has it.
	Start, Rate float64        // The clip at a time t was made from the take at Start + Rate*t.
}

// Empty returns a library with nothing to show.
func Empty() *Library {
	model := &skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}}
	l := &Library{Model: model, File: &asset.File{Model: model}}
	l.survey()
	l.Bones[0] = false
	return l
}

// Dependencies returns the buffers and textures of all its files, and what its steps have read, found or not.
func (l *Library) Dependencies() (paths []string) {
	for _, file := range l.Sources {
		paths = append(paths, file.Dependencies...)
	}
	for _, step := range l.Steps {
		paths = append(paths, step.Read...)
	}
	return paths
}

// WithLevels returns the library or, for a built-in character, a copy that has its levels of detail.
func (l *Library) WithLevels() *Library {
	if !l.BuiltIn {
		return l
	}
	levelled, model, source := *l, *l.Model, builtInLevels[l.Path]()
	levelled.Model, model.Meshes, model.Levels = &model, source.Meshes, source.Levels
	return &levelled
}

var builtInLevels = map[string]func() *skeleton.Model{
	modelfile.Demo: sync.OnceValue(demo.CharacterWithLevels),
	modelfile.DemoAvatar: sync.OnceValue(func() *skeleton.Model {
		model, _, _ := bake.AddLevels(demo.Avatar(), bake.LevelOptions{}) // It is a valid model with triangles.
		return model
	}),
}

// LongestPose is the most seconds that a clip lasts which is only a pose.
const LongestPose = 0.05

// Bare reports whether there is only a skeleton to show.
func (l *Library) Bare() bool { return len(l.Model.Meshes) == 0 }

// Clip returns the index of one of ClipNames, or -1.
func (l *Library) Clip(name string) int { return slices.Index(l.ClipNames, name) }

// Keys returns the clip with one of ClipNames, or nil.
func (l *Library) Keys(name string) *skeleton.Clip {
	if i := l.Clip(name); i >= 0 {
		return l.Model.Clips[i]
	}
	return nil
}

// Joint returns the index of one of JointNames, or -1.
func (l *Library) Joint(name string) int { return slices.Index(l.JointNames, name) }

// survey works out all that follows from the model.
func (l *Library) survey() {
	m := l.Model
	l.ClipNames = uniqueNames(m.Clips, func(c *skeleton.Clip) string { return c.Name })
	l.MeshNames = uniqueNames(m.Meshes, func(m *skeleton.Mesh) string { return m.Name })
	for joint := range m.Skeleton.Joints {
		l.JointNames = append(l.JointNames, m.Skeleton.UniqueName(joint))
	}
	l.findBones()
	l.measure()
	l.findRoots()
}

// uniqueNames numbers the names that are empty or repeated.
func uniqueNames[T any](items []T, name func(T) string) []string {
	counts, unique := map[string]int{}, make([]string, len(items))
	for _, item := range items {
		counts[name(item)]++
	}
	for i, item := range items {
		switch unique[i] = name(item); {
		case unique[i] == "":
			unique[i] = fmt.Sprintf("#%d", i)
		case counts[unique[i]] > 1:
			unique[i] += fmt.Sprintf(" #%d", i)
		}
	}
	return unique
}

func (l *Library) findBones() {
	l.Bones = make([]bool, len(l.Model.Skeleton.Joints))
	for _, mesh := range l.Model.Meshes {
		if mesh.Skin != nil {
			for _, joint := range mesh.Skin.Joints {
				l.Bones[joint] = true
			}
		}
	}
	if !slices.Contains(l.Bones, true) {
		for joint := range l.Bones {
			l.Bones[joint] = true
		}
	}
}

func (l *Library) measure() {
	pose := skeleton.NewPose(l.Model, 0)
	pose.Sample(nil, 0)
	l.Box = EmptyBox
	var vertices skeleton.Vertices
	for _, mesh := range l.Model.Meshes {
		for primitive := range mesh.Primitives {
			pose.Skin(&vertices, mesh, primitive)
			l.Box = Grow(l.Box, vertices.Positions...)
			l.Vertices += len(vertices.Positions)
		}
	}
	lowest := l.Box.Min.Y()
	if l.Box == EmptyBox {
		l.Box = l.BoneBox(pose)
		lowest = l.Box.Min.Y()
		if len(l.Model.Clips) > 0 { // Motion capture rests with its hips on the floor.
			lowest = l.ClipBox(l.Model.Clips[0]).Min.Y()
		}
	}
	size := l.Box.Max.Sub(l.Box.Min)
	if l.Scale = max(size.Y(), size.Len()/2); !(l.Scale > 0 && l.Scale < math.MaxFloat32) {
		l.Box, l.Scale, lowest = sinew.Box{Min: mgl32.Vec3{-0.5, 0, -0.5}, Max: mgl32.Vec3{0.5, 2, 0.5}}, 2, 0
	}
	// A character that is near 0 is meant to stand there, and an animator needs to see by how much it misses.
	if lowest < -0.12*l.Scale || lowest > 2*l.Scale {
		l.Ground = lowest
	}
}

// BoneBox returns the box about a pose's bones.
func (l *Library) BoneBox(pose *skeleton.Pose) sinew.Box {
	box := EmptyBox
	for joint, m := range pose.Matrices {
		if l.Bones[joint] {
			box = Grow(box, m.Col(3).Vec3())
		}
	}
	return box
}

// ClipBox returns about the box that the bones keep to during a clip.
func (l *Library) ClipBox(clip *skeleton.Clip) sinew.Box {
	const steps = 24
	box, pose := EmptyBox, skeleton.NewPose(l.Model, 0)
	for step := range steps + 1 {
		pose.Sample(clip, clip.Duration*float64(step)/steps)
		box = Join(box, l.BoneBox(pose))
	}
	return box
}
