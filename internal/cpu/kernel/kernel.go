// Package kernel holds the CPU back end's inner loops, once in portable Go and
// once in assembly for each of AVX2, AVX-512 and NEON, which generate/ writes.
//
// A vector has Width lanes. Sampling and blending put a group of Width joints
// in them, so that keys load as they are stored. The hierarchy is serial within
// one character, so a block of Width characters is then transposed to put one
// character in each lane. A last transpose writes whole cache lines of palette.
// Too few characters to fill the lanes go one by one instead, a row of a matrix
// at a time, by the same operations in the same order and so to the same bits.
//
// The kernels for IK and springs also have a character in each lane. Those for IK exist
// only in assembly, and without them package animator solves each character in Go.
//
// Jobs hold pointers and offsets in bytes, and the kernels check nothing.
package kernel

import (
	"fmt"
	"os"
	"strings"

	"github.com/sinew/sinew/internal/frame"
)

//go:generate go run -C generate -tags purego . -out ../kernels_amd64.s -arm64 ../kernels_arm64.s

// A Set is every kernel for one instruction set.
type Set struct {
	Name  string
	Width int

	// Fetch starts to bring what Samples read into the cache, as the next three do [LookAhead] samples ahead.
	Fetch func(*BlendJob)
	// Base blends the bottom layers of many characters, where nothing below shows through.
	Base func(*BlendJob)
	// Blend lays a layer's samples over Below.
	Blend func(*BlendJob)
	// Add adds the difference between one play's samples and Below to Pose.
	Add func(*BlendJob)
	// Shape applies a shape's proportions.
	Shape func(*ShapeJob)
	// Settle adds the offsets of an inertialization.
	Settle func(*SettleJob)

	// CheapPlays is the most plays that take less time to blend again than their result takes to store and fetch.
	CheapPlays int

	// Solo turns one character's pose into its palette.
	Solo func(*SoloJob)
	// MostSolo is the largest block that Solo is faster for.
	MostSolo int

	// Gather transposes Rows vectors from each character's pose into Locals.
	Gather func(*BlockJob)
	// Compose runs Steps. Its index is the last channel that it reads from Locals.
	Compose [3]func(*BlockJob)
	// Emit multiplies Entries and writes them to each character's palette.
	Emit func(*BlockJob)
	// EmitWorlds is Emit with no inverse binds.
	EmitWorlds func(*BlockJob)

	// Morph adds weighted deltas to one array of a tile.
	Morph func(*MorphJob)

	// NearPoints and NearBoxes are the inner loops of motion matching's search.
	NearPoints, NearBoxes func(*SearchJob)

	// IK is nil where there are no such kernels.
	IK *IKSet
	// Springs is never nil.
	Springs *SpringSet

	// Skin is indexed by a sum of WithTangents and WithNormalMatrices.
	Skin [4]func(*SkinJob)
	// Dual is Skin by dual quaternions, and Mix blends the results of the two.
	Dual [4]func(*DualJob)
	Mix  func(*MixJob)
}

// Available returns the sets that this machine can run, fastest first.
func Available() []*Set { return append(accelerated(), &portable) }

// Choose returns the set that SINEW_SIMD names or, if that is empty, the fastest.
func Choose() (*Set, error) {
	wanted := os.Getenv("SINEW_SIMD")
	var names []string
	for _, set := range Available() {
		if wanted == "" || wanted == set.Name {
			return set, nil
		}
		names = append(names, set.Name)
	}
	return nil, fmt.Errorf("SINEW_SIMD is %q, but this machine runs only %s", wanted, strings.Join(names, ", "))
}

// A pose is the rotations of every group, at 4 vectors each, then the
// translations and the scales at 3, then the morph weights.
const (
	RotationRows = 4
	VectorRows   = 3
)

// An Op samples one channel of one group, from up to Width adjacent columns.
type Op struct {
	Lanes  *float32 // LaneRows vectors.
	Kind   OpKind
	Column int32 // In a row of the clip.
	Joint  int32 // In the mask: of a vector's first lane, or of all of a morph's.
	Target int32 // In Pose and Below, unless it is a rotation.
}

// An OpKind says how much of the work of sampling an op needs.
type OpKind int32

// The kinds of op.
const (
	Dense     OpKind = iota // Every lane reads the column of its own number.
	Scattered               // Some lanes read a column.
	Constant                // None does.
	Stepped                 // As Scattered, and some hold a key rather than interpolate.
)

// The vectors of Op.Lanes. A lane's value is its bias, plus its scale times
// its column's keys interpolated, plus its step times the key that is held.
const (
	LaneColumn = iota         // An integer, counted from Op.Column.
	LaneScale                 // For a rotation 1 or 0, since all have the same scale.
	LaneKeyed                 // 1 or 0. A rotation that is not keyed has the rest pose as its bias.
	LaneBias                  // And the three after it.
	LaneStep   = LaneBias + 4 // Stands in for the scale of a lane with STEP keys. Only a Stepped op has it.
)

