package preview

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/crowd"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/cmd/viewer/internal/zones"
)

// Crowds are the characters that run freely, beside the takes.
type Crowds struct {
	*state.State
	*service
	takes *Takes
	zones *zones.Zones
	view  *viewport.View

	groups map[int]*group // By the number of their zone.
	hidden []string       // The meshes that they hide.
	output sinew.Output
	ahead  float64 // Seconds to skip, once the gathering is there.
	paced  bool    // See [Crowds.GrowCrowds].
	frames int     // Those that were timed since a crowd last changed.
	draft  draftSpots

	// Whole lifts the limit of a window while pictures are exported.
	Whole bool
}

type draftSpots struct {
	key   string
	spots []mgl32.Vec3
	err   error
}

// SkipAhead makes the gathering start some seconds on.
func (c *Crowds) SkipAhead(seconds float64) { c.ahead = seconds }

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

func (c *Crowds) drop(unwanted func(*group) bool) {
	for id, g := range c.groups {
		if unwanted(g) {
			g.Remove()
			delete(c.groups, id)
		}
	}
}

// move moves those who walk, and returns how far the service's clock is to go.
func (c *Crowds) move(dt float64) float64 {
	if g := c.groups[gathering]; g != nil {
		dt, c.ahead = dt+c.ahead, 0
		g.Move(dt)
	}
	return dt
}

func (c *Crowds) box() sinew.Box {
	box := library.EmptyBox
	for _, g := range c.groups {
		box = library.Join(box, g.Box)
	}
	return box
}

// Population returns how many characters there are.
func (c *Crowds) Population() int {
	count := len(c.takes.Active())
	for _, g := range c.groups {
		count += len(g.Characters)
	}
	return count
}

// ZonePopulation returns how many characters an applied zone has.
func (c *Crowds) ZonePopulation(id int) int { return len(c.Members(id)) }

// Gather makes the character one of a crowd, and takes the crowd's own view.
func (c *Crowds) Gather(count int) { c.Crowd, c.view.Framing.Gathering = count, count > 1 }

// populate spawns the crowds that are missing, each when its clips are ready, and removes those that are out of date.
func (c *Crowds) populate() (err error) {
	areas, order := c.zones.Areas(), gatheringOrder{c.Crowd, c.CrowdClip}
	current := map[any]bool{order: true}
	for _, area := range areas {
		current[area.Zone] = true
	}
	c.drop(func(g *group) bool { return !current[g.order] })

	changed := !slices.Equal(c.hidden, c.Hidden)
	// Spawn makes at most some characters, and also returns how many were asked for.
	need := func(id int, order any, of *cast, names []string, spawn func(extras *cast, most int) (*crowd.Crowd, int, error)) {
		g := c.groups[id]
		if of == nil || g != nil && len(g.Characters) == min(g.wanted, c.mostOf(g)) {
			return
		}
		extras, castErr := of.forCrowds(c.svc)
		if err = errors.Join(err, castErr); !extras.troupe.Ready(extras.clips(names...)) {
			c.waiting = true
			return
		}
		if g == nil {
			g = &group{Crowd: &crowd.Crowd{}, cast: of, order: order, allowed: firstAllowed}
		}
		g.Remove()
		made, wanted, spawnErr := spawn(extras, c.mostOf(g))
		if spawnErr != nil { // An empty crowd stands in, so that it is not tried in every frame.
			made, _ = extras.troupe.At(nil, nil, 0)
			wanted = 0
		}
		g.Crowd, g.wanted, c.frames = made, wanted, 0
		c.groups[id], changed, err = g, true, errors.Join(err, spawnErr)
	}
	if c.Crowd > 1 {
		need(gathering, order, c.cast, []string{c.CrowdClip}, func(extras *cast, most int) (made *crowd.Crowd, wanted int, err error) {
			count := min(c.Crowd-1, most)
			if err = c.makeRoom(count * extras.Vertices); err == nil {
				made, err = extras.troupe.Gather(count, extras.packed[extras.keys(c.CrowdClip, false)])
			}
			return made, c.Crowd - 1, err
		})
	}
	for _, area := range areas {
		id, zone := area.ID, area.Zone
		need(id, zone, c.castOf(zone), zone.Clips, func(extras *cast, most int) (*crowd.Crowd, int, error) {
			spots, err := c.spots(area)
			count := min(len(spots), most)
			if err == nil {
				err = c.makeRoom(count * extras.Vertices)
			}
			if err != nil {
				return nil, 0, fmt.Errorf("zone %d: %w", id, err)
			}
			made, err := extras.troupe.At(spots[:count], extras.clips(zone.Clips...), uint64(zone.Seed))
			return made, len(spots), err
		})
	}

	for _, g := range c.groups {
		for i := 0; changed && g.cast == c.cast && i < len(g.Characters); i++ {
			showMeshes(c.State, g.Characters[i])
		}
	}
	c.hidden = slices.Clone(c.Hidden)
	return err
}

// makeRoom leaves skinning to the vertex shader if the crowds, with some more vertices, would otherwise need about half a gigabyte.
func (c *Crowds) makeRoom(vertices int) error {
	const most = 20_000_000
	for _, g := range c.groups {
		vertices += len(g.Characters) * g.cast.Vertices
	}
	c.output.SkinInShader = vertices > most
	return c.svc.SetOutput(c.output)
}

// spots returns where a zone's characters stand.
func (c *Crowds) spots(area zones.Area) ([]mgl32.Vec3, error) {
	const most = 20_000
	spacing, zone, geometry := c.spacingOf(area.Zone), area.Zone, area.Geometry
	if spacing == 0 || geometry == nil || geometry.Surface == 0 {
		return nil, nil
	}
	if count := 0.65 * geometry.Surface / (spacing * spacing); count > most {
		return nil, fmt.Errorf("it would hold about %.0f characters, and the limit is %d: make it smaller or less dense", count, most)
	}
	return geometry.Scatter(nil, spacing, uint64(zone.Seed))
}

// DraftSpots returns where the draft's characters would stand.
func (c *Crowds) DraftSpots() ([]mgl32.Vec3, error) {
	d, cache := c.zones.Draft(), &c.draft
	if d == nil {
		return nil, nil
	}
	if key := fmt.Sprint(d.Zone, c.spacingOf(&d.Zone)); key != cache.key {
		cache.spots, cache.err = c.spots(c.zones.DraftArea())
		cache.key = key
	}
	return cache.spots, cache.err
}

// spacingOf returns how far apart a zone's characters stand, or 0 until its model has loaded.
func (c *Crowds) spacingOf(zone *scene.Zone) float32 {
	if of := c.castOf(zone); of != nil {
		return crowd.Spacing(of.Box) / float32(math.Sqrt(float64(zone.Density)))
	}
	return 0
}

// Members returns an applied zone's characters, or for 0 those about the origin.
func (c *Crowds) Members(id int) []sinew.Character {
	if g := c.groups[id]; g != nil {
		return g.Characters
	}
	return nil
}
