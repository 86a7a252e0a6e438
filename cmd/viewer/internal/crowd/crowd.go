package crowd

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
)

// A Crowd is a troupe's characters in their places.
type Crowd struct {
	Characters []sinew.Character
	// Box holds them wherever they go.
	Box sinew.Box

	troupe     *Troupe
	walkers    []walker // Empty if the crowd stays where it is.
	placements []mgl32.Mat4
}

// A walker goes round the origin.
type walker struct {
	member
	radius, angle float64
	turn          float64 // In radians a second.
}

// At stands a character on each spot, turned a little either way. They take the clips in turn.
func (t *Troupe) At(spots []mgl32.Vec3, clips []*sinew.Clip, seed uint64) (*Crowd, error) {
	c, random := &Crowd{troupe: t, Box: library.EmptyBox}, rand.New(rand.NewPCG(seed, 3))
	for i, spot := range spots {
		var clip *sinew.Clip
		if len(clips) > 0 {
			clip = clips[i%len(clips)]
		}
		m, err := t.spawn(random.Uint64(), clip)
		if err != nil {
			c.Remove()
			return nil, err
		}
		spot[1] -= t.ground * m.size.Y()
		m.Place(m.stand(spot, 0.35*random.NormFloat64()))
		c.Characters = append(c.Characters, m.Character)
		c.Box = library.Grow(c.Box, spot.Add(t.box.Min), spot.Add(t.box.Max))
	}
	return c, nil
}

// Gather spawns a crowd about the origin, which it leaves free. With no clip chosen, the built-in
// character's walks in rings, and any other stands in rows and plays all its clips.
func (t *Troupe) Gather(count int, clip *sinew.Clip) (*Crowd, error) {
	clips := t.Clips()
	if clip != nil {
		clips = []*sinew.Clip{clip}
	} else if t.acts != nil {
		return t.parade(count)
	}
	// The rows lie behind the model, and widen as the camera's view does.
	turn := mgl32.Rotate3DY(t.frontYaw())
	spots, random := make([]mgl32.Vec3, 0, count), rand.New(rand.NewPCG(4, 4))
	for row := 0; len(spots) < count; row++ {
		columns := frontRow(count) + row
		for column := range columns {
			x, z := float32(column)-float32(columns-1)/2, -float32(row)
			if x == 0 && z == 0 || len(spots) == count {
				continue
			}
			spot := turn.Mul3x1(mgl32.Vec3{x + 0.2*random.Float32() - 0.1, 0, z + 0.2*random.Float32()}).Mul(Spacing(t.box))
			spots = append(spots, mgl32.Vec3{spot.X(), t.ground, spot.Z()})
		}
	}
	random.Shuffle(count, func(i, j int) { spots[i], spots[j] = spots[j], spots[i] })
	return t.At(spots, clips, 1)
}

// frontYaw returns the angle about +Y from +Z to the way that the model faces.
func (t *Troupe) frontYaw() float32 {
	front := t.rig.Model().Facing()
	return float32(math.Atan2(float64(front.X()), float64(front.Z())))
}

func frontRow(count int) int { return int(math.Ceil(0.45*math.Sqrt(float64(count)))) | 1 }

