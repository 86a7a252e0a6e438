package draco

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var casesPath = flag.String("cases", "testdata/cases.json", "the `file` of cases, as scripts/fixtures writes it")

var roomy = Limits{Points: 1 << 22, Faces: 1 << 22, Bytes: 1 << 28}

// A fixture is a stream from Draco's encoder, and what Draco's decoder made of it.
type fixture struct {
	Name   string
	Want   summary
	Stream []byte
}

// A summary is a mesh with its arrays hashed, so it still has to match to the bit.
type summary struct {
	Points, Faces int
	Indices       string
	Attributes    []attributeSummary
}

type attributeSummary struct {
	ID         uint32
	Type       DataType
	Components int
	Data       string
}

func summarise(m *Mesh) summary {
	digest := func(data []byte) string {
		sum := sha256.Sum256(data)
		return hex.EncodeToString(sum[:6])
	}
	var indices []byte
	for _, index := range m.Indices {
		indices = binary.LittleEndian.AppendUint32(indices, index)
	}
	s := summary{Points: m.Points, Faces: len(m.Indices) / 3, Indices: digest(indices)}
	for _, a := range m.Attributes {
		s.Attributes = append(s.Attributes, attributeSummary{a.ID, a.Type, a.Components, digest(a.Data)})
	}
	return s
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

func TestEncoderOutput(t *testing.T) {
	for _, f := range loadFixtures(t) {
		if mesh, err := Decode(f.Stream, roomy); err != nil {
			t.Errorf("%s: %v", f.Name, err)
		} else if diff := cmp.Diff(f.Want, summarise(mesh)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", f.Name, diff)
		}
	}
}

func TestEveryTruncation(t *testing.T) {
	for _, f := range loadFixtures(t) {
		for size := range f.Stream {
			if _, err := Decode(f.Stream[:size:size], roomy); !errors.Is(err, errShort) {
				t.Fatalf("%s: %d of %d bytes gave %v, want %v", f.Name, size, len(f.Stream), err, errShort)
			}
		}
	}
}

func TestLimitsAreExact(t *testing.T) {
	for _, f := range loadFixtures(t) {
		exact := Limits{Points: f.Want.Points, Faces: f.Want.Faces, Bytes: 12 * f.Want.Faces}
		for _, a := range f.Want.Attributes {
			exact.Bytes += f.Want.Points * a.Components * a.Type.Size()
		}
		if _, err := Decode(f.Stream, exact); err != nil {
			t.Errorf("%s: %v", f.Name, err)
		}
		for _, limit := range []*int{&exact.Points, &exact.Faces, &exact.Bytes} {
			if *limit == 0 {
				continue
			}
			*limit--
			if _, err := Decode(f.Stream, exact); !errors.Is(err, ErrLimit) {
				t.Errorf("%s: %+v gave %v, want %v", f.Name, exact, err, ErrLimit)
			}
			*limit++
		}
	}
}

// checkPromises fails if src is accepted and the mesh is not what Mesh and Limits promise.
func checkPromises(t *testing.T, src []byte) {
	t.Helper()
	limits := Limits{Points: 1 << 12, Faces: 1 << 12, Bytes: 1 << 18}
	mesh, err := Decode(src, limits)
	if err != nil {
		return
	}
	if len(mesh.Indices)%3 != 0 || len(mesh.Indices) > 0 && int(slices.Max(mesh.Indices)) >= mesh.Points {
		t.Fatalf("the indices are not triangles between %d points", mesh.Points)
	}
	size := 4 * len(mesh.Indices)
	for _, a := range mesh.Attributes {
		if len(a.Data) != mesh.Points*a.Components*a.Type.Size() {
			t.Fatalf("id %d has %d bytes for %d points", a.ID, len(a.Data), mesh.Points)
		}
		size += len(a.Data)
	}
	if mesh.Points > limits.Points || len(mesh.Indices) > 3*limits.Faces || size > limits.Bytes {
		t.Fatalf("%d points, %d indices and %d bytes are past %+v", mesh.Points, len(mesh.Indices), size, limits)
	}
}

func TestDamagedStreams(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range loadFixtures(t) {
		for range 300 {
			src := slices.Clone(f.Stream)
			at := random.IntN(1 + random.IntN(len(src))) // The structure is mostly near the start.
			src[at] ^= 1 << random.IntN(8)
			checkPromises(t, src)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range loadFixtures(f) {
		f.Add(c.Stream)
	}
	for _, c := range assembled {
		f.Add([]byte(c.stream))
	}
	f.Fuzz(checkPromises)
}

func BenchmarkDecode(b *testing.B) {
	for _, f := range loadFixtures(b) {
		if f.Want.Faces < 1000 {
			continue
		}
		b.Run(f.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Decode(f.Stream, roomy); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*f.Want.Faces), "ns/face")
		})
	}
}
