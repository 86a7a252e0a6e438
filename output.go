package sinew

import (
	"fmt"

	"github.com/sinew/sinew/internal/frame"
)

// An Output says what a frame works out. The zero value gives palettes and skinned vertices.
type Output struct {
	// SkinInShader leaves morphing and skinning to the vertex shader, so that
	// characters need no vertex memory. It also suits a game that wants only palettes.
	SkinInShader bool
	// MotionVectors keeps what was drawn one frame earlier.
	MotionVectors bool
	// Bounds has [Character.Read] give a box about the character. A view does so too.
	Bounds bool
}

func (o Output) options() (options frame.Options) {
	if !o.SkinInShader {
		options |= frame.Skinning
	}
	if o.MotionVectors {
		options |= frame.History
	}
	return options
}

// SetOutput changes what a frame works out, from the next Update on. An error changes nothing.
func (s *Service) SetOutput(output Output) error {
	if err := s.setOutput(output); err != nil {
		return fmt.Errorf("sinew: SetOutput: %w", err)
	}
	return nil
}

func (s *Service) setOutput(output Output) error {
	if s.evaluator == nil {
		return ErrClosed
	}
	t, options := s.tables, output.options()
	moved := options != t.Options.Layout()
	if moved {
		if err := s.checkRoom(options, t.Limit(), nil, nil); err != nil {
			return err
		}
	}
	s.config.Output, t.Options = output, t.Options&^t.Options.Layout()|options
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

func (c *character) freeOutput() { c.tables().FreeOutput(c.slot, c.output, c.rig.tables) }
