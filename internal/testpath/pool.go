//go:build js || (cgo && (!linux || amd64))

package testpath

import (
	"sync"
	"testing"
)

// A pool holds GPUs between tests, since compiling the kernels takes longer than most tests do.
type pool[GPU any] struct {
	sync.Mutex
	gpus []GPU
}

func (p *pool[GPU]) lend(t testing.TB, open func() GPU) GPU {
	t.Helper()
	p.Lock()
	defer p.Unlock()
	if len(p.gpus) == 0 {
		p.gpus = append(p.gpus, open())
	}
	gpu := p.gpus[0]
	p.gpus = p.gpus[1:]
	t.Cleanup(func() {
		p.Lock()
		defer p.Unlock()
		p.gpus = append(p.gpus, gpu)
	})
	return gpu
}
