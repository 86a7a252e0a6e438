package fbx

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/sinew/sinew/asset/internal/fbx/record"
)

// An instant is a time in the file's seconds. Where a curve jumps, the side says which of its values is meant.
type instant struct {
	time float64
	side int // One of the three below.
}

const (
	justBefore = -1
	exactly    = 0
	justAfter  = 1
)

// A timeline is the times of a curve's keys, in seconds. Baked curves all share one.
type timeline struct {
	times   []float64
	repeats bool // Two keys are at one time.
}

// A curve is one number as a function of time. Reading it in order of time is quickest.
type curve struct {
	*timeline // Nil for a constant.
	values    []float32
	slack     float64 // How near to a key a time must be to count as the key's. Exporters round their ticks.

	before, after extrapolation
	jumps         bool

	// Keys with the same attributes come in runs.
	runEnds  []int32
	runFlags []int32
	source   record.Record
	runData  []float32 // Read on first use, which a curve with a key on every frame never makes.

	cursor int    // The last key found.
	cubic  bezier // The last cubic segment used.
}

// The flags of a key, which describe the segment that it starts.
const (
	flagConstant     = 0x2
	flagCubic        = 0x8
	flagConstantNext = 0x100 // On a constant key: hold the next key's value.
)

func (r *reader) readCurve(o *object) (*curve, error) {
	if err := r.visit(o); err != nil {
		return nil, err
	}
	c := &curve{slack: r.slack(), source: o.Record, cubic: bezier{key: -1}}
	var keyTimes, flags, counts record.Record
	for child := range o.Children() {
		switch string(child.Name) {
		case "KeyTime":
			keyTimes = child
		case "KeyValueFloat":
			c.values = record.Array[float32](child)
		case "KeyAttrFlags":
			flags = child
		case "KeyAttrRefCount":
			counts = child
		case "Pre-Extrapolation":
			c.before = readExtrapolation(child)
		case "Post-Extrapolation":
			c.after = readExtrapolation(child)
		}
	}
	if len(c.values) == 0 {
		return nil, nil
	}
	if key := slices.IndexFunc(c.values, func(value float32) bool { return !finite(value) }); key >= 0 {
		return nil, fmt.Errorf("key %d is not finite (NaN or infinity)", key)
	}
	c.timeline = r.readTimeline(o, keyTimes)
	if len(c.times) != len(c.values) {
		return nil, fmt.Errorf("it has %d times for %d values", len(c.times), len(c.values))
	}
	if err := c.readRuns(flags, counts); err != nil {
		return nil, err
	}
	if c.isConstant() {
		c.timeline = nil
		return c, nil
	}
	c.jumps = c.repeats || c.before.kind == repeat || c.after.kind == repeat ||
		slices.ContainsFunc(c.runFlags, func(flags int32) bool { return flags&flagConstant != 0 })
	return c, nil
}

func (s *settings) slack() float64 { return 1e-3 / s.frameRate }

func (r *reader) readTimeline(o *object, keyTimes record.Record) *timeline {
	if line := r.timelines[string(keyTimes.Stored())]; line != nil {
		return line
	}
	line, sorted := &timeline{times: record.Array[float64](keyTimes)}, true
	previous := -math.MaxFloat32
	for key, ticks := range line.times {
		time := ticks / r.ticksPerSecond
		if !(time >= previous && finite(time)) {
			time, sorted = previous, false
		}
		line.repeats = line.repeats || time-previous <= r.slack()
		line.times[key], previous = time, time
	}
	if !sorted {
		r.Warnf("%s: a key is earlier than the one before it, and is moved to that one's time", r.describe(o))
	}
	r.timelines[string(keyTimes.Stored())] = line
	return line
}

