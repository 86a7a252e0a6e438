package fbx

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/fbx/record"
	"github.com/sinew/sinew/skeleton"
)

// A slider is the property that drives a channel: an object's own DeformPercent or,
// before version 7.2, a property of the geometry that is named as the shape is.
type slider struct {
	object   *object
	property string
}

const percentName = "DeformPercent"

// A channel is one control of a blend shape. It goes through its shapes, of which all but the last are in-betweens.
type channel struct {
	slider
	name   string
	rest   float64   // In percent.
	places []float64 // For each shape, the percent at which it is full.
	stops  []float64 // The places and 0, sorted, each once.
}

// A morph is one shape of a channel.
type morph struct {
	channel *channel
	shape   int
}

func (m morph) name() string {
	if m.shape == len(m.channel.places)-1 {
		return m.channel.name
	}
	return fmt.Sprintf("%s@%.4g", m.channel.name, m.channel.places[m.shape])
}

// weight returns a shape's weight with the slider at some percent. Past either end, the last two stops go on.
func (c *channel) weight(shape int, percent float64) float64 {
	if len(c.stops) < 2 {
		return 0
	}
	above, _ := slices.BinarySearch(c.stops, percent)
	above = min(max(above, 1), len(c.stops)-1)
	low, high := c.stops[above-1], c.stops[above]
	switch c.places[shape] {
	case high:
		return (percent - low) / (high - low)
	case low:
		return (high - percent) / (high - low)
	}
	return 0
}

func (r *reader) restPercent(at slider) float64 {
	if p := r.properties(at.object); p.hasOwn(at.property) || at.property != percentName {
		return p.number(at.property, 0)
	}
	stated := at.object.Child(percentName).Values()
	return stated.Float()
}

// readMorphs gives a geometry's parts a target for each shape.
func (r *reader) readMorphs(g *geometry, geometry *object) (morphs []morph, err error) {
	for _, deformer := range geometry.sourcesOf("Deformer", "BlendShape") {
		if err := r.visit(deformer); err != nil {
			return nil, err
		}
		for _, source := range deformer.sourcesOf("Deformer", "BlendShapeChannel") {
			c, err := r.readChannel(g, source)
			if err := r.check(source, err); err != nil {
				return nil, err
			}
			for shape := range c.places {
				morphs = append(morphs, morph{c, shape})
			}
		}
	}
	for shape := range geometry.Children() {
		if !shape.Is("Shape") {
			continue
		}
		c := r.newChannel(slider{geometry, string(shape.Bytes())}, string(r.Text(shape.Bytes())))
		c.places, c.stops = []float64{100}, []float64{0, 100}
		if err := r.addTarget(g, shape, nil); err != nil {
			return nil, err
		}
		morphs = append(morphs, morph{c, 0})
	}
	return morphs, nil
}

func (r *reader) newChannel(at slider, name string) *channel {
	return &channel{slider: at, name: name, rest: r.restPercent(at), stops: []float64{0}}
}

func (r *reader) readChannel(g *geometry, source *object) (*channel, error) {
	c := r.newChannel(slider{source, percentName}, r.nameOf(source))
	shapes, full := source.sourcesOf("Geometry", "Shape"), record.Array[float64](source.Child("FullWeights"))
	if err := r.visit(append(shapes, source)...); err != nil {
		return nil, err
	}
	var shares []float64
	if r.fromBlender { // There, the percentages are those of a vertex group, one for each offset.
		shares, full = full, nil
	}
	for i, shape := range shapes {
		place := 100 * float64(i+1) / float64(len(shapes))
		if len(full) == len(shapes) && finite(full[i]) {
			place = full[i]
		}
		c.places = append(c.places, place)
		if err := r.addTarget(g, shape.Record, shares); err != nil {
			return nil, err
		}
	}
	c.stops = slices.Compact(slices.Sorted(slices.Values(append(c.stops, c.places...))))
	return c, nil
}

func (r *reader) addTarget(g *geometry, shape record.Record, shares []float64) error {
	points := record.Array[int32](shape.Child("Indexes"))
	offsets, normals := record.Array[float64](shape.Child("Vertices")), record.Array[float64](shape.Child("Normals"))
	if len(offsets) != 3*len(points) {
		return fmt.Errorf("a shape has %d numbers for %d vertices", len(offsets), len(points))
	}
	if len(normals) != len(offsets) || g.normals.values == nil || slices.ContainsFunc(normals, func(n float64) bool { return !finite(n) }) {
		normals = nil
	}
	if err := r.Reserve(1+len(g.parts), 128); err != nil {
		return err
	}
	for _, part := range g.parts {
		part.Targets = append(part.Targets, skeleton.Target{})
	}
	seen := make(map[int32]bool, len(points))
	for i, point := range points {
		if point < 0 || int(point) >= len(g.points) || seen[point] {
			continue
		}
		seen[point] = true
		share := 1.0
		if len(shares) == len(points) {
			share = shares[i] / 100
		}
		var turn mgl32.Vec3
		offset := narrow(g.linear.Mul3x1(mgl64.Vec3(offsets[3*i:])).Mul(share))
		if !finite(offset[0]) || !finite(offset[1]) || !finite(offset[2]) {
			return errors.New("a shape's offset is not finite (NaN or infinity)")
		}
		if normals != nil {
			turn = narrow(g.turn.Mul3x1(mgl64.Vec3(normals[3*i:])).Mul(share))
		}
		for at := g.latest[point]; at >= 0; at = g.copies[at].earlier {
			part := g.parts[g.copies[at].part]
			target := &part.Targets[len(part.Targets)-1]
			err := errors.Join(r.setOffset(&target.Positions, part, g.copies[at].vertex, offset), r.setOffset(&target.Normals, part, g.copies[at].vertex, turn))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// setOffset makes a target's attribute only once it is needed, since most shapes leave most parts alone.
func (r *reader) setOffset(offsets *[]mgl32.Vec3, part *meshPart, vertex int32, offset mgl32.Vec3) error {
	if offset == (mgl32.Vec3{}) {
		return nil
	}
	if *offsets == nil {
		if err := r.Reserve(len(part.Positions), 12); err != nil {
			return err
		}
		*offsets = make([]mgl32.Vec3, len(part.Positions))
	}
	(*offsets)[vertex] = offset
	return nil
}
