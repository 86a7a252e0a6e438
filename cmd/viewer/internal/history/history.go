// Package history is the viewer's one list of changes to undo and redo.
package history

import "slices"

// A Change has been made, and can be taken back and made again.
type Change struct {
	Name       string // For the menu, as in "Delete the zone".
	Undo, Redo func() error
	Lasting    bool // It is no change to the open character, so it outlives that.
}

// A History is the changes that can be undone and redone. The zero value has none.
type History struct{ done, undone []Change }

// Push notes a change that has just been made. What was undone can no longer be redone.
func (h *History) Push(c Change) { h.done, h.undone = append(h.done, c), nil }

// KeepLasting forgets all the other changes.
func (h *History) KeepLasting() {
	passing := func(c Change) bool { return !c.Lasting }
	h.done, h.undone = slices.DeleteFunc(h.done, passing), slices.DeleteFunc(h.undone, passing)
}

// Next names the changes that Undo and Redo would make, or gives "" for none.
func (h *History) Next() (undo, redo string) {
	if n := len(h.done); n > 0 {
		undo = h.done[n-1].Name
	}
	if n := len(h.undone); n > 0 {
		redo = h.undone[n-1].Name
	}
	return undo, redo
}

// Undo takes back the last change, if there is one.
func (h *History) Undo() error { return invert(&h.done, &h.undone) }

// Redo makes the last change that was undone, if there is one.
func (h *History) Redo() error { return invert(&h.undone, &h.done) }

// invert undoes the last change of one list, and adds its inverse to another. One that fails stays where it is.
func invert(from, to *[]Change) error {
	if len(*from) == 0 {
		return nil
	}
	c := (*from)[len(*from)-1]
	if err := c.Undo(); err != nil {
		return err
	}
	c.Undo, c.Redo = c.Redo, c.Undo
	*from, *to = (*from)[:len(*from)-1], append(*to, c)
	return nil
}
