package meshopt

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var casesPath = flag.String("cases", "testdata/cases.json", "the `file` of cases, as scripts/fixtures writes it")

// A fixture is one buffer, and the streams that meshoptimizer's encoder made of it.
type fixture struct {
	Name, Mode, Filter string
	Count, Stride      int
	Streams            [][]byte
	Want               []byte
}

func loadFixtures(tb testing.TB) (fixtures []fixture) {
	tb.Helper()
	data, err := os.ReadFile(*casesPath)
	if err != nil {
		tb.Fatal(err)
	}
	if err := json.Unmarshal(data, &fixtures); err != nil || len(fixtures) == 0 {
		tb.Fatalf("%s holds no cases: %v", *casesPath, err)
	}
	return fixtures
}

func (f *fixture) decode(src []byte) ([]byte, error) {
	dst := make([]byte, f.Count*f.Stride)
	return dst, Decode(dst, f.Count, f.Stride, src, f.Mode, f.Filter)
}

// matches allows the filters that round the one unit of difference that the extension grants them.
func (f *fixture) matches(got []byte) bool {
	if f.Filter == "NONE" || f.Filter == "EXPONENTIAL" {
		return bytes.Equal(got, f.Want)
	}
	component := func(data []byte, i int) int {
		value, width := int(data[i]), 8
		if f.Stride == 8 {
			value, width = int(binary.LittleEndian.Uint16(data[i:])), 16
		}
		if f.Filter != "COLOR" {
			value ^= 1 << (width - 1) // Puts signed numbers in order.
		}
		return value
	}
	for i := 0; i < len(got); i += f.Stride / 4 {
		if d := component(got, i) - component(f.Want, i); d < -1 || d > 1 {
			return false
		}
	}
	return true
}

func TestEncoderOutput(t *testing.T) {
	for _, f := range loadFixtures(t) {
		for i, src := range f.Streams {
			if got, err := f.decode(src); err != nil {
				t.Errorf("%s, stream %d: %v", f.Name, i, err)
			} else if !f.matches(got) {
				t.Errorf("%s, stream %d: wrong values", f.Name, i)
			}
		}
	}
}

func TestWrongLength(t *testing.T) {
	for _, f := range loadFixtures(t) {
		for i, src := range f.Streams {
			dst := make([]byte, len(f.Want))
			for size := range src {
				if Decode(dst, f.Count, f.Stride, src[:size:size], f.Mode, f.Filter) == nil {
					t.Errorf("%s, stream %d: accepted %d of %d bytes", f.Name, i, size, len(src))
				}
			}
			if _, err := f.decode(append(slices.Clone(src), 0)); err == nil {
				t.Errorf("%s, stream %d: accepted an extra byte", f.Name, i)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	padded := func(before []byte, zeros int, after ...byte) []byte {
		return slices.Concat(before, make([]byte, zeros), after)
	}
	for _, test := range []struct {
		size, count, stride int
		src                 []byte
		mode, filter, want  string
	}{
		{8, 1, 4, nil, "ATTRIBUTES", "", "do not make 8 bytes"},
		{0, 0, 0, nil, "ATTRIBUTES", "", "do not make 0 bytes"},
		{4, -1, -4, nil, "ATTRIBUTES", "", "do not make 4 bytes"},
		{4, 1, 4, nil, "attributes", "", `unknown mode "attributes"`},
		{4, 1, 4, nil, "ATTRIBUTES", "SEPIA", `unknown filter "SEPIA"`},
		{6, 1, 6, nil, "ATTRIBUTES", "", "multiple of 4"},
		{260, 1, 260, nil, "ATTRIBUTES", "", "up to 256"},
		{4, 1, 4, nil, "ATTRIBUTES", "QUATERNION", "byteStride of 8"},
		{12, 1, 12, nil, "ATTRIBUTES", "COLOR", "byteStride of 4 or 8"},
		{4, 1, 4, padded([]byte{0xa2}, 40), "ATTRIBUTES", "", "header byte 0xa2"},
		{4, 1, 4, padded([]byte{0xa1, 0xaa}, 23, 0x03), "ATTRIBUTES", "", "unknown mode 0x03"},
		{4, 1, 4, padded([]byte{0xa1, 0xaa}, 23, 0x11), "ATTRIBUTES", "", "unknown mode 0x11"},
		{8, 1, 8, nil, "INDICES", "", "byteStride of 2 or 4"},
		{4, 1, 4, nil, "INDICES", "COLOR", "takes no filter"},
		{4, 1, 4, padded([]byte{0xd1, 0x80, 0x80, 0x80, 0x80, 0x80}, 5), "INDICES", "", "longer than 5 bytes"},
		{4, 2, 2, nil, "TRIANGLES", "", "multiple of 3"},
		{6, 3, 2, padded([]byte{0xe1, 0x00}, 16), "TRIANGLES", "", "triangle 0: it reuses"},
		{12, 6, 2, padded([]byte{0xe1, 0xf0, 0x03}, 16), "TRIANGLES", "", "triangle 1: it reuses"},
		{6, 3, 2, padded([]byte{0xe1, 0xf0, 0x0f}, 15), "TRIANGLES", "", "code table"},
	} {
		err := Decode(make([]byte, test.size), test.count, test.stride, test.src, test.mode, test.filter)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want an error with %q", err, test.want)
		}
	}
}

// FuzzDecode checks that a stream that is accepted sets every byte of the output.
func FuzzDecode(f *testing.F) {
	for _, c := range loadFixtures(f) {
		for _, src := range c.Streams {
			f.Add(src, uint16(c.Count), uint8(c.Stride-1), c.Mode, c.Filter)
		}
	}
	f.Fuzz(func(t *testing.T, src []byte, count uint16, lastByte uint8, mode, filter string) {
		c := fixture{Mode: mode, Filter: filter, Count: int(count % 4096), Stride: int(lastByte) + 1}
		clean, err := c.decode(src)
		if err != nil {
			return
		}
		dirty := bytes.Repeat([]byte{0x5a}, len(clean))
		if err := Decode(dirty, c.Count, c.Stride, src, mode, filter); err != nil || !bytes.Equal(clean, dirty) {
			t.Errorf("the result depends on what the output held before (error: %v)", err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	fixtures := loadFixtures(b)
	for _, mode := range []string{"ATTRIBUTES", "TRIANGLES", "INDICES"} {
		f := fixtures[slices.IndexFunc(fixtures, func(f fixture) bool { return f.Mode == mode })]
		b.Run(mode, func(b *testing.B) {
			dst := make([]byte, len(f.Want))
			b.SetBytes(int64(len(dst)))
			for b.Loop() {
				if err := Decode(dst, f.Count, f.Stride, f.Streams[len(f.Streams)-1], f.Mode, f.Filter); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
