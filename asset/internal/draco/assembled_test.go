// Streams put together byte by byte: forms that Draco's JavaScript encoder
// has no setting for, and faults.

package draco

import (
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	cloudHeader       = "DRACO\x02\x03\x00\x00\x00\x00"
	sequentialHeader  = "DRACO\x02\x02\x01\x00\x00\x00"
	edgebreakerHeader = "DRACO\x02\x02\x01\x01\x00\x00"
	twoPoints         = cloudHeader + "\x02\x00\x00\x00"
	noAttributes      = "\x00"

	oneInt8    = "\x01\x01\x04\x01\x01\x00\x07\x01" // One group with one generic attribute, id 7, stored as integers.
	oneFloat   = "\x01\x01\x04\x09\x01\x00\x07\x02" // The same, as a quantised float.
	oneNormal  = "\x01\x01\x01\x09\x03\x00\x07\x03"
	zeroValues = "\x00\x00" // Not entropy-coded, and of no bytes each.

	// Every vector has 3-bit components: of four widths, the last has all the frequency.
	threeBitSymbols = "\x00" + "\x04\x0b\x01\x40" + "\x01\x00"

	flagsSet   = "\x01\x01\x00"
	flagsClear = "\xff\x01\x3f"

	// Three vertices, one face, no seams, one move, no merges, no splits, and the move E.
	oneTriangle = edgebreakerHeader + "\x00\x03\x01\x00\x01\x00\x00" + "\x01\x07" + flagsClear
)

var assembled = []struct {
	name, stream string
	want         Mesh
}{
	{"empty mesh", sequentialHeader + "\x00\x00\x01" + noAttributes, Mesh{Indices: []uint32{}}},
	{"one Edgebreaker move", oneTriangle + noAttributes, Mesh{Points: 3, Indices: []uint32{0, 1, 2}}},
	{
		"compressed indices", // The steps +2, -1, -1 are 4, 3, 3.
		sequentialHeader + "\x01\x03\x00" + threeBitSymbols + "\xdc\x00" + noAttributes,
		Mesh{Points: 3, Indices: []uint32{2, 1, 0}},
	},
	{
		"variable-length indices",
		sequentialHeader + "\x01\x80\x80\x04\x01" + "\x00\x80\x01\xff\xff\x03" + noAttributes,
		Mesh{Points: 1 << 16, Indices: []uint32{0, 128, 1<<16 - 1}},
	},
	{
		"four-byte indices",
		sequentialHeader + "\x01\x80\x80\x80\x01\x01" + "\x01\x00\x00\x00\x00\x01\x00\x00\x00\x00\x10\x00" + noAttributes,
		Mesh{Points: 1 << 21, Indices: []uint32{1, 1 << 8, 1 << 20}},
	},
	{
		"no prediction or entropy coding", // 6 and 3 stand for 3 and -2.
		twoPoints + oneInt8 + "\xfe" + "\x00\x01\x06\x03",
		Mesh{Points: 2, Attributes: []Attribute{{ID: 7, Type: Int8, Components: 1, Data: []byte{3, 0xfe}}}},
	},
	{
		"nested metadata",
		"DRACO\x02\x03\x00\x00\x00\x80" + "\x00" + "\x00\x02" +
			"\x01a\x00\x01" + "\x01b\x01\x01k\x02vv\x00" + "\x01c\x00\x00" +
			"\x05\x00\x00\x00" + noAttributes,
		Mesh{Points: 5},
	},
}

