package sinew_test

import (
	"math"
	"testing"

	"github.com/sinew/sinew"
)

func TestABadConfigNamesItsField(t *testing.T) {
	for says, config := range map[string]sinew.Config{
		"Config.Workers is -1":       {Workers: -1},
		"Config.OutputLimit is -2":   {OutputLimit: -2},
		"Config.ClipBudget is -3":    {ClipBudget: -3},
		"Config.LoadsPerFrame is -4": {LoadsPerFrame: -4},
		"Config.Tolerance is 2":      {Tolerance: 2},
		"Config.Tolerance is NaN":    {Tolerance: float32(math.NaN())},
	} {
		_, err := sinew.New(config)
		wantError(t, err, says)
	}
}
