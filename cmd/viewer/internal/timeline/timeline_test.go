package timeline

import "testing"

func TestTheRateComesFromTheKeys(t *testing.T) {
	for want, times := range map[float64][]float32{24: {0, 1.0 / 24, 5.0 / 24, 7.0 / 24}, 30: {0, 1}, 120: {0, 0.00833, 0.01667, 0.025}} {
		if got := guessRate(times); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