func (c *curve) readRuns(flags, counts record.Record) error {
	c.runFlags, c.runEnds = record.Array[int32](flags), record.Array[int32](counts)
	if len(c.runFlags) == 0 && len(c.runEnds) == 0 { // Keys with no attributes are linear.
		c.runFlags, c.runEnds = []int32{0}, []int32{int32(len(c.values))}
	}
	keys := 0
	for run, count := range c.runEnds {
		keys = min(keys+max(int(count), 0), len(c.values))
		c.runEnds[run] = int32(keys)
	}
	if len(c.runFlags) != len(c.runEnds) || keys < len(c.values) {
		return fmt.Errorf("its attributes do not cover its %d keys", len(c.values))
	}
	return nil
}

func (c *curve) run(key int) int {
	if len(c.runEnds) == 1 {
		return 0
	}
	return sort.Search(len(c.runEnds)-1, func(run int) bool { return int(c.runEnds[run]) > key })
}

func (c *curve) flags(key int) int32 { return c.runFlags[c.run(key)] }

// isConstant reports whether every key has one value, and no tangent leads away from it.
func (c *curve) isConstant() bool {
	if slices.ContainsFunc(c.values, func(value float32) bool { return value != c.values[0] }) {
		return false
	}
	for run, flags := range c.runFlags {
		if len(c.values) == 1 || flags&flagCubic == 0 || flags&flagTCB != 0 {
			continue
		}
		data := c.data(run)
		stored := math.Abs(float64(data[0])) + math.Abs(float64(data[1]))
		if flags&flagUser != 0 && stored != 0 || steepening(stored/100, 0) != 0 {
			return false
		}
	}
	return true
}

func (c *curve) at(at instant) float64 {
	if c.timeline == nil {
		return float64(c.values[0])
	}
	if next := c.cursor + 1; !c.jumps && next < len(c.times) && c.times[next] == at.time { // A baked curve, read in order.
		c.cursor = next
		return float64(c.values[next])
	}
	if c.before.kind != hold || c.after.kind != hold {
		return c.extended(at)
	}
	return c.within(at)
}

// within holds the first and the last value outside the keys.
func (c *curve) within(at instant) float64 {
	key := c.seek(at.time + c.slack)
	if key < 0 {
		return float64(c.values[0])
	}
	if at.time-c.times[key] <= c.slack {
		if at.side != exactly && c.jumps {
			key = c.keyOnSide(key, at)
		}
		return float64(c.values[key])
	}
	if key == len(c.times)-1 {
		return float64(c.values[key])
	}
	from, to := float64(c.values[key]), float64(c.values[key+1])
	fraction := (at.time - c.times[key]) / (c.times[key+1] - c.times[key])
	switch flags := c.flags(key); {
	case holdsNext(flags):
		return to
	case flags&flagConstant != 0:
		return from
	case flags&flagCubic != 0:
		return c.segment(key).at(fraction)
	}
	return from + (to-from)*fraction
}

func holdsNext(flags int32) bool { return flags&flagConstant != 0 && flags&flagConstantNext != 0 }

// keyOnSide returns the key whose value the curve has just before or after a key.
func (c *curve) keyOnSide(key int, at instant) int {
	if at.side == justAfter {
		if key+1 < len(c.times) && holdsNext(c.flags(key)) {
			return key + 1
		}
		return key
	}
	key = c.seek(at.time-c.slack) + 1
	if key > 0 && c.flags(key-1)&flagConstant != 0 && !holdsNext(c.flags(key-1)) {
		return key - 1
	}
	return min(key, len(c.times)-1)
}

// seek returns the last key at or before a time, or -1.
func (c *curve) seek(time float64) int {
	for key := max(c.cursor, 0); key <= c.cursor+1 && key < len(c.times) && c.times[key] <= time; key++ {
		if key+1 == len(c.times) || c.times[key+1] > time {
			c.cursor = key
			return key
		}
	}
	c.cursor = sort.Search(len(c.times), func(key int) bool { return c.times[key] > time }) - 1
	return c.cursor
}
