package session

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/crowd"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
)

// crowds are the characters that run freely, beside the takes.
type crowds struct {
	groups map[int]*group // By the number of their zone.
	hidden []string       // The meshes that they hide.
	output sinew.Output
	ahead  float64 // Seconds to skip, once the gathering is there.
	paced  bool    // See [Session.GrowCrowds].
	frames int     // Those that were timed since a crowd last changed.
}

// gathering is the key of the crowd about the origin. Zones count from 1.
const gathering = 0

// A group is a crowd, and what it was made from.
type group struct {
	*crowd.Crowd
	cast  *cast
	order any

	wanted  int  // How many characters the order is for.
	allowed int  // The most that a window may have.
	full    bool // Frames were too long for it to grow.
}

type gatheringOrder struct {
	count int
	clip  string
}

func (c *crowds) drop(unwanted func(*group) bool) {
	for id, g := range c.groups {
		if unwanted(g) {
			g.Remove()
			delete(c.groups, id)
		}
	}
}

// move moves those who walk, and returns how far the service's clock is to go.
func (c *crowds) move(dt float64) float64 {
	if g := c.groups[gathering]; g != nil {
		dt, c.ahead = dt+c.ahead, 0
		g.Move(dt)
	}
	return dt
}

func (c *crowds) box() sinew.Box {
	box := library.EmptyBox
	for _, g := range c.groups {
		box = library.Join(box, g.Box)
	}
	return box
}

// Population returns how many characters there are.
func (s *Session) Population() int {
	count := len(s.activeTakes())
	for _, g := range s.crowds.groups {
		count += len(g.Characters)
	}
	return count
}

// ZonePopulation returns how many characters an applied zone has.
func (s *Session) ZonePopulation(id int) int {
	if g := s.crowds.groups[id]; g != nil {
		return len(g.Characters)
	}
	return 0
}

// Gather makes the character one of a crowd, and takes the crowd's own view.
func (s *Session) Gather(count int) { s.Crowd, s.framing.gathering = count, count > 1 }

// populate spawns the crowds that are missing, each when its clips are ready, and removes those that are out of date.
func (s *Session) populate() (err error) {
	c, order := &s.crowds, gatheringOrder{s.Crowd, s.CrowdClip}
	current := map[any]bool{order: true}
	for _, zone := range s.board.zones {
		current[zone] = true
	}
	c.drop(func(g *group) bool { return !current[g.order] })

	changed := !slices.Equal(c.hidden, s.Hidden)
	// Spawn makes at most some characters, and also returns how many were asked for.
	need := func(id int, order any, of *cast, names []string, spawn func(extras *cast, most int) (*crowd.Crowd, int, error)) {
		g := c.groups[id]
		if of == nil || g != nil && len(g.Characters) == min(g.wanted, s.mostOf(g)) {
			return
		}
		extras, castErr := of.forCrowds(s.svc)
		if err = errors.Join(err, castErr); !extras.troupe.Ready(extras.clips(names...)) {
			s.waiting = true
			return
		}
		if g == nil {
			g = &group{Crowd: &crowd.Crowd{}, cast: of, order: order, allowed: firstAllowed}
		}
		g.Remove()
		made, wanted, spawnErr := spawn(extras, s.mostOf(g))
		if spawnErr != nil { // An empty crowd stands in, so that it is not tried in every frame.
			made, _ = extras.troupe.At(nil, nil, 0)
			wanted = 0
		}
		g.Crowd, g.wanted, c.frames = made, wanted, 0
		c.groups[id], changed, err = g, true, errors.Join(err, spawnErr)
	}
	if s.Crowd > 1 {
		need(gathering, order, s.cast, []string{s.CrowdClip}, func(extras *cast, most int) (made *crowd.Crowd, wanted int, err error) {
			count := min(s.Crowd-1, most)
			if err = s.makeRoom(count * extras.Vertices); err == nil {
				made, err = extras.troupe.Gather(count, extras.packed[extras.keys(s.CrowdClip, false)])
			}
			return made, s.Crowd - 1, err
		})
	}
	for _, id := range s.board.ids() {
		zone := s.board.zones[id]
		need(id, zone, s.guest(zone.Model), zone.Clips, func(extras *cast, most int) (*crowd.Crowd, int, error) {
			spots, err := s.spots(zone, s.board.entities[id])
			count := min(len(spots), most)
			if err == nil {
				err = s.makeRoom(count * extras.Vertices)
			}
			if err != nil {
				return nil, 0, fmt.Errorf("zone %d: %w", id, err)
			}
			made, err := extras.troupe.At(spots[:count], extras.clips(zone.Clips...), uint64(zone.Seed))
			return made, len(spots), err
		})
	}

	for _, g := range c.groups {
		for i := 0; changed && g.cast == s.cast && i < len(g.Characters); i++ {
			s.showMeshes(g.Characters[i])
		}
	}
	c.hidden = slices.Clone(s.Hidden)
	return err
}

// makeRoom leaves skinning to the vertex shader if the crowds, with some more vertices, would otherwise need about half a gigabyte.
func (s *Session) makeRoom(vertices int) error {
	const most = 20_000_000
	for _, g := range s.crowds.groups {
		vertices += len(g.Characters) * g.cast.Vertices
	}
	s.crowds.output.SkinInShader = vertices > most
	return s.svc.SetOutput(s.crowds.output)
}

// spots returns where a zone's characters stand, given its area or its preview.
func (s *Session) spots(zone *Zone, area ark.Entity) ([]mgl32.Vec3, error) {
	const most = 20_000
	of, geometry := s.guest(zone.Model), s.board.geometry.Get(area)
	if of == nil || geometry == nil || geometry.Surface == 0 {
		return nil, nil
	}
	spacing := crowd.Spacing(of.Box) / float32(math.Sqrt(float64(zone.Density)))
	if count := 0.65 * geometry.Surface / (spacing * spacing); count > most {
		return nil, fmt.Errorf("it would hold about %.0f characters, and the limit is %d: make it smaller or less dense", count, most)
	}
	return geometry.Scatter(nil, spacing, uint64(zone.Seed))
}

// DraftSpots returns where the draft's characters would stand.
func (s *Session) DraftSpots() ([]mgl32.Vec3, error) {
	d, cache := s.Draft(), &s.scratch.draft
	if d == nil {
		return nil, nil
	}
	if key := fmt.Sprint(d.Zone, s.guest(d.Model) != nil); key != cache.key {
		cache.spots, cache.err = s.spots(&d.Zone, d.preview)
		cache.key = key
	}
	return cache.spots, cache.err
}
