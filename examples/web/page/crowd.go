//go:build js

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/skeleton"
)

// A crowd is characters of one model in a spiral, which take its clips in turn.
type crowd struct {
	svc      *sinew.Service
	rig      *sinew.Rig
	box      sinew.Box // Of one character at rest.
	vertices int       // Of one character.
	members  []sinew.Character
}

func newCrowd(svc *sinew.Service, model *skeleton.Model) (*crowd, error) {
	c := &crowd{svc: svc}
	for _, mesh := range model.Meshes {
		for _, p := range mesh.Primitives {
			c.vertices += len(p.Positions)
		}
	}
	if c.vertices == 0 {
		return nil, errors.New("it has no meshes")
	}
	var err error
	if c.rig, err = svc.Add(model); err != nil {
		return nil, err
	}
	sample, err := svc.Spawn(c.rig)
	if err != nil {
		c.rig.Remove()
		return nil, err
	}
	c.box = sample.Bounds()
	sample.Remove()
	return c, nil
}

// radius is how far from the middle a member stands.
func (c *crowd) radius(index int) float32 {
	return 0.4 * c.box.Max.Sub(c.box.Min).Len() * float32(math.Sqrt(float64(index)))
}

func (c *crowd) resize(count int) error {
	const goldenAngle, mostSkinned = 2.39996, 4 << 20
	for len(c.members) > count {
		c.members[len(c.members)-1].Remove()
		c.members = c.members[:len(c.members)-1]
	}
	// Skinned vertices serve every pass, but take 24 bytes each.
	if err := c.svc.SetOutput(sinew.Output{SkinInShader: count*c.vertices > mostSkinned}); err != nil {
		return err
	}
	for i := len(c.members); i < count; i++ {
		member, err := c.svc.Spawn(c.rig)
		if err != nil {
			return err
		}
		sin, cos := math.Sincos(goldenAngle * float64(i))
		member.Place(mgl32.Translate3D(c.radius(i)*float32(sin), 0, c.radius(i)*float32(cos)))
		if clips := c.rig.Clips(); len(clips) > 0 {
			member.Play(clips[i%len(clips)], sinew.At(0.37*float64(i)))
		}
		c.members = append(c.members, member)
	}
	return nil
}

func (c *crowd) scene(aspect float32) *forward.Scene {
	reach := mgl32.Vec3{1, 0, 1}.Mul(c.radius(len(c.members) - 1))
	scene := forward.NewScene(sinew.Box{Min: c.box.Min.Sub(reach), Max: c.box.Max.Add(reach)}, aspect)
	scene.Camera.Pitch = 0.35
	scene.Camera = scene.Camera.Framing(sinew.Box{Min: c.box.Min.Sub(reach.Mul(0.6)), Max: c.box.Max.Add(reach.Mul(0.6))}, aspect)
	return scene
}

// describe reads a member back from the GPU, as JSON. It waits, and the page goes on meanwhile.
func (c *crowd) describe(index int) string {
	var d struct {
		Error    string `json:",omitempty"`
		Clip     int
		Time     float64
		Palette  [][3]mgl32.Vec4 // For each joint of the first mesh.
		Vertices []sinew.Vertex  // Of its first primitive.
	}
	index = min(max(index, 0), len(c.members)-1)
	for play := range c.members[index].Playing() {
		d.Clip, d.Time = slices.Index(c.rig.Clips(), play.Clip), play.Time
	}
	if drawn, err := c.members[index].Read(); err != nil {
		d.Error = err.Error()
	} else {
		for _, entry := range c.rig.PaletteIndices(0) {
			d.Palette = append(d.Palette, drawn.Palette[entry])
		}
		d.Vertices = drawn.Vertices(0, 0).Surface
	}
	text, err := json.Marshal(d)
	if err != nil {
		return fmt.Sprintf(`{"Error": %q}`, err)
	}
	return string(text)
}
