package schedule

// A timer wakes a character when one of its fades or clips ends.
type timer struct {
	clock uint64
	slot  uint32
}

// timers are a binary heap, earliest first. container/heap would allocate for each.
type timers []timer

func (h *timers) push(t timer) {
	*h = append(*h, t)
	list := *h
	for i := len(list) - 1; i > 0 && list[i].clock < list[(i-1)/2].clock; i = (i - 1) / 2 {
		list[i], list[(i-1)/2] = list[(i-1)/2], list[i]
	}
}

func (h *timers) pop() timer {
	list := *h
	first, last := list[0], len(list)-1
	list[0], *h = list[last], list[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && list[child+1].clock < list[child].clock {
			child++
		}
		if list[i].clock <= list[child].clock {
			break
		}
		list[i], list[child] = list[child], list[i]
	}
	return first
}
