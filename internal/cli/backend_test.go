package cli

import (
	"strings"
	"testing"

	"github.com/sinew/sinew/internal/testpath"
)

func TestAGPUThatIsNamedMustBeThere(t *testing.T) {
	testpath.Backend(t)
	adapters, err := Adapters()
	if err != nil {
		t.Fatal(err)
	}
	best := adapters[0]
	for _, c := range []struct {
		flags      BackendFlags
		api, name  string // The environment's.
		onGPU      bool
		errorNames string
	}{
		{flags: BackendFlags{Backend: BackendAuto}, onGPU: !best.Software},
		{flags: BackendFlags{Backend: BackendAuto, Adapter: best.Name}, onGPU: !best.Software},
		{flags: BackendFlags{Backend: BackendAuto, Adapter: "no such"}, errorNames: "no such"},
		{flags: BackendFlags{Backend: BackendAuto}, name: "no such", errorNames: "SINEW_ADAPTER"},
		{flags: BackendFlags{Backend: BackendAuto}, api: "vulcan", errorNames: "vulkan"},
		{flags: BackendFlags{Backend: BackendGPU}, api: best.API, name: best.Name, onGPU: true},
		{flags: BackendFlags{BackendGPU, best.API, best.Name}, api: "vulcan", name: "no such", onGPU: true},
		{flags: BackendFlags{Backend: BackendCPU}, name: "no such"},
	} {
		t.Setenv("SINEW_API", c.api)
		t.Setenv("SINEW_ADAPTER", c.name)
		backend, release, err := c.flags.Open()
		if err == nil {
			release()
		}
		if (backend != nil) != c.onGPU || (err != nil) != (c.errorNames != "") || err != nil && !strings.Contains(err.Error(), c.errorNames) {
			t.Errorf("%+v: got the GPU %v, and %v", c, backend != nil, err)
		}
	}
}
