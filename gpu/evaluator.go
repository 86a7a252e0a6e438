package gpu

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
)

// An evaluator is one service's use of a GPU.
type evaluator struct {
	gpu     *GPU
	host    *cpu.Evaluator       // If not nil, it does the work, and the GPU only lists the draws.
	buffers [bindingCount]buffer // Those that the pages share.
	pages   []*page
	timer   driver.Timer // Nil without timestamps.

	uploads    uploader
	uniforms   []byte // A copy, since cgo takes no part of a struct that holds pointers.
	census     frame.Census
	dispatches []driver.Dispatch
	pending    bool // They have not been recorded yet.

	batches []Batch // View by view.
	lists   int
	views   []mgl32.Mat4
}

func (g *GPU) newEvaluator(host *cpu.Evaluator) *evaluator {
	return &evaluator{gpu: g, host: host, uploads: uploader{gpu: g}}
}

func (e *evaluator) Start(previous frame.Evaluator) error {
	if err := e.prepare(previous); err != nil {
		return err
	}
	if previous != nil {
		previous.Close()
	}
	e.gpu.Lock()
	defer e.gpu.Unlock()
	e.gpu.current = e
	return nil
}

// prepare does the part of starting that can fail.
func (e *evaluator) prepare(previous frame.Evaluator) (err error) {
	g := e.gpu
	g.Lock()
	defer g.Unlock()
	switch {
	case g.device == nil:
		return errClosed
	case g.current != nil && frame.Evaluator(g.current) != previous:
		return errors.New("another service uses this GPU; give this one its own on the same device and lock, as wgpu.Share(gpu.Device(), wgpu.WithLock(gpu)) does")
	}
	if profiler, ok := g.device.(driver.Profiler); ok && e.host == nil {
		if e.timer, err = profiler.NewTimer(stageCount); err != nil {
			return err
		}
	}
	if g.current == nil {
		g.current = e // So that no other service takes the device meanwhile.
	}
	return nil
}

func (e *evaluator) Name() string {
	if e.host != nil {
		return e.host.Name()
	}
	return "gpu"
}

func (e *evaluator) Limit() int {
	if e.host != nil {
		return min(e.host.Limit(), e.gpu.limit)
	}
	return e.gpu.limit
}

// FixedPages is false, since each page takes its own dispatches and draws.
func (e *evaluator) FixedPages() bool { return false }

func (e *evaluator) Evaluate(t *frame.Tables) (report frame.Report, err error) {
	report.Evaluated = t.Evaluated
	if e.host != nil {
		if report, err = e.host.Evaluate(t); err != nil {
			return report, err
		}
	}
	e.gpu.Lock()
	defer e.gpu.Unlock()
	if e.gpu.current != e {
		return report, errClosed
	}
	e.batches = e.batches[:0] // An error must leave none that point to released buffers.
	if err := e.flush(); err != nil {
		return report, err
	}
	if err := e.gpu.device.BeginFrame(); err != nil {
		return report, err
	}
	compiled := e.gpu.compiling
	if e.timer != nil {
		times := e.timer.Times()
		report.Pose, report.Skin, report.Cull = times[poseStage], times[skinStage], times[cullStage]
	}
	if report.UploadedBytes, err = e.upload(t); err != nil {
		return report, err
	}
	if err := errors.Join(e.planDispatches(t), e.listBatches(t)); err != nil {
		return report, err
	}
	report.Dispatches, report.Compile, e.pending = len(e.dispatches), e.gpu.compiling-compiled, true
	if e.gpu.manual {
		return report, e.submitPatches()
	}
	return report, e.flush()
}

// submitPatches takes the patches out of a frame that the game records, so that the tables stay right even if it drops its encoder.
func (e *evaluator) submitPatches() error {
	count := len(e.uploads.patches)
	if count == 0 {
		return nil
	}
	e.dispatches = slices.Delete(e.dispatches, 0, count)
	return e.gpu.device.Compute(driver.ComputePass{Dispatches: e.uploads.patches})
}