func TestAssembledStreams(t *testing.T) {
	for _, test := range assembled {
		if mesh, err := Decode([]byte(test.stream), roomy); err != nil {
			t.Errorf("%s: %v", test.name, err)
		} else if diff := cmp.Diff(&test.want, mesh); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestAttributeByID(t *testing.T) {
	mesh := Mesh{Attributes: []Attribute{{ID: 4}, {ID: 0}}}
	if mesh.Attribute(0) != &mesh.Attributes[1] || mesh.Attribute(1) != nil {
		t.Error("attributes are not found by their ids")
	}
}

func TestRefusalsAreClearAndCheap(t *testing.T) {
	const (
		billion       = "\x80\x94\xeb\xdc\x03"
		perVertex     = "\x01\xff\x00\x00" // One group, in depth-first order.
		int8Normals   = "\x01\x01\x01\x03\x00\x07\x01"
		int8TexCoords = "\x01\x03\x01\x02\x00\x07\x01"
	)
	for _, test := range []struct{ stream, want string }{
		{"glTF\x02\x00\x00\x00", "header: this is not Draco data"},
		{"DRACO\x02\x01\x01\x01\x00\x00", "version 2.1"},
		{"DRACO\x02\x03\x00\x01\x00\x00", "k-d tree"},
		{"DRACO\x02\x02\x01\x05\x00\x00", "method 5"},
		{"DRACO\x02\x02\x01\x00\x00\x80" + billion, "header: the data ends early"},
		{sequentialHeader + "\xff\xff\xff\xff\x7f", "too large"},
		{sequentialHeader + billion + "\x03\x00", "1000000000 faces are over the limit of 4194304"},
		{sequentialHeader + "\x01" + billion + "\x00", "1000000000 points are over the limit"},
		{sequentialHeader + "\x80\x80\x80\x01\x03\x01", "ends early"},
		{sequentialHeader + "\x01\x03\x01\x00\x01\x03", "face 0 uses point 3"},
		{sequentialHeader + "\x01\x03\x02", "unknown index coding 2"},
		{sequentialHeader + "\x01\x03\x00\x02", "unknown symbol coding 2"},
		{sequentialHeader + "\x01\x03\x00\x01\x12\x01\x04\x01\x00", "frequencies"},
		{sequentialHeader + "\x01\x03\x00\x01\x01\x02\x01\x20\x01\x20\x01\x00", "entropy-coded data is corrupt"},
		{sequentialHeader + "\x01\x03\x00\x00\x22\x83\x01\x40\x01\x00", "too large"}, // A width of 33 bits.
		{edgebreakerHeader + "\x00\x80\x80\x80\x01\x01\xff\x01\x00\x00\x01\x07" + strings.Repeat(flagsClear, 256), "connectivity: 534773772 decoded bytes"},
		{edgebreakerHeader + "\x00\x03" + billion + "\x00\x01\x00", "faces are over the limit"},
		{edgebreakerHeader + "\x01\x03\x01\x00\x01\x00\x00", "unknown Edgebreaker coding 1"},
		{edgebreakerHeader + "\x00\x03\x09\x00\x01\x00", "cannot make 9 faces"},
		{edgebreakerHeader + "\x00\x03\x01\x00\x01\x00\x01\x05\x00", "a move that does not exist"},
		{edgebreakerHeader + "\x00\x03\x01\x00\x01\x00\x00\x01\x00" + flagsClear, "face 0: the triangles do not fit"},
		{edgebreakerHeader + "\x00\x03\x01\x00\x01\x00\x00\x01\x07" + flagsSet, "the triangles do not fit"},
		{edgebreakerHeader + "\x00\x02\x01\x00\x01\x00\x00\x01\x07" + flagsClear, "more than the 2 vertices"},
		{edgebreakerHeader + "\x02\x03\x01\x00\x01\x00\x00" + flagsClear + billion, "more moves than declared"},
		{oneTriangle + "\x01\x00\x01\x00", "no set of seams numbered 0"},
		{oneTriangle + "\x01\xff\x00\x02", "unknown traversal 2"},
		{oneTriangle + perVertex + int8Normals + "\x06\x01" + zeroValues, "id 7: integer normals are damaged"},
		{oneTriangle + perVertex + int8TexCoords + "\x05\x01" + zeroValues, "none come before it"},
		{cloudHeader + "\x00\x00\x40\x00" + "\x01\x01\x04\x09\xff\x00\x07", "decoded bytes are over the limit"},
		{twoPoints + "\x01\x01\x04\x0a\x01\x00\x07", "data type 10"},
		{twoPoints + "\x01\x01\x04\x01\x01\x00\x07\x03", "storage 3 cannot hold"},
		{twoPoints + oneInt8 + "\x01\x01" + zeroValues, "prediction scheme 1"},
		{twoPoints + oneInt8 + "\x00\x03", "prediction transform 3"},
		{twoPoints + oneInt8 + "\x00\x01" + zeroValues + "\x01\x00\x00\x00\x00\x00\x00\x00", "from 1 to 0 is empty"},
		{twoPoints + oneFloat + "\xfe" + zeroValues + "\x00\x00\x00\x00\x00\x00\x00\x00\x1f", "quantised to 31 bits"},
		{twoPoints + oneNormal + "\x00\x03" + zeroValues + "\x02\x00\x00\x00\x00\x00\x00\x00", "quantised to 2 steps"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode([]byte(test.stream), roomy)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want an error with %q", test.stream, err, test.want)
		}
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<16 {
			t.Errorf("%q: took %d bytes before it was refused", test.stream, taken)
		}
	}
}
