package sinew

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// An Output says what a frame works out. The zero value gives palettes and skinned vertices.
type Output struct {
	// SkinInShader leaves morphing and skinning to the vertex shader, so that
	// characters need no vertex memory. It also suits a game that wants only palettes.
	SkinInShader bool
	// MotionVectors keeps what was drawn one frame earlier.
	MotionVectors bool
	// Bounds works out a box about each character. [Service.SetView] does so too.
	Bounds bool
}

func (o Output) options() (options frame.Options) {
	if !o.SkinInShader {
		options |= frame.Skinning
	}
	if o.MotionVectors {
		options |= frame.History
	}
	if o.Bounds {
		options |= frame.Bounds
	}
	return options
}

// SetOutput changes what a frame works out, from the next Update on. An error changes nothing.
func (s *Service) SetOutput(output Output) error {
	if err := s.setOptions(output, s.culling); err != nil {
		return fmt.Errorf("sinew: SetOutput: %w", err)
	}
	return nil
}

// SetView culls the characters outside a camera's view, from the next Update
// on: they leave the GPU's batches, and [Drawn.InView] says so. They are still
// animated. The matrix goes from the world to clip space, with depth from 0 to
// 1 as in WebGPU, or from -1 to 1.
func (s *Service) SetView(viewProjection mgl32.Mat4) {
	if !finite(viewProjection[:]) {
		s.report("SetView", errNotFinite)
		return
	}
	if err := s.setOptions(s.config.Output, true); err != nil {
		s.report("SetView", err)
		return
	}
	w := viewProjection.Row(3)
	for axis := range 3 {
		row := viewProjection.Row(axis)
		s.tables.Planes[2*axis], s.tables.Planes[2*axis+1] = w.Add(row), w.Sub(row)
	}
}

// ClearView stops culling.
func (s *Service) ClearView() { s.report("ClearView", s.setOptions(s.config.Output, false)) }

func (s *Service) setOptions(output Output, culling bool) error {
	if s.evaluator == nil {
		return ErrClosed
	}
	t, options := s.tables, output.options()
	if culling {
		options |= frame.Bounds | frame.Culling
	}
	moved := options.Layout() != t.Options.Layout()
	if moved {
		if err := s.checkRoom(options, t.Limit(), nil, nil); err != nil {
			return err
		}
	}
	s.config.Output, s.culling, t.Options = output, culling, options
	if moved {
		s.reallocateOutput()
	}
	return nil
}

// checkRoom returns an error unless every character, and the room reserved, would fit
// with these options and this limit on a buffer, if one rig had other tables.
func (s *Service) checkRoom(options frame.Options, limit int, changed *Rig, next *frame.Rig) error {
	var total int64
	for _, rig := range s.rigs {
		count := max(rig.characters, rig.reserved)
		if count == 0 {
			continue
		}
		tables := rig.tables
		if rig == changed {
			tables = next
		}
		bytes, err := tables.OutputBytes(options, limit)
		if err != nil {
			return err
		}
		total += int64(bytes) * int64(count)
	}
	return s.checkOutputLimit(total)
}

func (s *Service) checkOutputLimit(bytes int64) error {
	if bytes > s.config.OutputLimit {
		return fmt.Errorf("%w: palettes and vertices would take %d bytes, and Config.OutputLimit is %d; Output.SkinInShader needs no vertices",
			ErrFull, bytes, s.config.OutputLimit)
	}
	return nil
}

// reallocateOutput lays every character out in new pages.
func (s *Service) reallocateOutput() {
	s.tables.Pages = nil
	for slot := range s.characters {
		if c := &s.characters[slot]; c.rig != nil {
			c.allocateOutput()
		}
	}
	s.makeRoom()
}

// allocateOutput gives the character room in a page, which the next Update fills.
func (c *character) allocateOutput() {
	t, rig := c.tables(), c.rig.tables
	c.output = t.AllocateOutput(c.slot, rig)
	record := c.editRecord()
	record.Rig, record.RigID = rig.Address, rig.ID
	record.Page, record.Palette, record.Vertices = c.output.Page, c.output.Palette.At, c.output.Vertices.At
	t.WriteJobs(c.slot, c.output)
	c.dropHistory()
	c.mark(forceEvaluate | noOutput)
}

func (c *character) freeOutput() {
	s := c.rig.service
	moved := s.tables.FreeOutput(c.output, c.rig.tables)
	s.characters[moved].output.Member = c.output.Member
}
