package schedule

// A Timer wakes a character when one of its fades or clips ends.
type Timer struct {
	Clock uint64
	Slot  uint32
}

const (
	// A bucket covers 2²³ ticks, which is 12 ms, so the wheel goes round in 3 s.
	bucketShift = 23
	buckets     = 256
	blockSize   = 15
)

// timers are a timing wheel. A heap would take a cache miss for each of its levels, for each timer of a large crowd.
type timers struct {
	wheel  [buckets]bucket
	now    uint64  // The clock of the last call of expire.
	blocks []block // Those of all buckets. A link to one is its index plus 1.
	free   uint32
}

// A bucket has the timers of one stretch of the clock, and of the same stretch in later rounds.
type bucket struct {
	earliest uint64
	first    uint32 // The only one of its blocks that may have room.
}

type block struct {
	count, next uint32
	timers      [blockSize]Timer
}

func (w *timers) add(t Timer) {
	b := &w.wheel[max(t.Clock, w.now)>>bucketShift%buckets]
	if b.first == 0 || t.Clock < b.earliest {
		b.earliest = t.Clock
	}
	if b.first == 0 || w.blocks[b.first-1].count == blockSize {
		b.first = w.newBlock(b.first)
	}
	first := &w.blocks[b.first-1]
	first.timers[first.count] = t
	first.count++
}

func (w *timers) newBlock(next uint32) (link uint32) {
	if w.free == 0 {
		w.blocks = append(w.blocks, block{next: next})
		return uint32(len(w.blocks))
	}
	link = w.free
	b := &w.blocks[link-1]
	w.free, b.count, b.next = b.next, 0, next
	return link
}

// expire removes the timers that have run out by a clock, which never goes back, and appends them.
func (w *timers) expire(due []Timer, clock uint64) []Timer {
	from := w.now >> bucketShift
	w.now = clock
	for step := range min(clock>>bucketShift-from+1, buckets) {
		b := &w.wheel[(from+step)%buckets]
		if b.first == 0 || b.earliest > clock {
			continue
		}
		link := b.first
		b.first = 0
		for link != 0 {
			emptied := w.blocks[link-1]
			w.blocks[link-1].next, w.free, link = w.free, link, emptied.next
			for _, t := range emptied.timers[:emptied.count] {
				if t.Clock <= clock {
					due = append(due, t)
				} else {
					w.add(t)
				}
			}
		}
	}
	return due
}
