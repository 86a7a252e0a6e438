package sinew

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mirror"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/residency"
	"github.com/sinew/sinew/skeleton"
)

// A Rig is a model that a service can spawn characters of, with the clips and layers that they can play.
type Rig struct {
	service *Service // Nil once removed.
	body
	rigSettings
	clips         clipSet
	index         *playerIndex // Nil unless a clip was replaced or removed lately.
	layers        [Corrective + 1]layerInfo
	masks, shapes *sharedStore
	props         map[PropID]propModel
	characters    int
	reserved      int // The characters that room is kept for.
}

// A body is all of a rig that comes from its model's skeleton and meshes.
type body struct {
	tables       *frame.Rig
	gauge        func() *pack.Gauge
	mirror       func() *mirror.Mirror
	jointNames   func() []string       // For each joint, a text that finds it alone.
	jointsByName func() map[string]int // With -1 for a name that several joints have.
}

// A RigOption adjusts [Service.Add].
type RigOption func(*rigSettings)

type rigSettings struct {
	everyJoint bool
	levels     []Level // Not nil if it has any.
}

// EveryJoint puts every joint's own matrix in the palette, for [Drawn.Joint]. By
// default it has only what the meshes need, and a rig with no meshes has none.
func EveryJoint() RigOption { return func(s *rigSettings) { s.everyJoint = true } }

// Add makes a rig of a model, which must not change from now on. Without a clip
// budget, its clips are packed before Add returns. Rigs that have the same
// clips or primitives share them.
func (s *Service) Add(model *skeleton.Model, options ...RigOption) (*Rig, error) {
	r := &Rig{service: s, clips: newClipSet(), props: map[PropID]propModel{}}
	r.layers[Body].name, r.layers[Face].name, r.layers[Corrective].name = "body", "face", "corrective"
	for _, option := range options {
		if option != nil {
			option(&r.rigSettings)
		}
	}
	var err error
	r.body, err = s.addBody(model, &r.rigSettings, false)
	if err != nil {
		return nil, fmt.Errorf("sinew: Add: %w", err)
	}
	r.masks, r.shapes, s.rigs = newSharedStore(s.tables), newSharedStore(s.tables), append(s.rigs, r)
	_, err = r.addClips(residency.Sources(model.Clips), true)
	if err != nil {
		r.Remove()
		return nil, fmt.Errorf("sinew: Add: model %q: %w", model.Name, err)
	}
	return r, nil
}

func (s *Service) addBody(model *skeleton.Model, settings *rigSettings, replacing bool) (body, error) {
	if s.evaluator == nil {
		return body{}, ErrClosed
	}
	if err := model.Validate(); err != nil {
		return body{}, err
	}
	levels, err := findLevels(model, settings.levels, replacing)
	if err != nil {
		return body{}, fmt.Errorf("model %q: %w", model.Name, err)
	}
	tables, err := s.tables.AddRig(model, settings.everyJoint, levels)
	tolerance, bare := s.config.Tolerance, withoutClips(model)
	byName := sync.OnceValue(func() map[string]int { return indexJoints(bare.Skeleton) })
	return body{
		tables:       tables,
		gauge:        sync.OnceValue(func() *pack.Gauge { return pack.NewGauge(bare, tolerance) }),
		mirror:       sync.OnceValue(func() *mirror.Mirror { return mirror.Find(bare) }),
		jointNames:   sync.OnceValue(func() []string { return uniqueNames(bare.Skeleton, byName()) }),
		jointsByName: byName,
	}, err
}

func indexJoints(s *skeleton.Skeleton) map[string]int {
	byName := make(map[string]int, len(s.Joints))
	for j, joint := range s.Joints {
		if _, taken := byName[joint.Name]; taken {
			byName[joint.Name] = -1
		} else {
			byName[joint.Name] = j
		}
	}
	return byName
}

// uniqueNames searches the skeleton only for joints whose own name is shared, or might be read as a path.
func uniqueNames(s *skeleton.Skeleton, byName map[string]int) []string {
	all := make([]string, len(s.Joints))
	for j, joint := range s.Joints {
		all[j] = joint.Name
		if byName[joint.Name] < 0 || joint.Name == "" || strings.Contains(joint.Name, "/") {
			all[j] = s.UniqueName(j)
		}
	}
	return all
}

// withoutClips returns a copy of a model that does not keep its keys alive.
func withoutClips(model *skeleton.Model) *skeleton.Model {
	bare := *model
	bare.Clips = nil
	return &bare
}

// Remove removes the rig, its characters, and the clips and meshes that no other rig has.
func (r *Rig) Remove() {
	if !r.alive() {
		return
	}
	s := r.service
	for _, h := range r.members() {
		if h.Alive() { // Removing one character may have removed another, as its prop.
			h.Remove()
		}
	}
	for _, clip := range r.clips.byID {
		if clip != nil {
			s.library.Unbind(clip.binding)
		}
	}
	s.tables.RemoveRig(r.tables)
	s.rigs = slices.DeleteFunc(s.rigs, func(other *Rig) bool { return other == r })
	if r.reserved > 0 {
		s.makeRoom()
	}
	*r = Rig{}
}

func (r *Rig) alive() bool { return r != nil && r.service != nil }

func (r *Rig) members() []Character {
	members := make([]Character, 0, r.characters)
	for slot := 0; len(members) < r.characters; slot++ {
		if c := &r.service.characters[slot]; c.rig == r {
			members = append(members, c.handle())
		}
	}
	return members
}

// Model returns the rig's model, or nil if the rig was removed. After [Service.ReleaseKeys] it is a copy with no clips.
func (r *Rig) Model() *skeleton.Model {
	if !r.alive() {
		return nil
	}
	return r.tables.Model
}

// Joint returns a joint's index in the skeleton, as [skeleton.Skeleton.Find] does.
func (r *Rig) Joint(name string) (int, error) {
	if !r.alive() {
		return -1, errStaleRig
	}
	if joint, found := r.jointsByName()[name]; found && joint >= 0 {
		return joint, nil
	}
	return r.Model().Skeleton.Find(name)
}

// Mesh returns a mesh's index in the model. A miss names the nearest meshes.
func (r *Rig) Mesh(name string) (int, error) {
	if !r.alive() {
		return -1, errStaleRig
	}
	return names.Find("mesh", name, meshNames(r.Model()))
}

func meshNames(model *skeleton.Model) (all []string) {
	for _, mesh := range model.Meshes {
		all = append(all, mesh.Name)
	}
	return all
}

// PaletteIndices returns where [Drawn.Palette] has each joint of a mesh's skin,
// or the one matrix of a rigid mesh. It is for a game that skins vertices of its own.
func (r *Rig) PaletteIndices(mesh int) []int {
	if r.checkMesh(mesh) != nil {
		return nil
	}
	return slices.Clone(r.tables.MeshEntries[mesh])
}

func (r *Rig) checkJoint(joint int) error {
	if !r.alive() {
		return errStaleRig
	}
	if joint < 0 || joint >= int(r.tables.Joints) {
		return fmt.Errorf("there is no joint %d: the rig has %d", joint, r.tables.Joints)
	}
	return nil
}

func (r *Rig) checkMesh(mesh int) error {
	if !r.alive() {
		return errStaleRig
	}
	if mesh < 0 || mesh >= len(r.tables.MeshEntries) {
		return fmt.Errorf("there is no mesh %d: the rig has %d", mesh, len(r.tables.MeshEntries))
	}
	return nil
}
