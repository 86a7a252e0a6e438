package asset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

const springsVersion = 1

type springsFile struct {
	Colliders []colliderEntry `json:"colliders,omitempty"`
	Chains    []chainEntry    `json:"chains,omitempty"`
}

type colliderEntry struct {
	Name   string     `json:"name"`
	Joint  string     `json:"joint"`
	Shape  string     `json:"shape"`
	Offset mgl32.Vec3 `json:"offset,omitzero"`
	Tail   mgl32.Vec3 `json:"tail,omitzero"`
	Normal mgl32.Vec3 `json:"normal,omitzero"`
	Radius float32    `json:"radius,omitzero"`
	Inside bool       `json:"inside,omitzero"`
}

var colliderShapes = []string{skeleton.ColliderSphere: "sphere", skeleton.ColliderCapsule: "capsule", skeleton.ColliderPlane: "plane"}

type chainEntry struct {
	Name      string        `json:"name,omitempty"`
	Tree      string        `json:"tree,omitempty"`
	TipLength float32       `json:"tipLength,omitzero"`
	Joints    []springEntry `json:"joints,omitempty"`
	Tip       mgl32.Vec3    `json:"tip,omitzero"`
	Center    string        `json:"center,omitempty"`
	Colliders []string      `json:"colliders,omitempty"`
	springSettings
}

type springEntry struct {
	Joint string `json:"joint"`
	springSettings
}

type springSettings struct {
	Stiffness *float32    `json:"stiffness,omitempty"`
	Drag      *float32    `json:"drag,omitempty"`
	Gravity   *mgl32.Vec3 `json:"gravity,omitempty"`
	Radius    *float32    `json:"radius,omitempty"`
	MaxAngle  *float32    `json:"maxAngle,omitempty"` // In degrees.
}

var usualSpring = skeleton.SpringJoint{Stiffness: 1, Drag: 0.5}

// LoadSprings reads a springs file, whose joints are named as for [skeleton.Skeleton.Find]:
//
//	{"version": 1,
//	 "colliders": [{"name": "skull", "joint": "head", "shape": "sphere", "radius": 0.1}],
//	 "chains": [{"tree": "ponytail", "tipLength": 0.05, "stiffness": 0.8, "gravity": [0, -0.3, 0], "colliders": ["skull"]}]}
func LoadSprings(path string, s *skeleton.Skeleton) (*skeleton.Springs, error) {
	var content springsFile
	file, err := jsonfile.Read(path, springsVersion, &content)
	if err != nil {
		return nil, err
	}
	return content.springs(file, s)
}

// LoadSpringsBytes is like [LoadSprings], for a file's bytes.
func LoadSpringsBytes(data []byte, s *skeleton.Skeleton) (*skeleton.Springs, error) {
	var content springsFile
	file, err := jsonfile.Decode("springs", data, springsVersion, &content)
	if err != nil {
		return nil, err
	}
	return content.springs(file, s)
}

func (f *springsFile) springs(file *jsonfile.File, s *skeleton.Skeleton) (*skeleton.Springs, error) {
	if err := s.Validate(); err != nil {
		return nil, fmt.Errorf("springs need a valid skeleton: %w", err)
	}
	springs, colliders := &skeleton.Springs{}, map[string]int{}
	for i, entry := range f.Colliders {
		c, err := entry.collider(s)
		if _, taken := colliders[entry.Name]; taken || entry.Name == "" {
			err = errors.New("it needs a name of its own")
		}
		if err != nil {
			return nil, file.Fault(err, "colliders", i)
		}
		colliders[entry.Name], springs.Colliders = i, append(springs.Colliders, c)
	}
	for i, entry := range f.Chains {
		chains, err := entry.chains(s, colliders)
		if springs.Chains = append(springs.Chains, chains...); err == nil {
			err = errors.Unwrap(springs.Validate(s))
		}
		if err != nil {
			return nil, file.Fault(err, "chains", i)
		}
	}
	return springs, nil
}

func (e colliderEntry) collider(s *skeleton.Skeleton) (c skeleton.Collider, err error) {
	shape := slices.Index(colliderShapes, e.Shape)
	if shape < 0 {
		return c, names.Missing("shape", e.Shape, colliderShapes)
	}
	c = skeleton.Collider{Shape: skeleton.ColliderShape(shape), Offset: e.Offset, Tail: e.Tail, Normal: e.Normal, Radius: e.Radius, Inside: e.Inside}
	if c.Joint, err = s.Find(e.Joint); err != nil {
		return c, err
	}
	return c, errors.Unwrap((&skeleton.Springs{Colliders: []skeleton.Collider{c}}).Validate(s))
}

