package icon

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/prefetch"
)

// A player is one worker's means to play orders. It runs an owner's orders on
// copies of its icons, so that each sees the effect of those before, and then
// writes only the net change.
type player struct {
	*System
	walker   walker
	settings *Config
	commands ecs.Commands

	owned   []*List // For each turn of a piece.
	changed []change

	// The owner being played.
	owner             ark.Entity
	script            []order
	drafts            []draft
	location          mgl32.Vec3 // Found once at most.
	searched, located bool
}

// A change is what an icon's component has yet to be told.
type change struct {
	icon ark.Entity
	to   *Icon
}

// A draft is an icon while its owner's orders are played.
type draft struct {
	Icon
	animation  Animation // Only if restarted.
	addedBy    uint32    // The last buffer that added it in this frame.
	state, had state
	restarted  bool
	relocate   bool
}

func (d *draft) restart(animation Animation) { d.animation, d.restarted = animation, true }

// playTurns asks for memory some steps ahead, since owners lie all over it.
func (p *player) playTurns(turns []turn) {
	const ahead = 4
	p.owned = resized(p.owned, len(turns))
	for i, t := range turns {
		p.owned[i] = cmp.Or(p.lists.Get(t.owner), &noIcons)
		prefetch.Value(p.owned[i])
	}
	for i, t := range turns {
		if next := i + ahead; next < len(turns) {
			prefetch.Slice(p.owned[next].icons)
			prefetch.Slice(p.owned[next].copies)
			p.locator.prefetch(turns[next].owner)
			p.agenda.prefetch(turns[next])
		}
		if !p.deleted.Has(t.owner) {
			p.owner, p.script = t.owner, p.agenda.script(p.script[:0], t)
			p.play(p.owned[i])
		}
	}
	// Apart, so that the waits overlap. Writing in place is safe, because an icon has one owner.
	for _, c := range p.changed {
		*p.icons.Get(c.icon) = *c.to
	}
	p.changed = p.changed[:0]
}

var noIcons List

func (p *player) play(list *List) {
	p.drafts, p.searched = resized(p.drafts, len(list.icons)), false
	clear(p.drafts)
	for i, icon := range list.icons {
		d := &p.drafts[i]
		d.Icon, d.had = list.copies[i], p.census.of(icon)
		d.state = d.had
	}
	for i := range p.script {
		switch o := &p.script[i]; o.verb {
		case add:
			p.add(&o.icon).addedBy = o.buffer
		case remove:
			p.remove(&o.icon)
		case removeAll:
			p.removeAll(o)
		case update:
			p.update()
		}
	}
	for i := range p.drafts {
		d := &p.drafts[i]
		if d.relocate {
			p.place(d)
		}
		if i >= len(list.icons) {
			p.create(d)
		} else if d.restarted || d.state != d.had || d.Icon != list.copies[i] {
			p.store(d, list.icons[i], &list.copies[i])
		}
	}
}

// answers reports whether a command about request means this icon.
func (icon *Icon) answers(request *Icon) bool {
	return icon.Kind == request.Kind && icon.Layer != TransactionLayer && request.Layer != TransactionLayer &&
		(icon.Target == request.Target || (icon.Flags|request.Flags)&PerTarget == 0)
}

func (p *player) find(request *Icon) *draft {
	for i := range p.drafts {
		if d := &p.drafts[i]; d.answers(request) {
			return d
		}
	}
	return nil
}

