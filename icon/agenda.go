package icon

import (
	"fmt"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/internal/worldreset"
)

// An agenda is a frame's orders, sorted by owner. The orders stay where they
// are: each owner's runs of them are chained together. Owners come as they were
// first named, so that playback reads the orders much as they were written.
type agenda struct {
	orders []order
	runs   []run
	turns  []turn
	turnOf []int32 // By entity ID. Stale entries are told by their owner.
}

// A run is consecutive orders for one owner. The last of a chain has a next of 0.
type run struct{ from, to, next int32 }

// A turn is a live owner and the ends of its chain of runs.
type turn struct {
	owner       ark.Entity
	first, last int32
}

// plan sorts the orders, drops those of dead owners and strikes out faulty ones.
// It returns the first fault.
func (a *agenda) plan(world *ark.World, orders []order, kinds []Template) (err error) {
	a.orders, a.runs, a.turns = orders, a.runs[:0], a.turns[:0]
	const ahead = 64
	from := 0
	for i := range orders {
		o := &orders[i]
		if fault := o.complete(kinds); fault != "" {
			o.verb = struck
			if err == nil {
				err = fmt.Errorf("icon: kind %d on entity %d: %s", o.icon.Kind, o.owner.ID(), fault)
			}
		}
		if to := i + 1; to == len(orders) || orders[to].owner != o.owner {
			prefetch.Slice(orders[min(from+ahead, len(orders)):min(to+ahead, len(orders))])
			if worldreset.Alive(world, o.owner) {
				a.chain(o.owner, run{from: int32(from), to: int32(to)})
			}
			from = to
		}
	}
	return err
}

// complete gives an order its template's flags, or says what is wrong with it.
func (o *order) complete(kinds []Template) (fault string) {
	switch {
	case o.verb != add && o.verb != remove:
		return ""
	case int(o.icon.Kind) >= len(kinds):
		return "Config.Kinds has no template for it"
	case kinds[o.icon.Kind].Flags != 0: // Most have none, and then the orders are only read.
		o.icon.Flags |= kinds[o.icon.Kind].Flags
	}
	if o.icon.Flags&CustomLocation != 0 && !finite(o.icon.Location) {
		return "its custom location is not finite"
	}
	return ""
}

func (a *agenda) chain(owner ark.Entity, r run) {
	added := int32(len(a.runs))
	a.runs = append(a.runs, r)
	known := slot(&a.turnOf, owner)
	if int(*known) < len(a.turns) && a.turns[*known].owner == owner {
		t := &a.turns[*known]
		a.runs[t.last].next, t.last = added, added
		return
	}
	*known = int32(len(a.turns))
	a.turns = append(a.turns, turn{owner, added, added})
}

// prefetch asks for a turn's orders, which are mostly in a run or two.
func (a *agenda) prefetch(t turn) {
	first, last := a.runs[t.first], a.runs[t.last]
	prefetch.Slice(a.orders[first.from:first.to])
	prefetch.Slice(a.orders[last.from:last.to])
}

// script appends a turn's orders to dst.
func (a *agenda) script(dst []order, t turn) []order {
	for r := a.runs[t.first]; ; r = a.runs[r.next] {
		dst = append(dst, a.orders[r.from:r.to]...)
		if r.next == 0 {
			return dst
		}
	}
}

// slot returns an entity's element of a slice that is indexed by ID, which it grows to fit.
func slot[T any](byID *[]T, entity ark.Entity) *T {
	if missing := int(entity.ID()) + 1 - len(*byID); missing > 0 {
		*byID = append(*byID, make([]T, missing)...)
	}
	return &(*byID)[entity.ID()]
}
