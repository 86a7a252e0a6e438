package wgpu

// Writes returns how often the GPU has called WriteBuffer.
func (g *GPU) Writes() int { return g.native.writes }
