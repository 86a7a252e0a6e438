// Package frame is the contract between the service and a back end: the tables
// that say what every character shows, and which parts of them changed.
//
// The service writes [Tables] and an [Evaluator] only reads them. The CPU back
// end reads them in place; the GPU back end keeps a copy of each in a storage
// buffer. An address is an index in one table, and 0 means none. Structs that
// the kernels read have twins in wgsl/tables.wgsl.
package frame

import (
	"fmt"
	"reflect"
	"time"

	"github.com/go-gl/mathgl/mgl32"
)

// An Evaluator turns tables into palettes and vertices.
type Evaluator interface {
	// Name is "cpu" or "gpu".
	Name() string
	// Limit is the most bytes that one table, or one buffer of a page, may hold.
	Limit() int
	// FixedPages reports whether more pages cost less than copying one that grows.
	FixedPages() bool
	// Start takes over from another evaluator, which may be nil or on the same
	// device, and closes that. After an error both are as they were.
	Start(previous Evaluator) error
	// Evaluate runs one frame. After an error it may be called again with the same changes.
	Evaluate(t *Tables) (Report, error)
	// Read returns parts of a page's output, which stay valid until the next Evaluate.
	Read(page int, palettes, vertices Span) ([]mgl32.Vec4, []float32, error)
	// ReadSight returns the sight of a slot, after a frame with Culling.
	ReadSight(slot uint32) (Sight, error)
	// Close releases all that the evaluator holds.
	Close()
}

// A Report says what one frame cost. A time that was not measured is 0.
type Report struct {
	Evaluated     int // The characters that were posed or, where the host cannot tell, due.
	UploadedBytes int
	Dispatches    int
	Compile       time.Duration
	Pose          time.Duration
	Skin          time.Duration
	Cull          time.Duration
}

// A Backend makes evaluators. Its method is unexported, so that the contract
// can change without breaking a game; a public type becomes one by embedding [Opener].
type Backend interface {
	open() (Evaluator, error)
}

// An Opener is a function that is a [Backend].
type Opener func() (Evaluator, error)

func (o Opener) open() (Evaluator, error) { return o() }

// Open returns a new evaluator of the back end.
func Open(b Backend) (Evaluator, error) {
	if value := reflect.ValueOf(b); value.IsZero() || value.Kind() == reflect.Pointer && value.Elem().IsZero() {
		return nil, fmt.Errorf("a nil or zero %T is not a back end; for the CPU, leave the Backend itself nil", b)
	}
	return b.open()
}
