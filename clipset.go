package sinew

import (
	"fmt"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/residency"
)

// A clipSet is a rig's clips. Adding, finding or removing one costs the same however many there are.
type clipSet struct {
	byID   []*Clip // The first is nil, as are those that were removed.
	free   []mix.ClipID
	byName map[string][]*Clip // In the order added, without forms.
	added  int
	// changes counts the clips that have been added, given other keys or removed.
	changes int
}

func newClipSet() clipSet { return clipSet{byID: []*Clip{nil}, byName: map[string][]*Clip{}} }

func (s *clipSet) checkRoom(more int) error {
	const most = math.MaxUint16 - 1
	if count := len(s.byID) - 1 - len(s.free) + more; count > most {
		return fmt.Errorf("the rig would have %d clips, and the limit is %d, mirrored and in-place forms included", count, most)
	}
	return nil
}

func (s *clipSet) add(c *Clip) {
	if last := len(s.free) - 1; last >= 0 {
		c.id, s.free = s.free[last], s.free[:last]
	} else {
		c.id, s.byID = mix.ClipID(len(s.byID)), append(s.byID, nil)
	}
	s.byID[c.id], c.serial = c, s.added
	s.added++
	s.countChange(c)
	s.addName(c)
}

func (s *clipSet) countChange(c *Clip) {
	s.changes++
	c.boundIn = s.changes
}

func (s *clipSet) remove(c *Clip) {
	s.countChange(c)
	s.removeName(c)
	s.byID[c.id], s.free = nil, append(s.free, c.id)
}

// rebind gives a clip other keys, and so perhaps another name.
func (s *clipSet) rebind(c *Clip, binding *residency.Binding) {
	s.countChange(c)
	if binding.Name == c.binding.Name {
		c.binding = binding
		return
	}
	s.removeName(c)
	c.binding = binding
	s.addName(c)
}

func oldestFirst(a, b *Clip) int { return a.serial - b.serial }

// nth returns how many clips of the same name were added before one.
func (s *clipSet) nth(c *Clip) int {
	at, _ := slices.BinarySearchFunc(s.byName[c.Name()], c, oldestFirst)
	return at
}

func (s *clipSet) addName(c *Clip) {
	if c.base == nil {
		s.byName[c.Name()] = slices.Insert(s.byName[c.Name()], s.nth(c), c)
	}
}

func (s *clipSet) removeName(c *Clip) {
	if c.base != nil {
		return
	}
	at := s.nth(c)
	s.byName[c.Name()] = slices.Delete(s.byName[c.Name()], at, at+1)
	if len(s.byName[c.Name()]) == 0 {
		delete(s.byName, c.Name())
	}
}

// list returns the clips in the order added, without forms.
func (s *clipSet) list() []*Clip {
	clips := slices.DeleteFunc(slices.Clone(s.byID), func(c *Clip) bool { return c == nil || c.base != nil })
	slices.SortFunc(clips, oldestFirst)
	return clips
}

// A mixRig is a rig as package mix sees it.
type mixRig Rig

func (r *mixRig) Duration(id mix.ClipID) float64 { return r.clips.byID[id].binding.Duration }
func (r *mixRig) Binding(id mix.ClipID) uint32   { return r.clips.byID[id].binding.Address }
func (r *mixRig) Use(id mix.ClipID, change int)  { r.clips.byID[id].binding.Use(change) }
func (r *mixRig) Additive(layer uint8) bool      { return r.layers[layer].mode == Additive }
func (r *mixRig) ModelSpace(layer uint8) bool    { return r.layers[layer].mode == ModelSpace }

func (r *mixRig) Request(id mix.ClipID) bool {
	return r.service.library.Request(r.clips.byID[id].binding.Clip)
}
