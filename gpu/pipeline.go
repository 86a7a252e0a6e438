package gpu

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/shader"
	"github.com/sinew/sinew/wgsl"
)

// A binding is a buffer's number in the shaders.
type binding int

// The seven after uniforms are those of frame.Tables.Sources.
const (
	uniformsBinding binding = 0
	firstTable      binding = 1
	meshesBinding   binding = 7
)

// Each page has one buffer for each of these.
const (
	palettesBinding binding = 8 + iota
	verticesBinding
	membersBinding
	jobsBinding
	drawsBinding
	layoutBinding // Of the draws.
)

const (
	sightsBinding  = layoutBinding + 1
	cursorsBinding = sightsBinding + 1
	radiiBinding   = cursorsBinding + 1
	bindingCount   = radiiBinding + 1
)

func (b binding) inPage() bool { return b >= palettesBinding && b <= layoutBinding }

const storage = driver.BufferStorage

var bindings = [bindingCount]struct {
	label string
	usage driver.BufferUsage
}{
	{"uniforms", driver.BufferUniform},
	{"records", storage}, {"placements", storage}, {"plays", storage}, {"clips", storage},
	{"indices", storage}, {"bones", storage}, {"meshes", storage | driver.BufferIndex},
	{"palettes", storage}, {"vertices", storage}, {"members", storage}, {"jobs", storage},
	{"draws", storage | driver.BufferVertex | driver.BufferIndirect}, {"draw layout", storage},
	{"sights", storage}, {"cursors", storage}, {"radii", storage},
}

// A layout is the bindings that one shader declares.
type layout struct {
	driver.Layout
	bindings []binding
}

var declaration = regexp.MustCompile(`@binding\((\d+)\) var<(.*?)>`)

var bindingTypes = map[string]driver.BindingType{
	"uniform":             driver.BindingUniform,
	"storage, read":       driver.BindingReadOnlyStorage,
	"storage, read_write": driver.BindingStorage,
}

// newLayout reads the bindings from a shader's source, so that they are stated once.
func (g *GPU) newLayout(source string, stages driver.ShaderStage) (l *layout, err error) {
	l = &layout{}
	var entries []driver.LayoutEntry
	for _, match := range declaration.FindAllStringSubmatch(source, -1) {
		number, _ := strconv.Atoi(match[1]) // The pattern allows only digits.
		l.bindings = append(l.bindings, binding(number))
		entries = append(entries, driver.LayoutEntry{Binding: number, Stages: stages, Type: bindingTypes[match[2]]})
	}
	l.Layout, err = g.device.NewLayout(entries)
	return l, err
}

var snippet = sync.OnceValue(func() string { return wgsl.Snippet(0) })

func (g *GPU) newDrawLayout() (*layout, error) {
	return g.newLayout(snippet(), driver.StageVertex|driver.StageCompute)
}

// A kernel is a compute pipeline.
type kernel struct {
	*layout
	pipeline driver.Kernel
}

// Compile compiles every variant of every kernel that is not compiled yet, so that no later Update waits for one.
// Otherwise each is compiled by the first Update that needs it, which says so in FrameStats.Compile. Call it
// while a game loads, above all on DX12, whose compiler takes seconds.
func (g *GPU) Compile() error {
	g.Lock()
	defer g.Unlock()
	if g.device == nil {
		return fmt.Errorf("gpu: Compile: %w", errClosed)
	}
	for _, v := range shader.Variants {
		if _, err := g.variant(v); err != nil {
			return fmt.Errorf("gpu: Compile: %w", err)
		}
	}
	return nil
}

// variant returns a variant of a kernel, which it compiles on first use.
func (g *GPU) variant(v *shader.Variant) (*kernel, error) {
	if k := g.kernels[v]; k != nil {
		return k, nil
	}
	start, source := time.Now(), v.Source()
	defer func() { g.compiling += time.Since(start) }()
	l, err := g.newLayout(source, driver.StageCompute)
	if err != nil {
		return nil, err
	}
	pipeline, err := g.device.NewKernel(v.Name, source, l.Layout)
	if err != nil {
		l.Release()
		return nil, fmt.Errorf("compiling the %s kernel: %w", v.Name, err)
	}
	g.kernels[v] = &kernel{l, pipeline}
	return g.kernels[v], nil
}

func (k *kernel) release() {
	k.pipeline.Release()
	k.Release()
}
