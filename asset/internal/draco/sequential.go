// Sequential connectivity: the indices in their first order, either as they are or
// as entropy-coded differences.

package draco

import (
	"fmt"
	"math"
)

func (d *decoder) readSequential() error {
	const compressed, plain = 0, 1
	faces, points, method := d.count(), d.count(), d.uint8()
	if err := d.reserveFaces(faces); err != nil {
		return err
	}
	if err := d.setPoints(int64(points)); err != nil {
		return err
	}
	switch method {
	case compressed:
		d.mesh.Indices = d.compressedIndices(3 * faces)
	case plain:
		d.mesh.Indices = d.plainIndices(3*faces, points)
	default:
		return fmt.Errorf("unknown index coding %d", method)
	}
	for i, index := range d.mesh.Indices {
		if index >= uint32(points) {
			return fmt.Errorf("face %d uses point %d, but there are %d points", i/3, index, points)
		}
	}
	return nil
}

func (r *reader) compressedIndices(count int) []uint32 {
	steps := make([]int32, count)
	r.symbols(steps, 1)
	indices := make([]uint32, count)
	var index uint32
	for i, step := range steps {
		if step&1 == 0 {
			index += uint32(step) >> 1
		} else {
			index -= uint32(step) >> 1
		}
		indices[i] = index
	}
	return indices
}

func (r *reader) plainIndices(count, points int) []uint32 {
	if count > len(r.data) {
		r.fail(errShort)
		return nil
	}
	indices := make([]uint32, count)
	for i := range indices {
		switch {
		case points < 1<<8:
			indices[i] = r.uint(1)
		case points < 1<<16:
			indices[i] = r.uint(2)
		case points < 1<<21:
			indices[i] = r.varint(math.MaxUint32)
		default:
			indices[i] = r.uint(4)
		}
	}
	return indices
}
