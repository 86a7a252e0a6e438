package shader

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/sinew/sinew/internal/frame"
)

// constants names each feature in WGSL, where it is true in the variants that have it.
var constants = []struct {
	feature frame.Features
	name    string
}{
	{frame.WithScales, "WITH_SCALES"},
	{frame.WithSteps, "WITH_STEPS"},
	{frame.WithExactTracks, "WITH_EXACT_TRACKS"},
	{frame.WithAdditiveLayers, "WITH_ADDITIVE_LAYERS"},
	{frame.WithShapes, "WITH_SHAPES"},
	{frame.WithOverrides, "WITH_OVERRIDES"},
	{frame.WithUploads, "WITH_UPLOADS"},
	{frame.WithHistory, "WITH_HISTORY"},
	{frame.WithInertia, "WITH_INERTIA"},
	{frame.WithModelSpace, "WITH_MODEL_SPACE"},
	{frame.WithDualQuaternions, "WITH_DUAL_QUATERNIONS"},
}

// files lists each kernel's files.
var files = map[string][]string{
	"patch":  {"patch"},
	"seek":   {"tables", "cursor", "clock", "seek"},
	"pose":   {"tables", "palette", "cursor", "sample", "exact", "blend", "modelspace", "settle", "local", "exchange", "pose"},
	"skin":   {"tables", "palette", "dual", "deform", "skin"},
	"bounds": {"tables", "palette", "view", "bounds"},
	"cull":   {"tables", "view", "cull"},
	"count":  {"tables", "run", "count"},
	"list":   {"tables", "run", "list"},
}

// A Variant is a kernel as it is compiled. It gives the right result for every frame that uses none of what it lacks.
type Variant struct {
	Name   string
	Kernel string
	Lacks  frame.Features
}

// Variants lists each kernel's variants, from the leanest to one that lacks nothing. They are
// few, and not one for each set of features, so that all can be compiled ahead and all are tested.
var Variants = []*Variant{
	{"patch", "patch", 0},
	{"seek", "seek", 0},
	{"pose-plain", "pose", frame.AllFeatures &^ frame.WithDualQuaternions},
	{"pose-common", "pose", frame.WithExactTracks | frame.WithModelSpace},
	{"pose-exact", "pose", frame.WithModelSpace},
	{"pose-full", "pose", 0},
	{"skin-plain", "skin", frame.WithHistory | frame.WithDualQuaternions},
	{"skin-common", "skin", frame.WithDualQuaternions},
	{"skin-full", "skin", 0},
	{"bounds", "bounds", 0},
	{"cull", "cull", 0},
	{"count", "count", 0},
	{"list", "list", 0},
}

// Chosen counts how often [Choose] has returned each of Variants, so that a test can tell which it has run.
var Chosen = make([]atomic.Int64, len(Variants))

// Choose returns the leanest variant of a kernel that has some features, or nil if there is no such kernel.
func Choose(kernel string, features frame.Features) *Variant {
	for i, v := range Variants {
		if v.Kernel == kernel && v.Lacks&features == 0 {
			Chosen[i].Add(1)
			return v
		}
	}
	return nil
}

// Source returns the variant's WGSL.
func (v *Variant) Source() string {
	var text strings.Builder
	values := map[string]bool{}
	for _, c := range constants {
		values[c.name] = v.Lacks&c.feature == 0
		fmt.Fprintf(&text, "const %s = %t;\n", c.name, values[c.name])
	}
	return text.String() + "\n" + specialise(join(files[v.Kernel]...), values)
}

// Kernels returns the source of every variant, by name.
func Kernels() map[string]string {
	kernels := map[string]string{}
	for _, v := range Variants {
		kernels[v.Name] = v.Source()
	}
	return kernels
}
