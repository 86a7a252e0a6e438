// Package draco decodes the meshes of the glTF extension KHR_draco_mesh_compression:
// Draco bitstream 2.2, with sequential or Edgebreaker connectivity. It also reads
// sequential point clouds, as meshes with no triangles.
//
// Any input is safe to decode. Time and memory are in proportion to the size of
// the input and of the result, and [Limits] bounds the result.
package draco

import (
	"errors"
	"fmt"
	"math"
)

// Limits bounds what [Decode] may return. A field of zero allows none.
type Limits struct {
	Points int
	Faces  int
	Bytes  int // Of all attribute data, plus 4 for each index.
}

// ErrLimit is wrapped by the error for a mesh that is past its [Limits].
var ErrLimit = errors.New("over the limit")

// A Mesh is a list of points and the triangles between them, both in the order
// that Draco's own decoder gives, which uncompressed morph targets rely on.
type Mesh struct {
	Points     int
	Indices    []uint32 // Three for each triangle, all below Points.
	Attributes []Attribute
}

// Attribute returns the attribute with the given unique id, or nil.
func (m *Mesh) Attribute(id uint32) *Attribute {
	for i := range m.Attributes {
		if m.Attributes[i].ID == id {
			return &m.Attributes[i]
		}
	}
	return nil
}

// An Attribute holds one value for each point.
type Attribute struct {
	ID         uint32 // The unique id by which the extension names it.
	Type       DataType
	Components int
	Data       []byte // Little-endian with no padding: Points*Components*Type.Size() bytes.
}

// A DataType is the type of an attribute's components.
type DataType uint8

// The data types that glTF has a use for, with the numbers that the stream gives them.
const (
	Int8    DataType = 1
	Uint8   DataType = 2
	Int16   DataType = 3
	Uint16  DataType = 4
	Int32   DataType = 5
	Uint32  DataType = 6
	Float32 DataType = 9
)

// Size returns the bytes in one component, or 0 if the type is none of the above.
func (t DataType) Size() int {
	switch t {
	case Int8, Uint8:
		return 1
	case Int16, Uint16:
		return 2
	case Int32, Uint32, Float32:
		return 4
	}
	return 0
}

// Decode returns the mesh that src starts with. Metadata is skipped, and the
// result shares no memory with src.
func Decode(src []byte, limits Limits) (*Mesh, error) {
	d := decoder{reader: reader{data: src}, limits: limits}
	for _, stage := range []struct {
		name string
		run  func() error
	}{
		{"header", d.readHeader},
		{"connectivity", d.readConnectivity},
		{"attributes", d.readAttributes},
	} {
		if err := d.cause(stage.run()); err != nil {
			return nil, fmt.Errorf("draco: %s: %w", stage.name, err)
		}
	}
	return &d.mesh, nil
}

// An encoding is the header's geometry type, then its method.
type encoding [2]byte

var (
	sequentialCloud = encoding{0, 0}
	kdTreeCloud     = encoding{0, 1}
	sequentialMesh  = encoding{1, 0}
	edgebreakerMesh = encoding{1, 1}
)

type decoder struct {
	reader
	limits   Limits
	reserved int64 // Bytes counted against the limit.
	encoding encoding
	mesh     Mesh

	// Only an Edgebreaker mesh has these.
	surface   *cornerTable
	seams     []seams
	positions [][3]int32 // Of each point, still quantised; nil until they are decoded.
}

func (d *decoder) readHeader() error {
	const magic, hasMetadata = "DRACO", 0x8000
	if string(d.bytes(len(magic))) != magic {
		return errors.New("this is not Draco data")
	}
	major, minor := d.uint8(), d.uint8()
	d.encoding = encoding{d.uint8(), d.uint8()}
	if major != 2 || minor != 2 && (minor != 3 || d.encoding[0] != sequentialCloud[0]) {
		return fmt.Errorf("bitstream version %d.%d is not the 2.2 that glTF uses; compress the model again", major, minor)
	}
	if d.uint(2)&hasMetadata != 0 {
		d.skipMetadata()
	}
	return nil
}

func (d *decoder) readConnectivity() error {
	switch d.encoding {
	case edgebreakerMesh:
		return d.readEdgebreaker()
	case sequentialMesh:
		return d.readSequential()
	case sequentialCloud:
		return d.setPoints(int64(d.uint(4)))
	case kdTreeCloud:
		return errors.New("k-d tree point clouds are not supported")
	}
	return fmt.Errorf("unknown geometry type %d or method %d", d.encoding[0], d.encoding[1])
}

func checkLimit(count int64, what string, limit int) error {
	if count > int64(limit) {
		return fmt.Errorf("%d %s are %w of %d", count, what, ErrLimit, limit)
	}
	return nil
}

func (d *decoder) setPoints(count int64) error {
	d.mesh.Points = int(count)
	return checkLimit(count, "points", min(d.limits.Points, math.MaxInt32))
}

func (d *decoder) reserveFaces(count int) error {
	if err := checkLimit(int64(count), "faces", min(d.limits.Faces, math.MaxInt32/3)); err != nil {
		return err
	}
	return d.reserveBytes(int64(count) * 3 * 4)
}

func (d *decoder) checkBytes(count int64) error {
	return checkLimit(d.reserved+count, "decoded bytes", d.limits.Bytes)
}

func (d *decoder) reserveBytes(count int64) error {
	err := d.checkBytes(count)
	d.reserved += count
	return err
}
