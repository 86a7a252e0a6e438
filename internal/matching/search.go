package matching

import (
	"math"
	"math/bits"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// Unlimited is the limit of a search that is to find something, however bad.
const Unlimited = math.MaxFloat32

// A Search is a question to a database, and its answer. It may be used again.
type Search struct {
	Query []float32
	// Tags are those that a frame should have. If none has just those, the frames that differ by the fewest are searched.
	Tags uint64
	// Emphasis multiplies the cost of the trajectory and the bias, against that of the pose. It must be above 0.
	Emphasis float32
	Skip     []Span // These frames are no answer.

	// Cost is the most that an answer may cost, and then what it does.
	Cost float32
	// Frame is the cheapest, and of equals the first, or -1.
	Frame int

	job kernel.SearchJob
}

func (s *Search) offer(frame int, cost float32) {
	if cost > s.Cost || cost == s.Cost && uint(frame) > uint(s.Frame) {
		return
	}
	for _, span := range s.Skip {
		if frame >= span.From && frame < span.To {
			return
		}
	}
	s.Frame, s.Cost = frame, cost
}

// A Span is the frames from one to before another.
type Span struct{ From, To int }

// A group is the frames to jump to that have the same tags.
type group struct {
	tags   uint64
	frames []int32
	tree   *tree
}

// Search answers a search with some kernels. Every set of them gives the answer of [Database.Scan].
func (d *Database) Search(s *Search, kernels *kernel.Set) {
	s.Frame, s.job.First, s.job.Second, s.job.Emphasis = -1, s.Query[:d.PoseAt], s.Query[d.PoseAt:d.Width], s.Emphasis
	for i := range d.groups {
		if g := &d.groups[i]; d.suits(g.tags, s.Tags) {
			g.tree.visit(s, kernels, 0)
		}
	}
}

// Scan answers a search by looking at every frame.
func (d *Database) Scan(s *Search) {
	s.Frame = -1
	for _, g := range d.groups {
		for i := 0; i < len(g.frames) && d.suits(g.tags, s.Tags); i++ {
			frame := int(g.frames[i])
			numbers := d.Features(frame)
			trajectory := Distance(d.frames[frame].bias, s.Query[:d.PoseAt], numbers)
			s.offer(frame, Distance(float32(trajectory*s.Emphasis), s.Query[d.PoseAt:d.Width], numbers[d.PoseAt:]))
		}
	}
}

// suits reports whether no group's tags are nearer to those that are wanted than some are.
func (d *Database) suits(tags, wanted uint64) bool {
	for i := 0; i < len(d.groups) && tags != wanted; i++ {
		if bits.OnesCount64(d.groups[i].tags^wanted) < bits.OnesCount64(tags^wanted) {
			return false
		}
	}
	return true
}

// Distance adds the squared distance between some features to a cost, as the kernels do.
func Distance(cost float32, a, b []float32) float32 {
	for i, x := range a {
		cost += float32((x - b[i]) * (x - b[i]))
	}
	return cost
}
