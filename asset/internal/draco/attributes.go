// Attributes. They come in groups that share an order of values. A group stores each
// attribute's values, mostly as integers, and then what turns those back into floats.

package draco

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// How an attribute's values are stored.
const (
	storedRaw = iota
	storedAsIntegers
	storedQuantised
	storedAsNormals
)

type group struct {
	seams      seams // nil if the values belong to whole vertices.
	traversal  byte
	attributes []storedAttribute
}

type storedAttribute struct {
	Attribute
	isPosition bool
	storage    byte
	integers   []int32
}

func (a *Attribute) stride() int {
	return a.Components * a.Type.Size()
}

func (d *decoder) readAttributes() error {
	groups := make([]group, d.uint8())
	if d.surface != nil {
		for i := range groups {
			if err := d.readGroupOrder(&groups[i]); err != nil {
				return err
			}
		}
	}
	for i := range groups {
		if err := d.readGroupHeader(&groups[i]); err != nil {
			return err
		}
	}
	for i := range groups {
		if err := d.readGroupValues(&groups[i]); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) readGroupOrder(g *group) error {
	const perVertex, perCorner = 0, 1
	seamSet, element := int(int8(d.uint8())), d.uint8()
	g.traversal = d.uint8()
	switch {
	case g.traversal != depthFirst && g.traversal != predictionDegree:
		return fmt.Errorf("unknown traversal %d", g.traversal)
	case element == perVertex:
		return nil
	case element != perCorner:
		return fmt.Errorf("unknown kind of element %d", element)
	case seamSet < 0 || seamSet >= len(d.seams):
		return fmt.Errorf("there is no set of seams numbered %d", seamSet)
	}
	g.seams = d.seams[seamSet]
	return nil
}

func (d *decoder) readGroupHeader(g *group) error {
	const position = 0
	count := d.count()
	if count == 0 {
		return errors.New("a group has no attributes")
	}
	for ; count > 0; count-- {
		var a storedAttribute
		a.isPosition = d.uint8() == position
		a.Type, a.Components = DataType(d.uint8()), int(d.uint8())
		d.uint8() // Whether it is normalised, which the accessor also says.
		a.ID = d.varint(math.MaxUint32)
		if a.stride() == 0 || d.err != nil {
			return fmt.Errorf("id %d: %d components of data type %d are not supported", a.ID, a.Components, a.Type)
		}
		if err := d.reserveBytes(int64(d.mesh.Points) * int64(a.stride())); err != nil {
			return err
		}
		g.attributes = append(g.attributes, a)
	}
	for i := range g.attributes {
		a := &g.attributes[i]
		if a.storage = d.uint8(); !a.suitsStorage() {
			return fmt.Errorf("id %d: storage %d cannot hold %d components of data type %d", a.ID, a.storage, a.Components, a.Type)
		}
	}
	return nil
}

func (a *storedAttribute) suitsStorage() bool {
	switch a.storage {
	case storedAsIntegers:
		return a.Type != Float32
	case storedQuantised:
		return a.Type == Float32
	case storedAsNormals:
		return a.Type == Float32 && a.Components == 3
	}
	return a.storage == storedRaw
}

// An order says which stored value, or entry, each point has.
type order struct {
	*traversal // nil if the entries are in the order of the points.
	entryCount int
	ofPoint    []int32 // nil along with the traversal.
}

func (d *decoder) orderOf(g *group) *order {
	if d.surface == nil {
		return &order{entryCount: d.mesh.Points}
	}
	surface := d.surface
	if g.seams != nil {
		surface = surface.cutAlong(g.seams)
	}
	t := traverse(surface, g.traversal)
	o := &order{traversal: t, entryCount: len(t.corners), ofPoint: make([]int32, d.mesh.Points)}
	for c, point := range d.mesh.Indices {
		o.ofPoint[point] = int32(t.entryAt(corner(c)))
	}
	return o
}

// spread returns the value of each point, given that of each entry.
func (o *order) spread(values []byte, stride int) []byte {
	if o.traversal == nil {
		return values
	}
	data := make([]byte, 0, len(o.ofPoint)*stride)
	for _, entry := range o.ofPoint {
		data = append(data, values[int(entry)*stride:][:stride]...)
	}
	return data
}

func (d *decoder) readGroupValues(g *group) error {
	o := d.orderOf(g)
	for i := range g.attributes {
		a := &g.attributes[i]
		if d.readStored(a, o); d.err != nil {
			return d.blame(a)
		}
	}
	for i := range g.attributes {
		a := &g.attributes[i]
		switch a.storage {
		case storedAsIntegers:
			a.Data = narrow(a.integers, a.Type.Size())
		case storedQuantised:
			a.Data = d.dequantise(a.integers, a.Components)
		case storedAsNormals:
			a.Data = d.unitNormals(a.integers)
		}
		if d.err != nil {
			return d.blame(a)
		}
		a.Data, a.integers = o.spread(a.Data, a.stride()), nil
		d.mesh.Attributes = append(d.mesh.Attributes, a.Attribute)
	}
	return nil
}

// blame names the attribute in the reader's error.
func (d *decoder) blame(a *storedAttribute) error {
	d.err = fmt.Errorf("id %d: %w", a.ID, d.err)
	return d.err
}

func (d *decoder) readStored(a *storedAttribute, o *order) {
	if a.storage == storedRaw {
		a.Data = slices.Clone(d.bytes(o.entryCount * a.stride()))
		return
	}
	a.integers = d.readIntegers(a, o)
	if a.isPosition && a.Components == 3 && a.storage != storedAsNormals && d.positions == nil && d.err == nil {
		d.positions = make([][3]int32, len(o.ofPoint))
		for point, entry := range o.ofPoint {
			d.positions[point] = [3]int32(a.integers[3*int(entry):])
		}
	}
}
