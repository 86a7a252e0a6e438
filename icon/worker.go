package icon

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/prefetch"
)

// A worker plays commands on one goroutine. It applies an owner's commands to
// working copies of its icons, so that each sees the effect of those before, and
// then writes only the net change.
type worker struct {
	*System
	walker   walker
	settings *Config
	commands ecs.Commands

	ownerLists []*List // For each group in the range being played.
	writes     []pendingWrite

	// The owner being played.
	owner             ark.Entity
	ownerCommands     []queuedCommand
	working           []workingCopy
	location          mgl32.Vec3 // The owner's, looked up when first needed.
	searched, located bool
}

// A pendingWrite is a new value for an icon's component.
type pendingWrite struct {
	icon ark.Entity
	to   *Icon
}

// A workingCopy is an icon while its owner's commands are played.
type workingCopy struct {
	Icon
	animation     Animation // Meaningful only for a new or restarted icon.
	addedBy       uint32    // The last buffer that added it in this frame.
	state, before state
	restarted     bool
	relocate      bool
}

func (wc *workingCopy) restart(animation Animation) { wc.animation, wc.restarted = animation, true }

// playGroups prefetches a few owners ahead, since their components are scattered in memory.
func (w *worker) playGroups(groups []ownerGroup) {
	const ahead = 4
	w.ownerLists = resized(w.ownerLists, len(groups))
	for i, g := range groups {
		w.ownerLists[i] = cmp.Or(w.lists.Get(g.owner), &noIcons)
		prefetch.Value(w.ownerLists[i])
	}
	for i, g := range groups {
		if next := i + ahead; next < len(groups) {
			prefetch.Slice(w.ownerLists[next].icons)
			prefetch.Slice(w.ownerLists[next].copies)
			w.locator.prefetch(groups[next].owner)
			w.byOwner.prefetch(groups[next])
		}
		if !w.deleted.Has(g.owner) {
			w.owner, w.ownerCommands = g.owner, w.byOwner.appendCommands(w.ownerCommands[:0], g)
			w.play(w.ownerLists[i])
		}
	}
	// Write in a separate loop, so that cache misses overlap. No other worker has these icons, since each has one owner.
	for _, write := range w.writes {
		*w.icons.Get(write.icon) = *write.to
	}
	w.writes = w.writes[:0]
}

var noIcons List

func (w *worker) play(list *List) {
	w.working, w.searched = resized(w.working, len(list.icons)), false
	clear(w.working)
	for i, icon := range list.icons {
		wc := &w.working[i]
		wc.Icon, wc.before = list.copies[i], w.states.get(icon)
		wc.state = wc.before
	}
	for i := range w.ownerCommands {
		switch c := &w.ownerCommands[i]; c.op {
		case opAdd:
			w.add(&c.icon).addedBy = c.buffer
		case opRemove:
			w.remove(&c.icon)
		case opRemoveAll:
			w.removeAll(c)
		case opUpdate:
			w.update()
		}
	}
	for i := range w.working {
		wc := &w.working[i]
		if wc.relocate {
			w.place(wc)
		}
		if i >= len(list.icons) {
			w.create(wc)
		} else if wc.restarted || wc.state != wc.before || wc.Icon != list.copies[i] {
			w.store(wc, list.icons[i], &list.copies[i])
		}
	}
}

// matches reports whether a command that names request applies to this icon.
func (icon *Icon) matches(request *Icon) bool {
	return icon.Kind == request.Kind && icon.Layer != TransactionLayer && request.Layer != TransactionLayer &&
		(icon.Target == request.Target || (icon.Flags|request.Flags)&PerTarget == 0)
}

func (w *worker) find(request *Icon) *workingCopy {
	for i := range w.working {
		if wc := &w.working[i]; wc.matches(request) {
			return wc
		}
	}
	return nil
}

