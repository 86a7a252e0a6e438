package meshopt

import (
	"encoding/binary"
	"math"
)

// AppendOctahedral appends a direction in the 8 bytes that the filter OCTAHEDRAL takes,
// with up to 16 bits for each of two coordinates. W is from -1 to 1. No direction gives +Z.
func AppendOctahedral(dst []byte, x, y, z, w float64, bits int) []byte {
	if size := math.Abs(x) + math.Abs(y) + math.Abs(z); size > 0 {
		x, y = x/size, y/size
	}
	if z < 0 {
		x, y = math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
	}
	one := float64(int(1)<<(bits-1) - 1)
	return appendShorts(dst, round(x*one), round(y*one), int32(one), round(w*math.MaxInt16))
}

// AppendQuaternion appends a rotation in the 8 bytes that the filter QUATERNION takes,
// with 4 to 16 bits for each of three components. It may come back negated.
func AppendQuaternion(dst []byte, q [4]float64, bits int) []byte {
	largest, square := 3, 0.0
	for i, component := range q {
		square += float64(component * component)
		if math.Abs(component) > math.Abs(q[largest]) {
			largest = i
		}
	}
	one := int32(1)<<(bits-1) - 1
	var scale float64
	if square > 0 {
		scale = math.Copysign(math.Sqrt2*float64(one)/math.Sqrt(square), q[largest])
	}
	other := func(i int) int32 { return round(q[(largest+i)%4] * scale) }
	return appendShorts(dst, other(1), other(2), other(3), one&^3|int32(largest))
}

// AppendExponential appends a finite number in the 4 bytes that the filter EXPONENTIAL takes, as a
// multiple of 2^exponent, or of a higher power where 24 bits need that. It also returns what will be read.
func AppendExponential(dst []byte, value float32, exponent int) ([]byte, float32) {
	const mantissaBits, mostExponent = 23, 100 // The extension allows no exponent beyond ±100.
	_, top := math.Frexp(float64(value))
	if exponent = max(exponent, -mostExponent); value != 0 {
		exponent = min(max(exponent, top-mantissaBits), mostExponent)
	}
	const most = 1<<mantissaBits - 1
	mantissa := int32(min(max(math.Round(math.Ldexp(float64(value), -exponent)), -most), most))
	return binary.LittleEndian.AppendUint32(dst, uint32(exponent)<<24|uint32(mantissa)&0xffffff), float32(math.Ldexp(float64(mantissa), exponent))
}

func appendShorts(dst []byte, values ...int32) []byte {
	for _, value := range values {
		dst = binary.LittleEndian.AppendUint16(dst, uint16(value))
	}
	return dst
}
