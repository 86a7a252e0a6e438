package matching

import (
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"github.com/sinew/sinew/internal/centering"
)

// These are the limits of a database.
const (
	MostHorizons = 8
	MostJoints   = 16
	MostFeet     = 8
	MostFeatures = 4*MostHorizons + 6*MostJoints
	MostParts    = 2 + 2*MostJoints
)

// rate is about how many frames a database has for each second.
const rate = 30

// A Config says what a database compares. Its numbers must be valid.
type Config struct {
	Front complex128 // The way that the rest pose faces. With 0, it is the axis that the toes point along.
	Toes  []int      // For each foot, the joint that stays put while it is planted.
	// Toeless says that some of those are ankles, whose shins tell nothing of the front. It is then +Z by default.
	Toeless bool
	Leg     float64 // A leg's length, by which all distances and speeds are judged.

	Joints                    []Joint
	Horizons                  []float64 // In seconds, rising.
	PathWeight, HeadingWeight float64

	// Margin is the seconds at the end of a stretch that are kept for blending out
	// of it, and Shortest those that must lie before that for a frame to be jumped to.
	Margin, Shortest float64
}

// A Joint is one whose position and velocity are features, with their weights.
type Joint struct {
	Name               string
	Index              int
	Position, Velocity float64
}

// A Take is a clip of a database. Of its frames, it has those that lie in a range and in none that leaves out.
type Take struct {
	*centering.Take
	Ranges []Range
	Image  int // The index of its mirror image, or else its own.

	first, steps int // Its frames, of which there is one more than steps.
}

// A Range is a stretch of a take, in seconds. The tags and biases of those that overlap add up.
type Range struct {
	From, To float64
	Tags     uint64
	Bias     float32
	LeaveOut bool
}

// A Feature is some numbers of a frame that are scaled together, so that they spread as far as their weight.
type Feature struct {
	Name     string
	From, To int
	Scale    float32

	weight, leastSpread float64
}

type frame struct {
	tags     uint64
	left     float32 // The seconds until the margin. It is negative within that, and in a frame that is left out.
	bias     float32
	take     int32
	contacts uint8 // A bit for each foot that is planted until the next frame.
}

// A Database is the frames of some takes. It never changes, so goroutines may share it.
//
// A frame's numbers are its places at the horizons, its headings there, and then its pose.
type Database struct {
	Config
	Takes  []Take
	Parts  []Feature
	Width  int // How many numbers a frame has,
	PoseAt int // and where those of its pose start.
	// Floors has the height at which each toe is planted: that of the median take.
	Floors []float32
	// Stillest is the frame that moves least, of those that can be jumped to.
	Stillest int

	features []float32
	frames   []frame
	groups   []group
}

// These errors of [Build] are for the caller to explain.
var (
	ErrNoFrames = errors.New("no frame can be jumped to")
	ErrNoTravel = errors.New("no clip travels")
	ErrTooLarge = errors.New("a clip moves too far for its numbers to be finite")
)

// Build returns the database of some takes, which it keeps.
func Build(config Config, takes []Take) (*Database, error) {
	d := &Database{Config: config, Takes: takes}
	d.layOut()
	var toeward complex128
	floors := make([][]float32, len(d.Toes))
	for i := range takes {
		t := &takes[i]
		t.first, t.steps = len(d.frames), stepsOf(t.Take)
		d.frames = append(d.frames, make([]frame, t.steps+1)...)
		d.markRanges(i)
	}
	d.features = make([]float32, len(d.frames)*d.Width)
	for i := range takes {
		t := &takes[i]
		r := d.record(t.Take)
		d.writePoses(r, d.features[t.first*d.Width+d.PoseAt:], d.Width)
		d.writeTrajectories(t)
		for step, contacts := range r.contacts {
			d.frames[t.first+step].contacts = contacts
		}
		for foot, floor := range r.floors {
			floors[foot] = append(floors[foot], floor)
		}
		toeward, t.Take = toeward+r.toeward, t.WithoutKeys()
	}
	d.Front = unit(d.Front, cmplx.Rect(1, math.Round(cmplx.Phase(toeward)/(math.Pi/2))*math.Pi/2))
	if err := d.group(); err != nil {
		return nil, err
	}
	for _, all := range floors {
		d.Floors = append(d.Floors, slices.Sorted(slices.Values(all))[len(all)/2])
	}
	d.normalise()
	if slices.ContainsFunc(d.features, func(x float32) bool { return !(x > -farthest && x < farthest) }) {
		return nil, ErrTooLarge
	}
	for i := range d.groups {
		d.groups[i].tree = d.newTree(slices.Clone(d.groups[i].frames))
	}
	return d, nil
}

// farthest bounds the numbers of frames and queries, so that every cost is finite.
const farthest = 1e15

func stepsOf(t *centering.Take) int { return max(1, int(math.Round(rate*t.Clip.Duration))) }

func (t *Take) time(step int) float64 { return t.Clip.Duration * float64(step) / float64(t.steps) }

// A frame near the end of its stretch soon needs another jump, so its bias grows by endBias over the last endSeconds.
const endBias, endSeconds = 0.5, 0.7