func (e *evaluator) upload(t *frame.Tables) (uploaded int, err error) {
	g := e.gpu
	e.uploads.begin()
	e.uniforms = append(e.uniforms[:0], t.Bytes()...)
	if err := g.fit(&e.buffers[uniformsBinding], uniformsBinding, int(unsafe.Sizeof(t.Uniforms))); err != nil {
		return 0, err
	}
	if uploaded, err = e.mirrorPages(t.Pages); err != nil {
		return uploaded, err
	}
	for i, table := range t.Sources() {
		bytes, err := e.uploads.mirror(&e.buffers[firstTable+binding(i)], firstTable+binding(i), table)
		if uploaded += bytes; err != nil {
			return uploaded, err
		}
	}
	if e.host == nil {
		if err := g.fit(&e.buffers[cursorsBinding], cursorsBinding, len(t.Plays.Bytes())); err != nil {
			return uploaded, err
		}
	}
	for i := 0; e.host != nil && i < len(e.pages); i++ {
		p := e.pages[i]
		palettes, vertices, _ := e.host.Read(i, frame.Span{Len: uint32(p.source.Palettes.End())}, frame.Span{Len: uint32(p.source.Vertices.End())})
		uploaded += 16*len(palettes) + 4*len(vertices)
		if err := errors.Join(
			g.write(&p.buffers[palettesBinding], 0, frame.Cast[byte](palettes)),
			g.write(&p.buffers[verticesBinding], 0, frame.Cast[byte](vertices)),
		); err != nil {
			return uploaded, err
		}
	}
	bytes, err := e.uploadSights(t)
	return uploaded + bytes + len(e.uniforms), errors.Join(err, g.write(&e.buffers[uniformsBinding], 0, e.uniforms))
}

// uploadSights uploads what culling needs. If the host culls, that is its results too.
func (e *evaluator) uploadSights(t *frame.Tables) (uploaded int, err error) {
	b := &e.buffers[sightsBinding]
	if err := e.gpu.fit(b, sightsBinding, len(t.Radii.Bytes())); err != nil || t.Options&frame.Culling == 0 {
		return 0, err
	}
	uploaded, err = e.uploads.mirror(&e.buffers[radiiBinding], radiiBinding, &t.Radii)
	if err != nil || e.host == nil {
		return uploaded, err
	}
	sights := frame.Cast[byte](e.host.Sights())
	return uploaded + len(sights), e.gpu.write(b, 0, sights)
}

// flush submits the frame's passes, unless they have been recorded already.
func (e *evaluator) flush() error {
	if !e.pending {
		return nil
	}
	return e.gpu.device.Compute(e.takePass())
}

// Record hands the last Update's pass to a function that records it into a game's own encoder, for a GPU
// with Config.RecordManually. Hold the lock, and submit the encoder before the next Update. A frame that is
// not recorded is submitted by that Update. If there is nothing to record, the function is not called.
func (g *GPU) Record(record func(driver.ComputePass) error) error {
	switch {
	case record == nil:
		return errors.New("gpu: Record: the function is nil")
	case !g.manual:
		return errors.New("gpu: Record needs a GPU that was opened with RecordManually")
	case g.current == nil || !g.current.pending:
		return nil
	}
	if err := record(g.current.takePass()); err != nil {
		return fmt.Errorf("gpu: Record: %w", err)
	}
	return nil
}

func (e *evaluator) Read(page int, palettes, vertices frame.Span) ([]mgl32.Vec4, []float32, error) {
	if e.host != nil {
		return e.host.Read(page, palettes, vertices)
	}
	g := e.gpu
	g.Lock()
	defer g.Unlock()
	if g.current != e {
		return nil, nil, errClosed
	}
	if page >= len(e.pages) {
		return nil, nil, errUnreached
	}
	if err := e.flush(); err != nil {
		return nil, nil, err
	}
	buffers := &e.pages[page].buffers
	vectors, err := g.read(&buffers[palettesBinding], 16*int(palettes.At), 16*int(palettes.Len))
	if err != nil {
		return nil, nil, err
	}
	floats, err := g.read(&buffers[verticesBinding], 4*int(vertices.At), 4*int(vertices.Len))
	return frame.Cast[mgl32.Vec4](vectors), frame.Cast[float32](floats), err
}

func (e *evaluator) ReadSight(slot uint32) (frame.Sight, error) {
	if e.host != nil {
		return e.host.ReadSight(slot)
	}
	e.gpu.Lock()
	defer e.gpu.Unlock()
	data, err := e.readBack(&e.buffers[sightsBinding], 4*int(slot), 4)
	if err != nil {
		return 0, err
	}
	return frame.Cast[frame.Sight](data)[0], nil
}

// readBack returns part of a buffer as the last frame left it. Hold the lock.
func (e *evaluator) readBack(b *buffer, offset, size int) ([]byte, error) {
	if e.gpu.current != e {
		return nil, errClosed
	}
	if err := e.flush(); err != nil {
		return nil, err
	}
	return e.gpu.read(b, offset, size)
}

func (e *evaluator) Close() {
	if e.host != nil {
		e.host.Close()
	}
	e.gpu.Lock()
	defer e.gpu.Unlock()
	if e.gpu.current == e {
		e.release()
	}
}

func (e *evaluator) release() {
	_ = e.gpu.device.Wait() // A lost device is released all the same.
	e.releasePages(0)
	for i := range e.buffers {
		e.buffers[i].release()
	}
	if e.timer != nil {
		e.timer.Release()
	}
	_ = e.gpu.device.Wait() // Some drivers free memory only when they are next called.
	e.gpu.current, e.batches, e.dispatches = nil, nil, nil
}
