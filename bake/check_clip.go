package bake

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/skeleton"
)

func (k *checker) checkClips() {
	legs, walks := gait.FindLegs(k.model)
	_, slides := k.rules["foot-slide"]
	floor := k.newFloorCheck(legs)
	for c, clip := range k.model.Clips {
		first := len(k.findings)
		k.checkSeam(c)
		k.checkPops(c)
		if floor != nil {
			floor.check(c)
		}
		if walks && slides {
			for _, slide := range legs.Analyse(clip).Slides {
				k.report(Finding{ID: "foot-slide", Clip: c, Joint: legs.Feet[slide.Foot], Time: slide.Start, Size: float64(100 * slide.Distance / slideSize(k.levers, legs))},
					"it slides %.3g units in %.2f s", slide.Distance, slide.End-slide.Start)
			}
		}
		slices.SortStableFunc(k.findings[first:], func(a, b Finding) int { return cmp.Compare(a.Time, b.Time) })
	}
}

// slideSize returns the length that a foot's slide is measured against.
func slideSize(l *levers, legs *gait.Legs) float32 {
	if len(l.rest.Model().Meshes) == 0 {
		return max(l.size, 1.8*legs.Length) // A capture's rest pose may be a heap, far smaller than its height.
	}
	return l.size
}

// checkConstants reports the needless keys of all the clips together, if they are worth taking out. A track of
// two keys is how exporters write a constant, and how a glTF's clip gets its length, so those do not count.
func (k *checker) checkConstants() {
	const leastBytes, leastShare = 16_000, 0.1
	f, needless, all := Finding{ID: "constant-track", Clip: -1}, 0, 0
	for _, clip := range k.model.Clips {
		for _, track := range clip.Tracks {
			all += 4 * len(track.Values)
			if keys := len(track.Times); keys > 2 && holdsStill(&track) && !k.sharesKeys(clip, &track) {
				if f.Size == 0 {
					f.Joint = k.levers.joint(propertyOf(&track))
				}
				f.Size++
				needless += 4 * len(track.Values) / keys * (keys - 2)
			}
		}
	}
	if share := float64(needless) / float64(all); needless >= leastBytes && share >= leastShare {
		k.report(f, "tracks that never change hold %d kB of needless keys, %.0f%% of all", needless/1000, 100*share)
	}
}

// sharesKeys reports whether a morph's track has its keys for the sake of another's, since glTF keys a mesh's morphs together.
func (k *checker) sharesKeys(clip *skeleton.Clip, track *skeleton.Track) bool {
	return !movesJoint(*track) && slices.ContainsFunc(clip.Tracks, func(other skeleton.Track) bool {
		return !movesJoint(other) && k.levers.joint(propertyOf(&other)) == k.levers.joint(propertyOf(track)) && !holdsStill(&other)
	})
}

var (
	loopName   = regexp.MustCompile(`(?i:loop|cycle|idle|walk|jog|sprint|gallop|swim|crawl|strafe)|(^|[^A-Za-z])(?i:run|trot)|Run`)
	oneWayName = regexp.MustCompile(`(^|[^A-Za-z])(?i:to|start|stop|end|enter|exit|once)([^a-z]|$)|[a-z](To|Start|Stop|End|Enter|Exit)([^a-z]|$)`)
)

// checkSeam takes a clip to loop if its name says so, or if it comes most of the way back to its first pose.
func (k *checker) checkSeam(c int) {
	const nearlyBack, rounding, plainlyApart = 0.1, 0.001, 10 // Of the way that it went; two in percent.
	clip, l := k.model.Clips[c], k.levers
	w := worst{Finding: Finding{ID: "loop-seam", Clip: c, Time: clip.Duration}}
	var gaps, ranges float64
	travels := sync.OnceValue(func() map[int]mgl32.Mat4 { return k.editor.travels(clip) })
	for _, track := range clip.Tracks {
		p, start := propertyOf(&track), track.Sample(0)
		gap := l.change(p, start, k.withoutTravel(p, start, track.Sample(clip.Duration)))
		if movesJoint(track) && !l.carries[p.target] && l.percent(p, gap) > rounding { // An IK foot turns with the body.
			if travel, ok := travels()[p.target]; ok {
				gap = min(gap, l.change(p, travelled(p.channel, start, travel), track.Sample(clip.Duration)))
			}
		}
		var furthest float32
		for key := range track.Times {
			furthest = max(furthest, l.change(p, start, k.withoutTravel(p, start, track.Key(key))))
		}
		gaps, ranges = gaps+l.percent(p, gap), ranges+l.percent(p, furthest)
		w.offer(k, l.joint(p), l.percent(p, gap), "it ends "+l.describe(p, gap)+" from where it starts")
	}
	if !oneWayName.MatchString(clip.Name) && (loopName.MatchString(clip.Name) || gaps < nearlyBack*ranges && w.Size < plainlyApart) {
		w.report(k, "tracks")
	}
}

