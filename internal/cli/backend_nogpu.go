//go:build !cgo || (linux && !amd64)

package cli

import (
	"errors"

	"github.com/sinew/sinew"
)

var errNoGPU = errors.New("this build has no GPU back end, which needs a C compiler, CGO_ENABLED=1, and macOS, Windows or Linux on amd64")

// Adapters says why there are none.
func Adapters() ([]Adapter, error) { return nil, errNoGPU }

func (*BackendFlags) openGPU(bool) (sinew.Backend, func(), error) { return nil, nil, errNoGPU }
