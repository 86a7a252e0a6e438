package icon

import (
	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
)

// A player is one worker's means to play orders. It runs an owner's orders on
// copies of its icons, so that each sees the effect of those before, and then
// writes only the net change.
type player struct {
	*System
	walker   walker
	settings *Config
	commands ecs.Commands

	// A piece of the frame's work, gathered.
	piece    []order
	turns    []turn
	entities []ark.Entity // The icons of all turns.
	stored   []stored
	before   []draft

	// The owner being played.
	turn
	drafts            []draft
	location          mgl32.Vec3 // Found once at most.
	searched, located bool
}

// A turn is one owner's share of a piece.
type turn struct {
	owner  ark.Entity
	script []order
	listed []ark.Entity
}

// stored is where the world keeps an icon.
type stored struct {
	icon      *Icon
	animation *Animation
}

// A draft is an icon while its owner's orders are played.
type draft struct {
	Icon
	animation Animation
	marks     marks
}

type marks struct{ temp, hidden, deleted bool }

// playOwners fetches all that it needs in short loops first. Orders and icons
// lie all over memory, and only there can the processor overlap the waits.
func (p *player) playOwners(from, to int) {
	p.piece, p.turns, p.entities = p.piece[:0], p.turns[:0], p.entities[:0]
	for i := from; i < to; i++ {
		start := len(p.piece)
		for _, r := range p.byOwner.items[p.starts[i]:p.starts[i+1]] {
			p.piece = append(p.piece, leadingRun(p.orders[r.index:])...)
		}
		if owner := p.piece[start].owner; !p.deleted.Has(owner) {
			p.turns = append(p.turns, turn{owner, p.piece[start:], p.lists.Get(owner).All()})
		}
	}
	for i := range p.turns {
		p.entities = append(p.entities, p.turns[i].listed...)
	}
	p.stored, p.before = resized(p.stored, len(p.entities)), resized(p.before, len(p.entities))
	for i, e := range p.entities {
		p.stored[i].icon, p.stored[i].animation = p.icons.Get(e), p.animations.Get(e)
		m := &p.before[i].marks
		m.temp, m.hidden, m.deleted = p.temps.Has(e), p.hidden.Has(e), p.deleted.Has(e)
	}
	for i, s := range p.stored {
		p.before[i].Icon, p.before[i].animation = *s.icon, *s.animation
	}

	before, stored := p.before, p.stored
	for _, p.turn = range p.turns {
		count := len(p.listed)
		p.play(before[:count], stored[:count])
		before, stored = before[count:], stored[count:]
	}
}

func leadingRun(orders []order) []order {
	count := 1
	for count < len(orders) && orders[count].owner == orders[0].owner {
		count++
	}
	return orders[:count]
}

func (p *player) play(before []draft, stored []stored) {
	p.drafts, p.searched = append(p.drafts[:0], before...), false
	for i := range p.script {
		switch o := &p.script[i]; o.verb {
		case add:
			p.add(&o.icon)
		case remove:
			p.remove(&o.icon)
		case removeAll:
			p.removeAll(o)
		case update:
			p.update()
		}
	}
	for i := range p.drafts {
		if d := &p.drafts[i]; i >= len(before) {
			p.create(d)
		} else if *d != before[i] {
			// Writing in place is safe, because an icon has one owner.
			*stored[i].icon, *stored[i].animation = d.Icon, d.animation
			d.marks.record(p.commands.Edit(0, p.listed[i]), before[i].marks)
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

func (p *player) add(request *Icon) {
	d := p.find(request)
	if d == nil {
		p.drafts = append(p.drafts, draft{Icon: Icon{Flags: Unplaced}, animation: p.entrance(request)})
		d = &p.drafts[len(p.drafts)-1]
	} else if d.marks.deleted || d.animation.Stage == Resolving {
		d.animation = Animation{}
	}
	d.marks = marks{temp: request.Flags&AsTemp != 0, hidden: request.Flags&AsHidden != 0}
	d.Target, d.Value, d.Kind, d.Priority, d.Layer = request.Target, request.Value, request.Kind, request.Priority, request.Layer
	d.Flags = request.Flags&^(AsTemp|AsHidden|Unplaced) | d.Flags&Unplaced
	if d.Flags&CustomLocation != 0 {
		d.Location, d.Flags = request.Location, d.Flags&^Unplaced
	} else {
		p.place(d)
	}
}

func (p *player) entrance(request *Icon) Animation {
	switch duration := p.settings.style(request.Layer).Appear; {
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
		if d.Priority == o.icon.Priority && d.Layer != TransactionLayer && !p.restated(d, o.buffer) {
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
	if d.marks.deleted || d.animation.Stage == Resolving {
		return
	}
	if duration := p.settings.style(d.Layer).Resolve; duration > 0 && !d.marks.temp {
		d.animation = Animation{Stage: Resolving, Duration: duration}
	} else {
		d.marks.deleted = true
	}
}

func (p *player) update() {
	for i := range p.drafts {
		if d := &p.drafts[i]; d.Flags&CustomLocation == 0 && !d.marks.deleted {
			p.place(d)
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

func (p *player) create(d *draft) {
	if d.marks.deleted {
		return
	}
	edit := p.commands.Create(0)
	ecs.Set(edit, d.Icon)
	ecs.Set(edit, d.animation)
	ecs.Set(edit, ecs.Owner{Entity: p.owner})
	ecs.Set(edit, ecs.Created{})
	d.marks.record(edit, marks{})
	edit.Then(p.enlist)
}

func (m marks) record(edit ecs.Edit, had marks) {
	toggle[ecs.Temp](edit, had.temp, m.temp)
	toggle[ecs.Hidden](edit, had.hidden, m.hidden)
	toggle[ecs.Deleted](edit, had.deleted, m.deleted)
	if !m.deleted {
		ecs.Set(edit, ecs.Updated{})
	}
}

func toggle[T any](edit ecs.Edit, had, has bool) {
	if has && !had {
		var mark T
		ecs.Set(edit, mark)
	} else if had && !has {
		ecs.Remove[T](edit)
	}
}