// withoutTravel takes out of a joint's last value the root motion that a loop carries over: a long way over the ground, or a wide turn.
func (k *checker) withoutTravel(p property, start, end mgl32.Vec4) mgl32.Vec4 {
	if p.channel == skeleton.MorphWeight {
		return end
	}
	parent := space.ParentMatrix(k.levers.rest, p.target)
	toParent, ok := skeleton.Inverse(parent)
	if !ok {
		return end
	}
	up := toParent.Mat3().Mul3x1(space.Up)
	switch p.channel {
	case skeleton.Translation:
		moved := parent.Mat3().Mul3x1(end.Sub(start).Vec3())
		if isRootName(k.model.Skeleton.Joints[p.target].Name) && mgl32.Abs(moved[1]) > longWay*k.levers.size { // It climbs.
			end, moved[1] = end.Sub(up.Mul(moved[1]).Vec4(0)), 0
		}
		// A joint that hangs from the root, such as an IK foot, travels with the body.
		above := k.model.Skeleton.Joints[p.target].Parent
		if (mgl32.Vec2{moved[0], moved[2]}).Len() > longWay*k.levers.size && (above < 0 || k.levers.carries[above]) {
			return start.Add(up.Mul(moved[1]).Vec4(0))
		}
	case skeleton.Rotation:
		turn := quatOf(end).Mul(quatOf(start).Conjugate())
		up = up.Normalize()
		if yaw := (mgl32.Quat{W: turn.W, V: up.Mul(turn.V.Dot(up))}).Normalize(); k.levers.carries[p.target] && space.Angle(yaw, mgl32.QuatIdent()) > wideTurn {
			return valueOf(skeleton.Transform{Rotation: yaw.Conjugate().Mul(quatOf(end))}, skeleton.Rotation)
		}
	}
	return end
}

// A pop is one track's jump.
type pop struct {
	time   float64
	p      property
	change float32
}

// popsOf returns the steps between keys that are far faster than those about
// them, alone or as the way out to a stray key and back. STEP tracks are meant to jump.
func (k *checker) popsOf(track *skeleton.Track) (pops []pop) {
	const sudden = 4 // Times the speed about it.
	p := propertyOf(track)
	change := func(from, to int) float32 { return k.levers.change(p, track.Key(from), track.Key(to)) }
	var speeds []float32
	for i := 0; i+1 < len(track.Times) && track.Interpolation != skeleton.Step; i++ {
		speeds = append(speeds, change(i, i+1)/max(track.Times[i+1]-track.Times[i], 1e-6))
	}
	for i := 0; i < len(speeds); i++ {
		if track.Times[i+1]-track.Times[i] > oneFrame || !k.exceeds("pop", k.levers.percent(p, change(i, i+1))) {
			continue
		}
		end := i + 1
		if end < len(speeds) && track.Times[end+1]-track.Times[end] <= oneFrame && 2*change(i, i+2) < change(i, i+1) {
			end++
		}
		about := slices.Concat(speeds[max(0, i-2):i], speeds[end:min(end+2, len(speeds))])
		if len(about) > 0 && speeds[i] > sudden*slices.Max(about) {
			pops, i = append(pops, pop{float64(track.Times[i]), p, change(i, i+1)}), end-1
		}
	}
	return pops
}

// oneFrame is the most seconds between two keys that can be called a frame.
const oneFrame = 0.07

func (k *checker) checkPops(c int) {
	var pops []pop
	for _, track := range k.model.Clips[c].Tracks {
		pops = append(pops, k.popsOf(&track)...)
	}
	slices.SortStableFunc(pops, func(a, b pop) int { return cmp.Compare(a.time, b.time) })
	for len(pops) > 0 {
		w := worst{Finding: Finding{ID: "pop", Clip: c, Time: pops[0].time}}
		for ; len(pops) > 0 && pops[0].time <= w.Time+oneFrame; pops = pops[1:] {
			p, change := pops[0].p, pops[0].change
			w.offer(k, k.levers.joint(p), k.levers.percent(p, change), "it jumps "+k.levers.describe(p, change)+" between two keys")
		}
		w.report(k, "jumps")
	}
}
