package residency

import (
	"errors"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// A packedCopy is where the tracks of a clip are found once its keys have been released.
type packedCopy struct {
	tables *frame.Tables
	span   frame.Span
}

func (p *packedCopy) unpack(outline *skeleton.Clip) *skeleton.Clip {
	clip := *outline
	clip.Tracks = pack.Clip(p.tables.Animation.Data[p.span.At:p.span.End()]).Unpack(clip.Skeleton)
	return &clip
}

// ReleaseKeys makes every source that holds keys read them from its packed clip instead.
// That stays resident for as long as its forms, since a rig has no form without its clip.
func (l *Library) ReleaseKeys() error {
	if l.Budget > 0 {
		return errors.New("under a clip budget, an evicted clip is packed again from its keys; add such clips as streams, which keep none")
	}
	released := map[*skeleton.Clip]Source{}
	for _, c := range l.resident {
		if c.Keys != nil && c.packed == nil && c.Removed.Axes == 0 && c.Mirror == nil {
			outline := *c.Keys
			outline.Tracks = nil
			released[c.Keys] = Source{Keys: &outline, packed: &packedCopy{l.Tables, c.span}}
		}
	}
	for _, c := range l.resident {
		if source, found := released[c.Keys]; found {
			delete(l.bySource, c.Source)
			source.Removed, source.Mirror, source.Rig = c.Removed, c.Mirror, c.Rig
			c.Source, l.bySource[source] = source, c
		}
	}
	return nil
}