func (p *player) add(request *Icon) *draft {
	d := p.find(request)
	if d == nil {
		p.drafts = append(p.drafts, draft{Icon: Icon{Flags: Unplaced}, animation: p.entrance(request)})
		d = &p.drafts[len(p.drafts)-1]
	} else if d.state&going != 0 {
		d.restart(Animation{})
	}
	d.state = 0
	if request.Flags&AsTemp != 0 {
		d.state |= temp
	}
	if request.Flags&AsHidden != 0 {
		d.state |= hidden
	}
	d.Target, d.Value, d.Kind, d.Priority, d.Layer = request.Target, request.Value, request.Kind, request.Priority, request.Layer
	d.Flags = request.Flags&^(AsTemp|AsHidden|Unplaced) | d.Flags&Unplaced
	d.relocate = d.Flags&CustomLocation == 0
	if !d.relocate {
		d.Location, d.Flags = request.Location, d.Flags&^Unplaced
	}
	return d
}

func (p *player) entrance(request *Icon) Animation {
	duration := p.settings.style(request.Layer).Appear
	switch {
	case request.Layer == TransactionLayer:
		return Animation{Stage: Transacting, Duration: duration}
	case request.Flags&AsTemp == 0 && duration > 0:
		return Animation{Stage: Appearing, Duration: duration}
	}
	return Animation{}
}

func (p *player) remove(request *Icon) {
	if d := p.find(request); d != nil {
		p.resolve(d)
	}
}

func (p *player) removeAll(o *order) {
	for i := range p.drafts {
		d := &p.drafts[i]
		if d.Priority == o.icon.Priority && d.Layer != TransactionLayer && d.addedBy != o.buffer && !p.restated(d, o.buffer) {
			p.resolve(d)
		}
	}
}

func (p *player) restated(d *draft, buffer uint32) bool {
	for i := range p.script {
		if o := &p.script[i]; o.verb == add && o.buffer == buffer && d.answers(&o.icon) {
			return true
		}
	}
	return false
}

func (p *player) resolve(d *draft) {
	if d.state&going != 0 {
		return
	}
	if duration := p.settings.style(d.Layer).Resolve; duration > 0 && d.state&temp == 0 {
		d.restart(Animation{Stage: Resolving, Duration: duration})
		d.state |= resolving
	} else {
		d.state |= deleted
	}
}

func (p *player) update() {
	for i := range p.drafts {
		if d := &p.drafts[i]; d.Flags&CustomLocation == 0 && d.state&deleted == 0 {
			d.relocate = true
		}
	}
}

// place finds an icon's location. If there is none, the icon stays where it was.
func (p *player) place(d *draft) {
	if d.Flags&AtTarget != 0 {
		if location, found := p.walker.locate(d.Target); found {
			p.placeAbove(d, &location)
			return
		}
	}
	if !p.searched {
		p.location, p.located = p.walker.locate(p.owner)
		p.searched = true
	}
	if p.located {
		p.placeAbove(d, &p.location)
	}
}

func (p *player) placeAbove(d *draft, location *mgl32.Vec3) {
	d.Location, d.Flags = *location, d.Flags&^Unplaced
	if int(d.Kind) < len(p.settings.Kinds) { // The configuration may have shrunk since the icon was made.
		d.Location[1] += p.settings.Kinds[d.Kind].Lift
	}
}

func (p *player) store(d *draft, icon ark.Entity, listed *Icon) {
	changed := d.state != d.had || d.Icon != *listed
	if d.restarted {
		animation := p.animations.Get(icon)
		changed = changed || *animation != d.animation
		*animation = d.animation
	}
	if changed {
		*listed = d.Icon
		p.changed = append(p.changed, change{icon, listed})
		if (d.state^d.had)&^resolving == 0 && d.state&deleted == 0 {
			p.census.note(icon, updated)
		} else {
			d.state.record(p.commands.Edit(0, icon), d.had)
		}
	}
}

func (p *player) create(d *draft) {
	if d.state&deleted != 0 {
		return
	}
	edit := p.commands.Create(0)
	ecs.Set(edit, d.Icon)
	ecs.Set(edit, d.animation)
	ecs.Set(edit, ecs.Owner{Entity: p.owner})
	ecs.Set(edit, ecs.Created{})
	d.state.record(edit, 0)
	edit.Then(p.enlist)
}