func (e chainEntry) chains(s *skeleton.Skeleton, colliders map[string]int) ([]skeleton.SpringChain, error) {
	chains, err := e.bareChains(s)
	if err != nil {
		return nil, err
	}
	var center *int
	if e.Center != "" {
		joint, err := s.Find(e.Center)
		if err != nil {
			return nil, err
		}
		center = &joint
	}
	var indices []int
	for _, name := range e.Colliders {
		index, found := colliders[name]
		if !found {
			return nil, names.Missing("collider", name, slices.Sorted(maps.Keys(colliders)))
		}
		indices = append(indices, index)
	}
	for i := range chains {
		chains[i].Name, chains[i].Center, chains[i].Colliders = e.Name, center, indices
	}
	return chains, nil
}

// bareChains returns chains with only their joints and tips.
func (e chainEntry) bareChains(s *skeleton.Skeleton) (chains []skeleton.SpringChain, err error) {
	settings := e.over(usualSpring)
	if e.Tree != "" && e.Joints == nil && e.Tip == (mgl32.Vec3{}) {
		if settings.Joint, err = s.Find(e.Tree); err != nil {
			return nil, err
		}
		if chains = s.SpringTree(settings, e.TipLength); len(chains) == 0 {
			return nil, fmt.Errorf("joint %q has no children, so it needs a tipLength", e.Tree)
		}
		return chains, nil
	}
	if e.Tree != "" || e.TipLength != 0 || e.Joints == nil {
		return nil, errors.New(`it must have either a "tree", perhaps with a "tipLength", or "joints", perhaps with a "tip"`)
	}
	chain := skeleton.SpringChain{Tip: e.Tip}
	for _, entry := range e.Joints {
		joint := entry.over(settings)
		if joint.Joint, err = s.Find(entry.Joint); err != nil {
			return nil, err
		}
		chain.Joints = append(chain.Joints, joint)
	}
	return []skeleton.SpringChain{chain}, nil
}

// over returns a joint's settings with those that are given in their place.
func (e springSettings) over(j skeleton.SpringJoint) skeleton.SpringJoint {
	j.Stiffness, j.Drag = *cmp.Or(e.Stiffness, &j.Stiffness), *cmp.Or(e.Drag, &j.Drag)
	j.Gravity, j.Radius = *cmp.Or(e.Gravity, &j.Gravity), *cmp.Or(e.Radius, &j.Radius)
	if e.MaxAngle != nil {
		j.MaxAngle = mgl32.DegToRad(*e.MaxAngle)
	}
	return j
}

// SaveSprings writes a springs file. An error leaves the old file as it was.
func SaveSprings(path string, springs *skeleton.Springs, s *skeleton.Skeleton) error {
	if springs == nil {
		return fmt.Errorf("cannot write %s: there are no springs", path)
	}
	if err := springs.Validate(s); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	var content springsFile
	for i, c := range springs.Colliders {
		joint := s.UniqueName(c.Joint)
		content.Colliders = append(content.Colliders, colliderEntry{joint + " " + strconv.Itoa(i), joint, colliderShapes[c.Shape], c.Offset, c.Tail, c.Normal, c.Radius, c.Inside})
	}
	for _, chain := range springs.Chains {
		first := chain.Joints[0]
		entry := chainEntry{Name: chain.Name, Tip: chain.Tip, springSettings: differences(first, usualSpring)}
		for _, j := range chain.Joints {
			entry.Joints = append(entry.Joints, springEntry{s.UniqueName(j.Joint), differences(j, first)})
		}
		if chain.Center != nil {
			entry.Center = s.UniqueName(*chain.Center)
		}
		for _, c := range chain.Colliders {
			entry.Colliders = append(entry.Colliders, content.Colliders[c].Name)
		}
		content.Chains = append(content.Chains, entry)
	}
	return jsonfile.Write(path, springsVersion, content)
}

func differences(j, from skeleton.SpringJoint) springSettings {
	return springSettings{changed(j.Stiffness, from.Stiffness), changed(j.Drag, from.Drag), changed(j.Gravity, from.Gravity), changed(j.Radius, from.Radius),
		changed(min(mgl32.RadToDeg(j.MaxAngle), 180), min(mgl32.RadToDeg(from.MaxAngle), 180))}
}
