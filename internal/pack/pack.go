package pack

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Pack packs a valid clip of the gauge's skeleton, and returns the error that it measured.
//
// Each track is allowed a share of the bounds. If the whole then breaks them,
// as a long chain does where errors add up, the shares shrink, which raises the
// rate or keeps more tracks exact. With no share at all, nothing is lost.
func (g *Gauge) Pack(clip *skeleton.Clip) (Clip, Error) {
	for _, share := range []float32{0.7, 0.45, 0.3, 0.1} {
		p := g.plan(clip, share)
		packed := p.write(p.clip)
		measured := g.measure(packed, p.clip, p.probes())
		if !g.allows(measured) {
			continue
		}
		if p.clip != clip {
			packed = p.write(clip) // Exact tracks keep their times in seconds.
		}
		return packed, measured
	}
	return g.plan(clip, 0).write(clip), Error{}
}

// A plan is the way that each track of a clip will be stored.
type plan struct {
	clip      *skeleton.Clip // What the columns are made from: the source, or the source [inFrames].
	intervals int
	constants []constant
	columns   []*column
	exact     []int // Indices of tracks.
}

type constant struct {
	track *skeleton.Track
	value mgl32.Vec4
}

func (g *Gauge) plan(clip *skeleton.Clip, share float32) *plan {
	base := plan{clip: clip}
	var varying []int
	for t := range clip.Tracks {
		track := &clip.Tracks[t]
		noise := share * g.tolerance(track) / 16
		switch value, still := stillValue(clip, track, noise); {
		case still:
			base.constants = append(base.constants, constant{track, value})
		case share == 0 || hasCuts(track):
			base.exact = append(base.exact, t)
		default:
			varying = append(varying, t)
		}
	}
	varying, strays := splitSteps(clip, varying)
	base.exact = append(base.exact, strays...)
	if len(varying) == 0 {
		return &base
	}
	frames, onGrid := sourceIntervals(clip, varying)
	if onGrid && frames > mostFramesInSeconds {
		base.clip = inFrames(clip, frames)
	}
	at := func(intervals, mostMisfits int) *plan {
		p := base
		p.intervals, p.exact = intervals, slices.Clone(base.exact)
		for _, t := range varying {
			var c *column
			if track := &p.clip.Tracks[t]; affordable(track, intervals, len(varying)) {
				c = resample(track, p.clip.Duration, intervals, share*g.tolerance(track))
			}
			if c != nil {
				p.columns = append(p.columns, c)
				continue
			}
			p.exact = append(p.exact, t)
			if len(p.exact)-len(base.exact) > mostMisfits {
				return nil
			}
		}
		return &p
	}
	return chooseRate(frames, len(varying), at)
}

// chooseRate starts at the source's own rate. It halves that while every track
// still fits, or else doubles it while that rescues enough tracks from the slow
// path to be worth the memory. At gives nil where too many tracks do not fit.
func chooseRate(intervals, tracks int, at func(intervals, mostMisfits int) *plan) *plan {
	best := at(intervals, tracks)
	for len(best.columns) == tracks && best.intervals%2 == 0 {
		coarser := at(best.intervals/2, 0)
		if coarser == nil {
			break
		}
		best = coarser
	}
	for factor := 2; factor <= mostRefinement && len(best.columns) < tracks; factor *= 2 {
		worthwhile := max(1, len(best.columns)/8) * intervals * factor / best.intervals / 2
		if misfits := tracks - len(best.columns) - worthwhile; misfits >= 0 {
			if finer := at(intervals*factor, misfits); finer != nil {
				best = finer
			}
		}
	}
	return best
}

// affordable keeps a clip within four times its source's size, plus 256 KiB.
func affordable(track *skeleton.Track, intervals, tracks int) bool {
	return 2*intervals <= 4*(len(track.Times)+len(track.Values))+(64<<10)/tracks
}

// stillValue returns the value of a track that moves by no more than noise. One
// that near to the rest value becomes it, which lets a back end skip the track.
func stillValue(clip *skeleton.Clip, track *skeleton.Track, noise float32) (value mgl32.Vec4, still bool) {
	value = track.Sample(0)
	for k := 0; k < len(track.Times) && clip.Duration > 0; k++ {
		if difference(track.Channel, value, track.Key(k)) > noise && value != track.Key(k) {
			return value, false
		}
		if track.Interpolation != skeleton.CubicSpline || k == 0 {
			continue
		}
		from, to := float64(track.Times[k-1]), float64(track.Times[k])
		for _, time := range []float64{(2*from + to) / 3, (from + 2*to) / 3} {
			if difference(track.Channel, value, track.Sample(time)) > noise {
				return value, false
			}
		}
	}
	if rest := restValue(clip.Skeleton, track); difference(track.Channel, rest, value) <= noise {
		return rest, true
	}
	return value, true
}

func restValue(s *skeleton.Skeleton, track *skeleton.Track) mgl32.Vec4 {
	if track.Channel == skeleton.MorphWeight {
		return mgl32.Vec4{s.Morphs[track.Target].Rest}
	}
	return Channels(s.Joints[track.Target].Rest)[track.Channel]
}

// Channels returns a transform's values by channel, with its rotation of unit length.
func Channels(t skeleton.Transform) [3]mgl32.Vec4 {
	return [3]mgl32.Vec4{t.Translation.Vec4(0), t.Rotation.V.Vec4(t.Rotation.W).Normalize(), t.Scale.Vec4(0)}
}

// hasCuts reports whether a track that is interpolated also jumps, which no rate could follow.
func hasCuts(track *skeleton.Track) bool {
	for k := 1; k < len(track.Times) && track.Interpolation != skeleton.Step; k++ {
		if track.Times[k] == track.Times[k-1] && track.Key(k) != track.Key(k-1) {
			return true
		}
	}
	return false
}

// probes returns the times at which to measure the whole: a few dozen or one in each interval, and each column's worst.
func (p *plan) probes() []float64 {
	times := []float64{0}
	if len(p.columns) == 0 {
		return times
	}
	spans := max(p.intervals, 32)
	for i := range spans {
		times = append(times, (float64(i)+float64(i%4)/4)/float64(spans)*p.clip.Duration)
	}
	for _, c := range p.columns {
		times = append(times, c.worstTime)
	}
	slices.Sort(times)
	return slices.Compact(times)
}