func (w *worker) add(request *Icon) *workingCopy {
	wc := w.find(request)
	if wc == nil {
		w.working = append(w.working, workingCopy{Icon: Icon{Flags: Unplaced}, animation: w.firstAnimation(request)})
		wc = &w.working[len(w.working)-1]
	} else if wc.state&leaving != 0 {
		wc.restart(Animation{})
	}
	wc.state = 0
	if request.Flags&AsTemp != 0 {
		wc.state |= temp
	}
	if request.Flags&AsHidden != 0 {
		wc.state |= hidden
	}
	wc.Target, wc.Value, wc.Kind, wc.Priority, wc.Layer = request.Target, request.Value, request.Kind, request.Priority, request.Layer
	wc.Flags = request.Flags&^(AsTemp|AsHidden|Unplaced) | wc.Flags&Unplaced
	wc.relocate = wc.Flags&CustomLocation == 0
	if !wc.relocate {
		wc.Location, wc.Flags = request.Location, wc.Flags&^Unplaced
	}
	return wc
}

func (w *worker) firstAnimation(request *Icon) Animation {
	duration := w.settings.style(request.Layer).Appear
	switch {
	case request.Layer == TransactionLayer:
		return Animation{Stage: Transacting, Duration: duration}
	case request.Flags&AsTemp == 0 && duration > 0:
		return Animation{Stage: Appearing, Duration: duration}
	}
	return Animation{}
}

func (w *worker) remove(request *Icon) {
	if wc := w.find(request); wc != nil {
		w.resolve(wc)
	}
}

func (w *worker) removeAll(c *queuedCommand) {
	for i := range w.working {
		wc := &w.working[i]
		if wc.Priority == c.icon.Priority && wc.Layer != TransactionLayer && wc.addedBy != c.buffer && !w.addedByBuffer(wc, c.buffer) {
			w.resolve(wc)
		}
	}
}

// addedByBuffer reports whether a buffer adds the icon in this frame, before or after the current command.
func (w *worker) addedByBuffer(wc *workingCopy, buffer uint32) bool {
	for i := range w.ownerCommands {
		if c := &w.ownerCommands[i]; c.op == opAdd && c.buffer == buffer && wc.matches(&c.icon) {
			return true
		}
	}
	return false
}

func (w *worker) resolve(wc *workingCopy) {
	if wc.state&leaving != 0 {
		return
	}
	if duration := w.settings.style(wc.Layer).Resolve; duration > 0 && wc.state&temp == 0 {
		wc.restart(Animation{Stage: Resolving, Duration: duration})
		wc.state |= resolving
	} else {
		wc.state |= deleted
	}
}

func (w *worker) update() {
	for i := range w.working {
		if wc := &w.working[i]; wc.Flags&CustomLocation == 0 && wc.state&deleted == 0 {
			wc.relocate = true
		}
	}
}

// place finds an icon's location. If there is none, the icon stays where it was.
func (w *worker) place(wc *workingCopy) {
	if wc.Flags&AtTarget != 0 {
		if location, found := w.walker.locate(wc.Target); found {
			w.placeAbove(wc, &location)
			return
		}
	}
	if !w.searched {
		w.location, w.located = w.walker.locate(w.owner)
		w.searched = true
	}
	if w.located {
		w.placeAbove(wc, &w.location)
	}
}

func (w *worker) placeAbove(wc *workingCopy, location *mgl32.Vec3) {
	wc.Location, wc.Flags = *location, wc.Flags&^Unplaced
	if int(wc.Kind) < len(w.settings.Kinds) { // The configuration may have shrunk since the icon was made.
		wc.Location[1] += w.settings.Kinds[wc.Kind].Lift
	}
}

// store writes a working copy back, if it differs from the icon.
func (w *worker) store(wc *workingCopy, icon ark.Entity, listed *Icon) {
	differs := wc.state != wc.before || wc.Icon != *listed
	if wc.restarted {
		animation := w.animations.Get(icon)
		differs = differs || *animation != wc.animation
		*animation = wc.animation
	}
	if differs {
		*listed = wc.Icon
		w.writes = append(w.writes, pendingWrite{icon, listed})
		if (wc.state^wc.before)&^resolving == 0 && wc.state&deleted == 0 {
			w.states.add(icon, updated)
		} else {
			wc.state.record(w.commands.Edit(0, icon), wc.before)
		}
	}
}

func (w *worker) create(wc *workingCopy) {
	if wc.state&deleted != 0 {
		return
	}
	edit := w.commands.Create(0)
	ecs.Set(edit, wc.Icon)
	ecs.Set(edit, wc.animation)
	ecs.Set(edit, ecs.Owner{Entity: w.owner})
	ecs.Set(edit, ecs.Created{})
	wc.state.record(edit, 0)
	edit.Then(w.onCreatedJob)
}