// parade walks in rings that turn in both directions, so that nobody collides.
func (t *Troupe) parade(count int) (*Crowd, error) {
	const lane, gap = 1.15, 1.55 // In metres, between rings and along them.
	walk, walkErr := t.newGait("walk")
	run, runErr := t.newGait("run")
	if err := errors.Join(walkErr, runErr); err != nil {
		return nil, err
	}
	c := &Crowd{troupe: t}
	var err error
	random := rand.New(rand.NewPCG(5, 5))
	for ring := 1; err == nil && len(c.Characters) < count; ring++ {
		radius, g := 0.8+lane*float64(ring), walk
		if ring%6 == 5 {
			g = run
		}
		speed, start := g.speed*(0.9+0.2*random.Float64()), random.Float64()
		places := min(int(2*math.Pi*radius/(gap*math.Sqrt(g.speed/walk.speed))), count-len(c.Characters))
		for i := range places {
			w := walker{radius: radius + 0.2*random.Float64(), angle: 2 * math.Pi * (start + float64(i) + 0.35*random.Float64()) / float64(places)}
			if w.member, err = t.spawn(random.Uint64(), g.clip); err != nil {
				break
			}
			w.turn = speed / radius * float64(1-ring%2*2)
			// Each steps as fast as its own legs need to keep up, so that no foot slides.
			w.SetSpeed(g.onTheSpot, math.Abs(w.turn)*w.radius/(g.speed*float64(w.Stride()*w.size.Z())))
			c.Characters, c.walkers = append(c.Characters, w.Character), append(c.walkers, w)
		}
		reach := float32(radius + lane/2)
		c.Box = sinew.Box{Min: mgl32.Vec3{-reach, 0, -reach}, Max: mgl32.Vec3{reach, 1.2 * t.box.Max.Y(), reach}}
	}
	if err != nil {
		c.Remove()
		return nil, err
	}
	c.Move(0)
	return c, nil
}

type gait struct {
	clip, onTheSpot *sinew.Clip
	speed           float64 // In metres a second.
}

func (t *Troupe) newGait(name string) (g gait, err error) {
	if g.clip, err = t.rig.Clip(name); err != nil {
		return g, err
	}
	keys, err := g.clip.Source()
	if err != nil {
		return g, err
	}
	g.speed = float64(keys.Motion(t.rootOf(keys), skeleton.AxisX|skeleton.AxisZ).Between(0, keys.Duration).Translation.Len()) / keys.Duration
	g.onTheSpot, err = t.InPlace(g.clip)
	return g, err
}

// Move takes those who walk some seconds further on.
func (c *Crowd) Move(seconds float64) {
	c.placements = c.placements[:0]
	for i := range c.walkers {
		w := &c.walkers[i]
		w.angle += w.turn * seconds
		sin, cos := math.Sincos(w.angle)
		position := mgl32.Vec3{float32(w.radius * sin), 0, float32(w.radius * cos)}
		c.placements = append(c.placements, w.stand(position, w.angle+math.Copysign(math.Pi/2, w.turn)))
	}
	c.troupe.svc.Place(c.Characters[:len(c.walkers)], c.placements)
}

// Camera returns a view of the crowd: all of one that stands, and from among one that walks.
func (c *Crowd) Camera(aspect float32) render.Camera {
	if len(c.walkers) == 0 {
		return c.overRows(aspect)
	}
	radius := c.Box.Max.X()
	return render.Camera{Target: mgl32.Vec3{0, 0.9, 0.3 * min(radius, 20)}, Pitch: 0.3, FieldOfView: 0.62, Distance: 7.5 + 0.4*min(radius, 30)}
}

// overRows puts the front row across the bottom of the picture, or frames a crowd too small to fill it.
func (c *Crowd) overRows(aspect float32) render.Camera {
	camera := render.Camera{Yaw: c.troupe.frontYaw(), Pitch: 0.44, FieldOfView: 0.62}
	if len(c.Characters) < 60 {
		return camera.Framing(library.Grow(c.Box, c.troupe.box.Min, c.troupe.box.Max), aspect)
	}
	_, towardsCorner := camera.Ray(1, -0.88, min(aspect, 16.0/9))
	right, _, back := camera.Axes()
	half := float32(frontRow(len(c.Characters))+3) / 2 * Spacing(c.troupe.box)
	eye := mgl32.Vec3{0, c.Box.Min.Y(), 0}.Add(right.Mul(half)).Sub(towardsCorner.Mul(half / towardsCorner.Dot(right)))
	camera.Distance = (eye.Y() - c.Box.Min.Y()) / back.Y()
	camera.Target = eye.Sub(back.Mul(camera.Distance))
	return camera
}

// Remove removes the characters. A nil crowd has none.
func (c *Crowd) Remove() {
	if c == nil {
		return
	}
	for _, character := range c.Characters {
		character.Remove()
	}
	c.Characters, c.walkers = nil, nil
}
