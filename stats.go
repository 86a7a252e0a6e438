package sinew

import (
	"time"

	"github.com/sinew/sinew/internal/frame"
)

// Stats describe a service's memory and its last frame.
type Stats struct {
	Backend string // "cpu" or "gpu".

	Bones     HeapStats // Rest poses, inverse binds, masks, shapes and overrides.
	Animation HeapStats // Packed clips.
	Indices   HeapStats // Hierarchies and joint maps.
	Records   HeapStats // One for each character.
	Plays     HeapStats
	Meshes    HeapStats
	Output    HeapStats // Palettes and vertices. Its Count is of pages.

	ResidentClips int
	LoadingClips  int
	Frame         FrameStats
}

// HeapStats say how full one heap is. What is released counts for three more frames, while a frame may still read it.
type HeapStats struct {
	Bytes       int64 // Allocated.
	BufferBytes int64
	Count       int // Of allocations.
}

// FrameStats say what one Update did.
type FrameStats struct {
	Evaluated     int // Characters.
	UploadedBytes int
	Dispatches    int
	Time          time.Duration // Of the whole call, but for its writers.

	// The time of each pass. A GPU's are from a few frames before, and 0 if it cannot tell.
	Pose, Skin, Cull time.Duration
}

// Stats waits for open writers, and returns the figures.
func (s *Service) Stats() Stats {
	s.inbox.wait()
	if s.evaluator == nil {
		return Stats{}
	}
	t := s.tables
	of := func(u frame.Usage) HeapStats { return HeapStats{int64(u.Bytes), int64(u.BufferBytes), u.Count} }
	stats := Stats{
		Backend: s.evaluator.Name(),
		Bones:   of(t.Bones.Usage()), Animation: of(t.Animation.Usage()), Indices: of(t.Index.Usage()),
		Records: of(t.Records.Usage()), Plays: of(t.Plays.Usage()), Meshes: of(t.Meshes.Usage()),
		Output:        HeapStats{Count: len(t.Pages)},
		ResidentClips: s.library.resident, LoadingClips: s.library.loading, Frame: s.lastFrame,
	}
	stats.Output.Bytes, stats.Output.BufferBytes = t.OutputBytes()
	return stats
}
