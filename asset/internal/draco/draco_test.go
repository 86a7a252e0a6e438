package draco

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"flag"
	"os"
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
