package wgpu

// Writes returns how often the GPU has called WriteBuffer.
func (g *GPU) Writes() int { return g.writes }

// Dispatched returns the variants that the last frame ran, by name.
func (g *GPU) Dispatched() (names []string) {
	for _, d := range g.current.dispatches {
		for v, k := range g.kernels {
			if k.pipeline == d.pipeline {
				names = append(names, v.Name)
			}
		}
	}
	return names
}
