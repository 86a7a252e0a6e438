package wgpu

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/internal/names"
)

// ErrNoAdapter is wrapped by the error of [Open] when no adapter suits.
var ErrNoAdapter = errors.New("no GPU adapter")

// An Adapter describes one GPU under one API.
type Adapter struct {
	Name     string
	API      string // "vulkan", "metal" or "dx12".
	Driver   string
	Software bool // It runs on the CPU, and more slowly than the CPU back end.
}

// String returns the adapter's name and API.
func (a Adapter) String() string { return fmt.Sprintf("%s (%s)", a.Name, a.API) }

var apiNames = map[webgpu.BackendType]string{
	webgpu.BackendType_Vulkan: "vulkan", webgpu.BackendType_Metal: "metal", webgpu.BackendType_D3D12: "dx12",
}

// Adapters lists this machine's adapters, best first.
func Adapters() (list []Adapter) {
	instance := newInstance()
	defer instance.Release()
	for _, adapter := range adaptersOf(instance) {
		list = append(list, describe(adapter))
		adapter.Release()
	}
	return list
}

const apis = webgpu.InstanceBackend_Vulkan | webgpu.InstanceBackend_Metal | webgpu.InstanceBackend_DX12

func newInstance() *webgpu.Instance {
	defer hush()()
	if os.Getenv("WGPU_LOG_LEVEL") == "" {
		webgpu.SetLogLevel(webgpu.LogLevel_Off)
	}
	return webgpu.CreateInstance(&webgpu.InstanceDescriptor{Backends: apis})
}

// hush sets XDG_RUNTIME_DIR until restore is called, if it is unset, as it is on
// most servers. Mesa would complain on standard error whenever it lists devices.
func hush() (restore func()) {
	const name = "XDG_RUNTIME_DIR"
	if runtime.GOOS != "linux" || os.Getenv(name) != "" || os.Setenv(name, os.DevNull) != nil {
		return func() {}
	}
	return func() { _ = os.Unsetenv(name) }
}

func adaptersOf(instance *webgpu.Instance) []*webgpu.Adapter {
	defer hush()()
	preference := []webgpu.AdapterType{webgpu.AdapterType_DiscreteGPU, webgpu.AdapterType_IntegratedGPU, webgpu.AdapterType_Unknown, webgpu.AdapterType_CPU}
	rank := func(a *webgpu.Adapter) int { return slices.Index(preference, a.GetProperties().AdapterType) }
	adapters := instance.EnumerateAdapters(&webgpu.InstanceEnumerateAdapterOptons{Backends: apis})
	slices.SortStableFunc(adapters, func(a, b *webgpu.Adapter) int { return cmp.Compare(rank(a), rank(b)) })
	return adapters
}

func describe(adapter *webgpu.Adapter) Adapter {
	p := adapter.GetProperties()
	return Adapter{p.Name, apiNames[p.BackendType], p.DriverDescription, p.AdapterType == webgpu.AdapterType_CPU}
}

// A choice narrows the adapters that Open may use. The zero value allows all.
type choice struct {
	api, adapter string
	hardware     bool
}

func (c choice) allows(a Adapter) bool {
	return (c.api == "" || strings.EqualFold(a.API, c.api)) &&
		strings.Contains(strings.ToLower(a.Name), strings.ToLower(c.adapter)) && (!c.hardware || !a.Software)
}

// withEnvironment fills in what the options left open. It also words the
// demands, each with its variable if it came from one, which is easily forgotten.
func (c choice) withEnvironment() (_ choice, demands []string) {
	fill := func(value *string, demand, variable string) {
		if *value != "" {
			demands = append(demands, fmt.Sprintf(demand, *value))
		} else if *value = os.Getenv(variable); *value != "" {
			demands = append(demands, fmt.Sprintf(demand+" (from $%s)", *value, variable))
		}
	}
	fill(&c.api, "uses %q", "SINEW_API")
	fill(&c.adapter, "has %q in its name", "SINEW_ADAPTER")
	if c.hardware {
		demands = append(demands, "is hardware")
	}
	return c, demands
}

// chooseAdapter returns the best adapter that the choice, or else the environment, allows.
func chooseAdapter(instance *webgpu.Instance, c choice) (chosen *webgpu.Adapter, err error) {
	c, demands := c.withEnvironment()
	if known := slices.Sorted(maps.Values(apiNames)); c.api != "" && !slices.Contains(known, strings.ToLower(c.api)) {
		return nil, names.Missing("API", c.api, known)
	}
	var passedOver []string
	for _, adapter := range adaptersOf(instance) {
		a := describe(adapter)
		if chosen == nil && c.allows(a) {
			chosen = adapter
			continue
		}
		passedOver = append(passedOver, a.String())
		adapter.Release()
	}
	switch {
	case chosen != nil:
		return chosen, nil
	case len(passedOver) > 0:
		return nil, fmt.Errorf("%w %s; this machine has %s", ErrNoAdapter, strings.Join(demands, " and "), names.Quoted(passedOver))
	case runtime.GOOS == "linux":
		return nil, fmt.Errorf("%w was found: install the Vulkan loader and a driver "+
			"(on Debian or Ubuntu: apt-get install libvulkan1 mesa-vulkan-drivers)", ErrNoAdapter)
	}
	return nil, fmt.Errorf("%w was found: install a graphics driver with DX12, Vulkan or Metal", ErrNoAdapter)
}
