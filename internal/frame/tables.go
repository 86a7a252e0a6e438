package frame

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
)

// Tables are the state of a service, in the form that back ends read.
type Tables struct {
	Uniforms
	// ViewMatrices are what the frame's Views were made from.
	ViewMatrices []mgl32.Mat4

	Records    Heap[Record]
	Placements Table[Affine]  // By slot, as Records is.
	Radii      Table[float32] // By slot, with Culling: how far a vertex can be from the model's origin. Negated if hidden.
	Plays      Heap[Play]
	Animation  Heap[uint32]     // Packed clips.
	Index      Heap[uint32]     // Headers, joint maps and other integers.
	Bones      Heap[mgl32.Vec4] // Rest poses, inverse binds, masks, shapes and other floats.
	Meshes     Heap[[4]uint32]  // Geometry.
	Pages      []*Page

	Rigs     Registry[Rig]
	Bindings Registry[Binding]
	// Host is the service's *cpu.Host. The CPU back end shares its plans, and the poses that it has worked out.
	Host any

	// FixedPages is the back end's [Evaluator.FixedPages].
	FixedPages bool
	// Reserved says that the game has asked for room, so that nothing that holds characters shrinks.
	Reserved bool

	// Evaluated is how many records are due in this frame.
	Evaluated int

	limit      int
	members    []uint32 // By slot: its place among its page's.
	dualParts  int      // Of all rigs.
	geometries map[geometryKey]*Geometry
}

// NewTables returns empty tables, which cannot grow until they are given a limit.
func NewTables() *Tables {
	t := &Tables{geometries: map[geometryKey]*Geometry{}}
	t.Frame = 1           // So that a zero record is not forced.
	t.Clock = 1 << 62     // So that a restored character has a past.
	t.Clocks[0] = t.Clock // For a character that is stepped before the first frame.
	t.Records.init("record", &t.limit)
	t.Plays.init("play", &t.limit)
	t.Animation.init("animation", &t.limit)
	t.Index.init("index", &t.limit)
	t.Bones.init("bone", &t.limit)
	t.Meshes.init("mesh", &t.limit)
	t.fitSlots()
	return t
}

// Sources returns the tables that a back end copies, in the order of their bindings in the kernels.
func (t *Tables) Sources() [7]Source {
	return [...]Source{&t.Records, &t.Placements, &t.Plays, &t.Animation, &t.Index, &t.Bones, &t.Meshes}
}

// Limit returns the most bytes that a table may hold.
func (t *Tables) Limit() int { return t.limit }

// CheckLimit returns an error if a table is over a limit already.
func (t *Tables) CheckLimit(limit int) error {
	for _, source := range t.Sources() {
		if size := len(source.Bytes()); size > limit {
			return fmt.Errorf("%w: a table holds %d bytes, and the back end's limit is %d", ErrFull, size, limit)
		}
	}
	return nil
}

// SetLimit changes the limit to one that CheckLimit has allowed.
func (t *Tables) SetLimit(limit int) { t.limit = limit }

// AddRecord returns the lowest free slot.
func (t *Tables) AddRecord() (slot uint32, err error) {
	span, err := t.Records.Alloc(1)
	t.fitSlots()
	return span.At, err
}

// RemoveRecord makes a slot the default record, and releases it.
func (t *Tables) RemoveRecord(slot uint32) {
	*t.Records.EditOne(slot) = Record{}
	t.Measure(slot)
	t.Records.Release(Span{slot, 1})
}

// EndFrame follows a frame that was evaluated. It forgets what changed, frees
// what was released long enough ago, and shrinks what is mostly empty.
func (t *Tables) EndFrame() {
	t.Frame++
	t.Records.endFrame(t.keep(0))
	t.Placements.forgetChanges()
	t.Radii.forgetChanges()
	t.fitSlots()
	t.Plays.endFrame(t.keep(t.Slots()))
	t.Animation.endFrame(0)
	t.Index.endFrame(0)
	t.Bones.endFrame(0)
	t.Meshes.endFrame(0)
	t.trimPages()
}

// at returns the struct that lies at an address of Index.
func at[T any](t *Tables, address uint32) *T {
	return (*T)(unsafe.Pointer(&t.Index.Data[address]))
}

// words returns a struct of integers as Index holds it.
func words[T any](value T) []uint32 { return Cast[uint32]([]T{value}) }

// Vectors returns how many Vec4 hold a number of floats.
func Vectors(floats int) int { return (floats + 3) / 4 }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// Place sets the placements of slots that follow one another. It stops at one
// that holds a number that is not finite, and returns how many it set.
func (t *Tables) Place(first uint32, placements []mgl32.Mat4) (placed int) {
	return SetAffines(t.Placements.Edit(Span{first, uint32(len(placements))}), placements)
}
