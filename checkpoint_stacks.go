package sinew

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinew/sinew/internal/bridge"
)

// newStacks are those that have not been published yet, and so own no overrides by which a checkpoint
// could find them. Making a stack is no change to the service, so several goroutines may do it at once.
type newStacks struct {
	nonEmpty atomic.Bool // It spares most calls the lock.
	mu       sync.Mutex
	of       map[Character][]bridge.Stack
}

func (h *constrained) SetNew(stack bridge.Stack, isNew bool) {
	switch {
	case h.service == nil:
	case isNew:
		h.service.newStacks.add(Character(*h), stack)
	default:
		h.service.newStacks.remove(Character(*h), stack)
	}
}

func (n *newStacks) add(h Character, stack bridge.Stack) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.of == nil {
		n.of = map[Character][]bridge.Stack{}
	}
	n.of[h] = append(n.of[h], stack)
	n.nonEmpty.Store(true)
}

// remove forgets one of a character's stacks or, for nil, all.
func (n *newStacks) remove(h Character, stack bridge.Stack) {
	if !n.nonEmpty.Load() {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if left := slices.DeleteFunc(n.of[h], func(other bridge.Stack) bool { return stack == nil || other == stack }); len(left) > 0 {
		n.of[h] = left
		return
	}
	delete(n.of, h)
	if len(n.of) == 0 {
		n.of = nil // A map never shrinks.
		n.nonEmpty.Store(false)
	}
}

func (n *newStacks) clear() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.of = nil
	n.nonEmpty.Store(false)
}

// each visits a character's stacks, up to the first error.
func (n *newStacks) each(h Character, visit func(bridge.Driver) error) error {
	if !n.nonEmpty.Load() {
		return nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, stack := range n.of[h] {
		if err := visit(stack); err != nil {
			return err
		}
	}
	return nil
}
