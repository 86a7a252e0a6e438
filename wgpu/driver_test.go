package wgpu_test

import (
	"testing"

	"github.com/sinew/sinew/gpu/drivertest"
	"github.com/sinew/sinew/internal/testpath"
)

func TestDriverConforms(t *testing.T) { drivertest.Run(t, testpath.Core(t).Device()) }
