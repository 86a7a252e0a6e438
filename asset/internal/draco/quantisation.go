// From stored integers to an attribute's bytes. Floats are rounded after each step,
// so that every processor gives the same bits as Draco's own decoder.

package draco

import (
	"encoding/binary"
	"fmt"
	"math"
)

const maxQuantisationBits = 30

// narrow keeps the low size bytes of each value.
func narrow(values []int32, size int) []byte {
	data := make([]byte, 0, len(values)*size)
	for _, value := range values {
		for i := range size {
			data = append(data, byte(value>>(8*i)))
		}
	}
	return data
}

// dequantise reads the cube that values are a grid over, and returns them as floats.
func (r *reader) dequantise(values []int32, components int) []byte {
	origin := make([]float32, components)
	for i := range origin {
		origin[i] = r.float32()
	}
	size := r.float32()
	step := size / float32(r.largestQuantised(1))
	data := make([]byte, 0, 4*len(values))
	for ; len(values) > 0; values = values[components:] {
		for i, low := range origin {
			data = appendFloat(data, float32(float32(values[i])*step)+low)
		}
	}
	return data
}

// unitNormals reads the precision of pairs of octahedral coordinates, and returns them as vectors.
func (r *reader) unitNormals(values []int32) []byte {
	step := 2 / float32(r.largestQuantised(2)-1)
	data := make([]byte, 0, 6*len(values))
	for ; len(values) > 0; values = values[2:] {
		y := float32(float32(values[0])*step) - 1
		z := float32(float32(values[1])*step) - 1
		x := 1 - max(y, -y) - max(z, -z)
		if x < 0 { // This half is folded out over the corners.
			y, z = towardsZero(y, -x), towardsZero(z, -x)
		}
		square := float32(x*x) + float32(y*y) + float32(z*z)
		scale := 1 / float32(math.Sqrt(float64(square)))
		data = appendFloat(appendFloat(appendFloat(data, x*scale), y*scale), z*scale)
	}
	return data
}

// largestQuantised reads a number of bits, and returns the largest value that they hold.
func (r *reader) largestQuantised(minBits uint8) int32 {
	bits := r.uint8()
	if bits < minBits || bits > maxQuantisationBits {
		r.fail(fmt.Errorf("values cannot be quantised to %d bits", bits))
	}
	return 1<<bits - 1
}

func towardsZero(value, distance float32) float32 {
	if value < 0 {
		return value + distance
	}
	return value - distance
}

func appendFloat(data []byte, value float32) []byte {
	return binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
}
