package matching

import (
	"math"
	"math/bits"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

const lanes = kernel.SearchLanes

// A tree is nested bounding boxes over some frames. Frames are grouped by their features and
// not by time, since half a second of a walk spans most of what its feet ever do.
type tree struct {
	nodes []node // The root is the first.
	rows  []kernel.SearchRow
}

// A node has a box in each lane, or if it is a leaf, a frame. Lanes that are not used cost infinitely much.
type node struct {
	children [lanes]int32 // Nodes, or frames.
	rows     int32
	leaf     bool
}

// A box is the least bias of some frames, and then the least and the greatest of each feature.
type box []float32

func (d *Database) newTree(frames []int32) *tree {
	t, size := &tree{}, lanes
	for size < len(frames) {
		size *= lanes
	}
	t.add(d, frames, size/lanes)
	return t
}

// add appends a node, each of whose children has up to some number of the frames.
func (t *tree) add(d *Database, frames []int32, each int) (index int32, bounds box) {
	sides := min(each, 2)
	n := node{rows: int32(len(t.rows)), leaf: each == 1}
	index, t.nodes = int32(len(t.nodes)), append(t.nodes, n)
	t.rows = append(t.rows, make([]kernel.SearchRow, 1+sides*d.Width)...)
	d.arrange(frames, each)
	count := (len(frames) + each - 1) / each
	for lane := range count {
		if n.leaf {
			n.children[lane], t.rows[n.rows][lane] = frames[lane], d.frames[frames[lane]].bias
			for i, x := range d.Features(int(frames[lane])) {
				t.rows[int(n.rows)+1+i][lane] = x
			}
			continue
		}
		n.children[lane], bounds = t.add(d, frames[lane*each:min((lane+1)*each, len(frames))], each/lanes)
		for i, x := range bounds {
			t.rows[int(n.rows)+i][lane] = x
		}
	}
	rows := t.rows[n.rows:]
	bounds = append(make(box, 0, 1+2*d.Width), least(rows[0][:count], 1))
	for i := range d.Width {
		bounds = append(bounds, least(rows[1+sides*i][:count], 1), -least(rows[sides*(i+1)][:count], -1))
	}
	for lane := count; lane < lanes; lane++ {
		rows[0][lane] = float32(math.Inf(1))
	}
	t.nodes[index] = n
	return index, bounds
}

// least returns the least of some values times a sign.
func least(values []float32, sign float32) float32 {
	found := sign * values[0]
	for _, x := range values[1:] {
		if sign*x < found {
			found = sign * x
		}
	}
	return found
}

// arrange orders frames so that each run of some length lies close together, by halving them along their widest feature.
func (d *Database) arrange(frames []int32, run int) {
	if len(frames) <= run || run == 1 {
		return
	}
	middle := (len(frames) + 2*run - 1) / (2 * run) * run
	d.selectLowest(frames, middle, d.widest(frames))
	d.arrange(frames[:middle], run)
	d.arrange(frames[middle:], run)
}

// widest returns the feature that varies most over a sample of some frames.
func (d *Database) widest(frames []int32) (feature int) {
	const sample = 64
	var sums, squares [MostFeatures]float32
	var count, most float32
	for i := 0; i < len(frames); i += len(frames)/sample + 1 {
		for j, x := range d.Features(int(frames[i])) {
			sums[j], squares[j] = sums[j]+x, squares[j]+x*x
		}
		count++
	}
	for j := range d.Width {
		if spread := squares[j] - sums[j]*sums[j]/count; spread > most {
			feature, most = j, spread
		}
	}
	return feature
}

// selectLowest brings the count frames with the least of a feature to the front. It is Hoare's selection.
func (d *Database) selectLowest(frames []int32, count, feature int) {
	value := func(i int) float32 { return d.features[int(frames[i])*d.Width+feature] }
	for low, high := 0, len(frames)-1; low < high; {
		pivot, i, j := value(count), low, high
		for i <= j {
			for value(i) < pivot {
				i++
			}
			for value(j) > pivot {
				j--
			}
			if i <= j {
				frames[i], frames[j] = frames[j], frames[i]
				i, j = i+1, j-1
			}
		}
		if j < count {
			low = i
		}
		if count < i {
			high = j
		}
	}
}

// visit searches a node, nearest box first, so that the limit soon shuts the others out.
func (t *tree) visit(s *Search, kernels *kernel.Set, index int32) {
	n, job := &t.nodes[index], &s.job
	job.Rows, job.Limit = &t.rows[n.rows], s.Cost
	if n.leaf {
		kernels.NearPoints(job)
		for within := job.Within; within != 0; within &= within - 1 {
			lane := bits.TrailingZeros32(within) % lanes
			s.offer(int(n.children[lane]), job.Costs[lane])
		}
		return
	}
	kernels.NearBoxes(job)
	if job.Within == 0 {
		return
	}
	costs := job.Costs
	for within := job.Within; within != 0; {
		nearest := bits.TrailingZeros32(within) % lanes
		for rest := within & (within - 1); rest != 0; rest &= rest - 1 {
			if lane := bits.TrailingZeros32(rest) % lanes; costs[lane] < costs[nearest] {
				nearest = lane
			}
		}
		if costs[nearest] > s.Cost {
			return
		}
		within &^= 1 << nearest
		t.visit(s, kernels, n.children[nearest])
	}
}
