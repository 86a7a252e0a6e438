package meshopt

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func decoded(t *testing.T, stream []byte, count, stride int, mode, filter string) []byte {
	t.Helper()
	dst := make([]byte, count*stride)
	if err := Decode(dst, count, stride, stream, mode, filter); err != nil {
		t.Fatal(err)
	}
	return dst
}

func TestAttributesComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, stride := range []int{4, 12, 32, 36, 256} {
		for _, count := range []int{1, 15, 16, 17, 256, 257, 600} {
			data := make([]byte, count*stride)
			for i := stride; i < len(data); i++ { // Each byte of an element moves by steps of another size.
				data[i] = data[i-stride] + byte(random.IntN(1<<(i%stride%9)))
			}
			if got := decoded(t, EncodeAttributes(data, stride), count, stride, "ATTRIBUTES", ""); !bytes.Equal(got, data) {
				t.Errorf("%d elements of %d bytes differ", count, stride)
			}
		}
	}
}

func TestTrianglesComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 400 {
		spread, indices := []int{2, 5, 20, 1 << 30}[trial%4], make([]uint32, 3*(1+random.IntN(80)))
		for i := range indices { // A small spread gives shared edges, and triangles that repeat a corner.
			indices[i] = uint32(i/3*(trial%3) + random.IntN(spread))
		}
		got := make([]uint32, len(indices))
		if _, err := binary.Decode(decoded(t, EncodeTriangles(indices), len(got), 4, "TRIANGLES", ""), binary.LittleEndian, got); err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(got); i += 3 {
			twice := slices.Repeat(indices[i:i+3], 2)
			if !slices.ContainsFunc([]int{0, 1, 2}, func(turn int) bool { return slices.Equal(twice[turn:turn+3], got[i:i+3]) }) {
				t.Fatalf("trial %d: triangle %d is %v, want %v", trial, i/3, got[i:i+3], indices[i:i+3])
			}
		}
	}
}

func TestFiltersRoundWithinTheirBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// apart returns the distance of the unit vector that a filter gives from another, or from its negative.
	apart := func(data []byte, filter string, want []float64, sign float64) float64 {
		got := decoded(t, EncodeAttributes(data, 8), 1, 8, "ATTRIBUTES", filter)
		var size, square float64
		for _, x := range want {
			size = math.Hypot(size, x)
		}
		for i, x := range want {
			square += math.Pow(float64(int16(binary.LittleEndian.Uint16(got[2*i:])))/math.MaxInt16-sign*x/size, 2)
		}
		return math.Sqrt(square)
	}
	for range 2000 {
		q := [4]float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		if off := apart(AppendOctahedral(nil, q[0], q[1], q[2], 1, 10), "OCTAHEDRAL", q[:3], 1); off > 2.5/511 {
			t.Fatalf("the direction %v is off by %v", q[:3], off)
		}
		rotation := AppendQuaternion(nil, q, 16)
		if off := min(apart(rotation, "QUATERNION", q[:], 1), apart(rotation, "QUATERNION", q[:], -1)); off > 2.5/32767 {
			t.Fatalf("the rotation %v is off by %v", q, off)
		}
		value := float32(math.Ldexp(q[0], random.IntN(60)-30))
		data, rounded := AppendExponential(nil, value, -10)
		got := math.Float32frombits(binary.LittleEndian.Uint32(decoded(t, EncodeAttributes(data, 4), 1, 4, "ATTRIBUTES", "EXPONENTIAL")))
		if got != rounded || math.Abs(float64(got-value)) > max(0x1p-11, 0x1p-22*math.Abs(float64(value))) {
			t.Fatalf("%v comes back as %v, and %v was promised", value, got, rounded)
		}
	}
}
