//go:build !cgo || (linux && !amd64)

package cli

import (
	"errors"

	"github.com/sinew/sinew"
)

func (f *BackendFlags) openGPU() (sinew.Backend, func(), error) {
	return nil, nil, errors.New("this build has no GPU back end: install a C compiler and build with CGO_ENABLED=1 " +
		"(for Linux on amd64, macOS or Windows), or use --backend cpu")
}
