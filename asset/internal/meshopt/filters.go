// Filters: transforms, in place, from a form that compresses well to the one that
// accessors read. Products are converted before they are added, so that no
// processor fuses the two steps and every one gives the same bytes.

package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
)

// chooseFilter returns the function that applies the named filter to a whole buffer.
func chooseFilter(name string, stride int) (func(data []byte), error) {
	var filter func(v [4]int32, width int) [4]int32
	switch name {
	case "NONE":
		return func([]byte) {}, nil
	case "EXPONENTIAL":
		return exponential, nil
	case "OCTAHEDRAL":
		filter = octahedral
	case "COLOR":
		filter = color
	case "QUATERNION":
		if stride != 8 {
			return nil, fmt.Errorf("filter QUATERNION needs a byteStride of 8, not %d", stride)
		}
		filter = quaternion
	default:
		return nil, fmt.Errorf("unknown filter %q", name)
	}
	switch stride {
	case 4:
		return func(data []byte) { mapBytes(data, filter) }, nil
	case 8:
		return func(data []byte) { mapShorts(data, filter) }, nil
	}
	return nil, fmt.Errorf("filter %s needs a byteStride of 4 or 8, not %d", name, stride)
}

// mapBytes passes each vector of four signed bytes through filter.
func mapBytes(data []byte, filter func(v [4]int32, width int) [4]int32) {
	for ; len(data) >= 4; data = data[4:] {
		var v [4]int32
		for i := range v {
			v[i] = int32(int8(data[i]))
		}
		for i, component := range filter(v, 8) {
			data[i] = byte(component)
		}
	}
}

// mapShorts passes each vector of four signed 16-bit numbers through filter.
func mapShorts(data []byte, filter func(v [4]int32, width int) [4]int32) {
	for ; len(data) >= 8; data = data[8:] {
		var v [4]int32
		for i := range v {
			v[i] = int32(int16(binary.LittleEndian.Uint16(data[2*i:])))
		}
		for i, component := range filter(v, 16) {
			binary.LittleEndian.PutUint16(data[2*i:], uint16(component))
		}
	}
}

// octahedral turns a point of an unfolded octahedron, whose radius is v[2], into a unit vector.
func octahedral(v [4]int32, width int) [4]int32 {
	x, y := float64(v[0]), float64(v[1])
	z := float64(v[2]) - math.Abs(x) - math.Abs(y)
	if z < 0 { // The lower half is folded out over the corners.
		x -= math.Copysign(z, x)
		y -= math.Copysign(z, y)
	}
	length := math.Sqrt(x*x + y*y + z*z) // The sum is exact, fused or not.
	if length == 0 {
		return v
	}
	scale := float64(int32(1)<<(width-1)-1) / length
	return [4]int32{round(x * scale), round(y * scale), round(z * scale), v[3]}
}

// quaternion restores the largest component of a unit quaternion from the other three.
// The low two bits of v[3] say which it is, and the rest give the scale of the others.
func quaternion(v [4]int32, _ int) (q [4]int32) {
	largest := v[3] & 3
	scale := 1 / (math.Sqrt2 * float64(v[3]|3))
	square := 1.0
	for i, stored := range v[:3] {
		component := float64(stored) * scale
		square -= float64(component * component)
		q[(int(largest)+1+i)%4] = round(component * math.MaxInt16)
	}
	q[largest] = round(math.Sqrt(max(square, 0)) * math.MaxInt16)
	return q
}

// color turns YCoCg and alpha into RGBA. The highest set bit of v[3] marks the
// precision of all four, and alpha is in the bits below it.
func color(v [4]int32, width int) (rgba [4]int32) {
	full := int32(1)<<width - 1
	luma, orange, green, marked := v[0]&full, v[1], v[2], v[3]&full
	one := int32(1)<<bits.Len32(uint32(marked|1)) - 1
	alpha := marked & (one >> 1)
	scale := float64(full) / float64(one)
	for i, component := range [4]int32{luma + orange - green, luma + green, luma - orange - green, alpha<<1 | alpha&1} {
		rgba[i] = round(float64(min(max(component, 0), one)) * scale)
	}
	return rgba
}

// exponential turns each signed 24-bit mantissa and 8-bit exponent into a float32.
func exponential(data []byte) {
	for ; len(data) >= 4; data = data[4:] {
		word := int32(binary.LittleEndian.Uint32(data))
		power := math.Float64frombits(uint64(word>>24+1023) << 52)
		binary.LittleEndian.PutUint32(data, math.Float32bits(float32(float64(word<<8>>8)*power)))
	}
}

func round(x float64) int32 {
	return int32(math.Round(x))
}
