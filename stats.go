package sinew

import (
	"time"
	"unsafe"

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
	Queued        int // The calls that writers have left for the next Update.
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
	Compile       time.Duration // The part of Time that a GPU took to compile kernels; see wgpu.GPU.Compile.

	// The time of each pass. A GPU's are from a few frames before, and 0 if it cannot tell.
	Pose, Skin, Cull time.Duration
}

// Stats waits for open writers, and returns the figures. The characters that
// writers have queued count already, in Records and in Output.
func (s *Service) Stats() Stats {
	if s.evaluator == nil {
		return Stats{}
	}
	t := s.tables
	of := func(u frame.Usage) HeapStats { return HeapStats{int64(u.Bytes), int64(u.BufferBytes), u.Count} }
	stats := Stats{
		Backend: s.evaluator.Name(),
		Bones:   of(t.Bones.Usage()), Animation: of(t.Animation.Usage()), Indices: of(t.Index.Usage()),
		Records: of(t.Records.Usage()), Plays: of(t.Plays.Usage()), Meshes: of(t.Meshes.Usage()),
		Output: HeapStats{Count: len(t.Pages)}, Frame: s.lastFrame,
	}
	stats.ResidentClips, stats.LoadingClips = s.library.Counts()
	stats.Output.Bytes, stats.Output.BufferBytes = t.OutputBytes()
	for call := range s.inbox.pending {
		stats.Queued++
		if rig, _ := call.subject.(*Rig); call.kind == spawnCall && rig != nil && rig.service == s {
			bytes, _ := rig.tables.OutputBytes(t.Options, t.Limit())
			stats.Records.Count++
			stats.Records.add(int64(unsafe.Sizeof(frame.Record{})))
			stats.Output.add(int64(bytes))
		}
	}
	return stats
}

func (h *HeapStats) add(bytes int64) {
	h.Bytes += bytes
	h.BufferBytes = max(h.BufferBytes, h.Bytes)
}