// markRanges gives a take's frames their tags, their bias, and the time that is left of their stretch.
func (d *Database) markRanges(take int) {
	t := &d.Takes[take]
	frames, in := d.frames[t.first:][:t.steps+1], make([]bool, t.steps+1)
	for i := range frames {
		const rounding = 1e-4
		out := false
		for _, r := range t.Ranges {
			if t.time(i) > r.From-rounding && t.time(i) < r.To+rounding {
				in[i], out = true, out || r.LeaveOut
				frames[i].tags, frames[i].bias = frames[i].tags|r.Tags, frames[i].bias+r.Bias
			}
		}
		in[i], frames[i].take = in[i] && !out, int32(take)
	}
	endless := t.Loops && !slices.Contains(in, false) && !slices.ContainsFunc(frames, func(f frame) bool { return f.tags != frames[0].tags })
	for i, end := t.steps, t.steps; i >= 0; i-- {
		if !in[i] || i < t.steps && (!in[i+1] || frames[i].tags != frames[i+1].tags) {
			end = i
		}
		frames[i].left = float32(t.time(end-i) - d.Margin)
		if endless {
			frames[i].left = math.MaxFloat32
		}
		frames[i].bias += endBias * max(0, 1-max(0, frames[i].left)/endSeconds)
	}
}

// group sorts the frames that can be jumped to by their tags.
func (d *Database) group() error {
	slowest, fastest := math.MaxFloat64, 0.0
	for i, f := range d.frames {
		if t := &d.Takes[f.take]; float64(f.left) < d.Shortest || i == t.first+t.steps {
			continue
		}
		at := slices.IndexFunc(d.groups, func(g group) bool { return g.tags == f.tags })
		if at < 0 {
			at, d.groups = len(d.groups), append(d.groups, group{tags: f.tags})
		}
		d.groups[at].frames = append(d.groups[at].frames, int32(i))
		velocity, _ := d.motionAt(i)
		take, time := d.Locate(i) // Over a second, hips that only rock get nowhere.
		fastest = max(fastest, length(d.Takes[take].At(time+1).At-d.Takes[take].At(time).At))
		moves := cmplx.Abs(velocity)
		for _, x := range d.Features(i)[:2*len(d.Horizons)] {
			moves += math.Abs(float64(x))
		}
		if moves < slowest {
			d.Stillest, slowest = i, moves
		}
	}
	switch {
	case len(d.groups) == 0:
		return ErrNoFrames
	case fastest < movingSpeed*d.Leg:
		return ErrNoTravel
	}
	return nil
}

// movingSpeed, in leg lengths a second, is faster than a standing body sways.
const movingSpeed = 0.3

// motionAt returns a frame's velocity, as it faces, and its rate of turn.
func (d *Database) motionAt(frame int) (velocity complex128, turn float64) {
	take, time := d.Locate(frame)
	return MotionOf(d.Takes[take].Take, time)
}

// MotionOf returns the velocity at a time of a take, as it faces then, and its rate of turn.
func MotionOf(t *centering.Take, time float64) (velocity complex128, turn float64) {
	step := t.At(time).Inverse().Then(t.At(time + 1.0/rate))
	return step.At * rate, step.Yaw * rate
}

// Frames returns how many frames the database has.
func (d *Database) Frames() int { return len(d.frames) }

// Candidates returns how many frames that can be jumped to have all of some tags.
func (d *Database) Candidates(tags uint64) (count int) {
	for _, g := range d.groups {
		if g.tags&tags == tags {
			count += len(g.frames)
		}
	}
	return count
}

// Features returns a frame's numbers.
func (d *Database) Features(frame int) []float32 { return d.features[frame*d.Width:][:d.Width] }

// Locate returns the take and the time of a frame.
func (d *Database) Locate(frame int) (take int, time float64) {
	t := &d.Takes[d.frames[frame].take]
	return int(d.frames[frame].take), t.time(frame - t.first)
}

// A Moment is a time of a take, between two frames.
type Moment struct {
	Frame int
	share float32

	Left     float64 // The seconds for which it may play on.
	Bias     float32
	Contacts uint8 // A bit for each foot that is planted.
}

// MomentAt returns the moment at a time within a take.
func (d *Database) MomentAt(take int, time float64) Moment {
	t := &d.Takes[take]
	step, share := between(time, t.Clip.Duration, t.steps)
	f := &d.frames[t.first+step]
	return Moment{t.first + step, share, float64(f.left) - (time - t.time(step)), f.bias, f.contacts}
}

// between returns the step that a time lies in, and how far through it.
func between(time, duration float64, steps int) (step int, share float32) {
	if !(time > 0 && duration > 0) {
		return 0, 0
	}
	position := min(time/duration, 1) * float64(steps)
	step = min(int(position+1e-6), steps-1)
	return step, float32(position - float64(step))
}

// Sample writes a moment's numbers.
func (d *Database) Sample(to []float32, m Moment) {
	lerp(to, d.Features(m.Frame), d.Features(m.Frame+1), m.share)
}

func lerp(to, from, next []float32, share float32) {
	for i, x := range from {
		to[i] = x + float32(share*(next[i]-x))
	}
}

// Suits reports whether a search for some tags would look at frames with those of a moment.
func (d *Database) Suits(m Moment, tags uint64) bool { return d.suits(d.frames[m.Frame].tags, tags) }

// Around returns the frames of a moment's take from some seconds before it to some after, and those of its mirror image.
func (d *Database) Around(m Moment, before, after float64) [2]Span {
	t := &d.Takes[d.frames[m.Frame].take]
	own := Span{max(t.first, m.Frame-int(before*rate)), min(t.first+t.steps, m.Frame+int(after*rate)) + 1}
	shift := d.Takes[t.Image].first - t.first
	return [2]Span{own, {own.From + shift, own.To + shift}}
}