// A Program is the ops that sample a clip for a rig.
type Program struct {
	Rotations   *Op // One for each group.
	Vectors     *Op
	Morphs      *Op
	Lanes       *float32 // Those of the first vector, to prefetch.
	MorphOps    int32
	RowBytes    int32
	SecondBytes int32 // From a column's first word to its second.
}

// A Sample is one program at one time.
type Sample struct {
	Program  *Program
	Row      int32 // In Keys.
	Fraction float32
	Held     float32 // The fraction for STEP keys, 0 or 1. Only Stepped ops read it.
	Weight   float32
	Vectors  int32 // How many of the program's ops.
	Pose     int32 // Its character's, counted from the job's.
	Later    int32 // 0 for the first of a layer.
}

// LookAhead is how many samples ahead keys are prefetched. That many must follow a job's own in memory.
const LookAhead = 4

// A BlendJob is one layer of a character. Translations, scales and morphs get their
// weighted differences from Below added. Rotations are left without unit length.
type BlendJob struct {
	Samples     []Sample
	Keys        *uint32
	Pose, Below *float32
	Groups      int

	// Base starts each pose with this many groups of Below's translations, scales and morphs.
	Moved, Scaled, Morphs int

	// Base has no need of these.
	Mask           *float32 // A weight for each joint.
	BelowRotations *float32 // It may be Pose. Blend takes any length, and Add only 1.
	Sums, Totals   *float32 // Scratch for each group's rotations, and for their weights.
}

// A ShapeJob applies the arrays of a shape to the first groups of a pose.
type ShapeJob struct {
	Translations, Scales *float32
	Moved, Scaled        int // In groups.
	Planes               *float32
	PlaneBytes           int
}

// Locals has, for each joint of a group, a vector for each of these rows.
const (
	LocalRotation    = 0
	LocalTranslation = 4
	LocalScale       = 7
	LocalFactor      = 10 // Scratch for Compose.
	LocalRows        = 11
)

// The variants of Compose.
const (
	ComposeRotations    = iota // Translations come from the steps, and scales are 1.
	ComposeTranslations        // Scales are 1.
	ComposeScales
)

// MatrixRows is the number of vectors in a matrix of Worlds.
const MatrixRows = 12

// A Step composes one joint with its parent.
type Step struct {
	Local         int32 // In Locals.
	Parent, World int32 // In Worlds.
	Translation   [3]float32
}

// An Entry is one matrix of a palette.
type Entry struct {
	World       int32
	InverseBind [MatrixRows]float32
}

// A BlockJob is the state of one block's walk down the hierarchy.
type BlockJob struct {
	Poses     *float32 // The first vector to gather, in the first character's pose.
	PoseBytes int      // From one character's pose to the next.
	Rows      int
	FirstRow  int // In Locals.

	Locals, Worlds *float32
	Steps          []Step

	Entries  []Entry // A multiple of frame.EntryQuad.
	Palettes *[frame.Lanes]*float32
	Offset   int // In each palette, which is aligned to a cache line.
}

// A SoloJob walks one character's hierarchy. Its matrices are 12 floats each, row by row.
type SoloJob struct {
	Rotations, Translations, Scales *float32
	Groups                          int

	Matrices *float32 // The identity, then one for each joint of each group. They go from local to model space in place.
	Steps    []Step
	Entries  []Entry
	Palette  *float32
}

// A MorphJob sets To to From plus each of its terms in turn. All have four floats for each vertex.
type MorphJob struct {
	Count    int // A multiple of 4.
	From, To *float32
	Geometry *uint32
	Terms    []MorphTerm // At least one. Another must follow them in memory, whose deltas are only prefetched.
}

// A MorphTerm is the deltas of one target, and its weight.
type MorphTerm struct {
	Deltas int32 // In Geometry.
	Weight float32
}

// The variants of Skin.
const (
	WithTangents       = 1 << iota
	WithNormalMatrices // Some joint scales unevenly.
)

// A Columns is a matrix as skinning reads it. The last number is -1 where it mirrors, else 1.
type Columns [4][4]float32

// A SkinJob skins vertices, which have four floats in each source array.
type SkinJob struct {
	Count                        int // A multiple of 4.
	Positions, Normals, Tangents *float32
	Influences                   *uint32 // Four joints for each vertex, times frame.JointStep; then their weights; then the next set.
	ArrayBytes                   int     // From each of those arrays to the next.
	MoreSets                     int     // After the first.

	Matrices, NormalMatrices *Columns

	Output         *float32 // Six floats for each vertex. One float more may be overwritten.
	OutputTangents *float32
}
