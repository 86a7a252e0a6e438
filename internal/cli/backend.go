package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew"
)

// The values of --backend.
const (
	BackendAuto = "auto" // A hardware GPU, else the CPU.
	BackendGPU  = "gpu"  // Any adapter, a software one too.
	BackendCPU  = "cpu"
)

// BackendFlags are --backend, --api and --adapter.
type BackendFlags struct {
	Backend string
	API     string
	Adapter string
}

// AddBackendFlags gives the flags to a command.
func AddBackendFlags(command *cobra.Command) *BackendFlags {
	f, flags := &BackendFlags{}, command.Flags()
	flags.StringVar(&f.Backend, "backend", BackendAuto, "the `name` of what animates: gpu, cpu, or auto for a hardware GPU if there is one")
	flags.StringVar(&f.API, "api", "", "use the API with this `name`: vulkan, metal or dx12 (default $SINEW_API, else the best there is)")
	flags.StringVar(&f.Adapter, "adapter", "", "use the GPU whose name contains this `text` (default $SINEW_ADAPTER; bake adapters lists them)")
	for flag, choices := range map[string][]string{"backend": backends, "api": apis} {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // The flags exist.
	}
	return f
}

var (
	backends = []string{BackendAuto, BackendGPU, BackendCPU}
	apis     = []string{"vulkan", "metal", "dx12"}
)

// Check returns a usage error for a value that is not one of the choices.
func (f *BackendFlags) Check() error {
	if !slices.Contains(backends, f.Backend) {
		return Usagef("--backend is %q, but must be auto, gpu or cpu", f.Backend)
	}
	if f.API != "" && !slices.Contains(apis, f.API) {
		return Usagef("--api is %q, but must be vulkan, metal or dx12", f.API)
	}
	return nil
}

// Open returns the back end for a program that draws nothing, which is nil for
// the CPU, and a function to call once the service is closed. Even under auto,
// a GPU that a flag or the environment names must be there.
func (f *BackendFlags) Open() (backend sinew.Backend, release func(), err error) {
	if f.Backend == BackendCPU {
		return nil, func() {}, nil
	}
	optional := f.Backend == BackendAuto && cmp.Or(f.API, f.Adapter, os.Getenv("SINEW_API"), os.Getenv("SINEW_ADAPTER")) == ""
	switch backend, release, err = f.openGPU(optional); {
	case err == nil:
		return backend, release, nil
	case optional:
		return nil, func() {}, nil
	}
	return nil, nil, fmt.Errorf("%w; --backend cpu needs no GPU", err)
}

// An Adapter is a GPU under one API, in a build with or without cgo.
type Adapter struct {
	Name     string `json:"name"`
	API      string `json:"api"`
	Driver   string `json:"driver"`
	Software bool   `json:"software"`
}
