package icon_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

type call struct {
	verb  string
	owner ark.Entity
	icon  icon.Icon
}

// A model keeps icons in plain lists, and takes one call at a time.
type model struct {
	icons     map[ark.Entity][]shown
	positions map[ark.Entity]mgl32.Vec3 // Of live owners.
}

func same(have shown, want icon.Icon) bool {
	if have.Layer == icon.TransactionLayer || want.Layer == icon.TransactionLayer || have.Kind != want.Kind {
		return false
	}
	return have.Kind != hunger || have.Target == want.Target // Hunger is PerTarget.
}

func (m *model) advance() {
	for owner, icons := range m.icons {
		icons = slices.DeleteFunc(icons, func(i shown) bool { return i.deleted })
		for n := range icons {
			i := &icons[n]
			if i.Stage != icon.Steady {
				i.Elapsed += step
				i.deleted = i.Elapsed == i.Duration && i.Stage != icon.Appearing
			}
			if i.Stage == icon.Appearing && i.Elapsed == appear {
				i.Animation = icon.Animation{}
			}
		}
		m.icons[owner] = icons
	}
}

func (m *model) add(c call) {
	next := shown{Icon: c.icon, temp: c.icon.Flags&icon.AsTemp != 0, hidden: c.icon.Flags&icon.AsHidden != 0}
	next.Flags &^= icon.AsTemp | icon.AsHidden
	if next.Flags&icon.CustomLocation == 0 {
		next.Location = m.positions[c.owner]
	}
	icons := m.icons[c.owner]
	if n := slices.IndexFunc(icons, func(i shown) bool { return same(i, c.icon) }); n >= 0 {
		if icons[n].Stage == icon.Appearing && !icons[n].deleted {
			next.Animation = icons[n].Animation
		}
		icons[n] = next
		return
	}
	if next.Layer == icon.TransactionLayer {
		next.Animation = icon.Animation{Stage: icon.Transacting, Duration: payment}
	} else if next.Layer == icon.DefaultLayer && !next.temp {
		next.Animation = icon.Animation{Stage: icon.Appearing, Duration: appear}
	}
	m.icons[c.owner] = append(icons, next)
}

func (m *model) play(buffer []call) {
	for _, c := range buffer {
		if _, alive := m.positions[c.owner]; !alive {
			continue
		}
		if c.verb == "add" {
			m.add(c)
			continue
		}
		for n := range m.icons[c.owner] {
			i := &m.icons[c.owner][n]
			restated := func(other call) bool { return other.verb == "add" && other.owner == c.owner && same(*i, other.icon) }
			removed := c.verb == "remove" && same(*i, icon.Icon{Kind: c.icon.Kind, Target: c.icon.Target}) ||
				c.verb == "remove all" && i.Priority == c.icon.Priority && i.Stage != icon.Transacting && !slices.ContainsFunc(buffer, restated)
			switch {
			case c.verb == "update" && i.Flags&icon.CustomLocation == 0:
				i.Location = m.positions[c.owner]
			case !removed || i.deleted || i.Stage == icon.Resolving:
			case i.temp || i.Layer == plainLayer:
				i.deleted = true
			default:
				i.Animation = icon.Animation{Stage: icon.Resolving, Duration: resolve}
			}
		}
	}
}

func randomCall(random *rand.Rand, owners []ark.Entity) call {
	verbs := []string{"add", "add", "add", "remove", "remove all", "update"}
	c := call{verbs[random.IntN(len(verbs))], owners[random.IntN(1+random.IntN(len(owners)))], icon.Icon{
		Kind:     icon.Kind(random.IntN(3)),
		Priority: icon.Priority(random.IntN(2)),
		Layer:    icon.Layer(max(random.IntN(7)-4, 0)),
		Target:   owners[random.IntN(2)],
		Value:    random.Int32N(2),
		Location: mgl32.Vec3{0, random.Float32(), 0},
		Flags:    icon.Flags(random.Uint32()&random.Uint32()) & (icon.AsTemp | icon.AsHidden | icon.CustomLocation),
	}}
	if c.icon.Kind == hunger {
		c.icon.Flags |= icon.PerTarget
	}
	return c
}

func record(buffer icon.Buffer, calls []call) {
	defer buffer.Close()
	for _, c := range calls {
		switch c.verb {
		case "add":
			buffer.Add(c.owner, c.icon)
		case "remove":
			buffer.Remove(c.owner, c.icon.Kind, c.icon.Target)
		case "remove all":
			buffer.RemoveAll(c.owner, c.icon.Priority)
		case "update":
			buffer.Update(c.owner)
		}
	}
}

// living drops what the model does not describe: deleted icons, entities and one-frame marks.
func living(icons []shown) (kept []shown) {
	for _, i := range icons {
		if !i.deleted {
			kept = append(kept, shown{Icon: i.Icon, Animation: i.Animation, temp: i.temp, hidden: i.hidden})
		}
	}
	return kept
}

// runAgainstModel returns every icon of every frame.
func runAgainstModel(t *testing.T, workers int, seed uint64) (history []shown) {
	pool := command.NewPool(workers)
	defer pool.Close()
	s, random := newScene(t, pool), rand.New(rand.NewPCG(seed, 0))
	m := model{map[ark.Entity][]shown{}, map[ark.Entity]mgl32.Vec3{}}
	var owners []ark.Entity
	for frame := range 20 {
		for len(m.positions) < 400 {
			owners = append(owners, s.ownerAt(0, 0, 0))
			m.positions[owners[len(owners)-1]] = mgl32.Vec3{}
		}
		for _, owner := range owners {
			switch roll := random.IntN(100); {
			case !s.world.Alive(owner):
			case roll < 30:
				m.positions[owner] = mgl32.Vec3{random.Float32(), 0, 0}
				get[icon.Position](s, owner).Vec3 = m.positions[owner]
			case roll < 32:
				delete(m.positions, owner)
				delete(m.icons, owner)
				if roll == 30 {
					s.world.RemoveEntity(owner)
				} else {
					with(s, owner, ecs.Deleted{})
				}
			}
		}
		m.advance()
		var calls [8][]call
		for key := range calls {
			for range random.IntN(400) {
				calls[key] = append(calls[key], randomCall(random, owners))
			}
			m.play(calls[key])
		}
		for _, key := range random.Perm(len(calls)) {
			go record(s.icons.Open(uint64(key)), calls[key])
		}
		s.frame()
		count := 0
		for _, owner := range owners {
			got, want := living(s.rendered[owner]), living(m.icons[owner])
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d, frame %d, owner %v:\n got %+v\nwant %+v", seed, frame, owner, got, want)
			}
			history, count = append(history, s.rendered[owner]...), count+len(want)
		}
		if used := s.world.Stats().Entities.Used; used != len(m.positions)+count {
			t.Fatalf("seed %d, frame %d: %d entities for %d owners and %d icons", seed, frame, used, len(m.positions), count)
		}
	}
	return history
}

func TestEightGoroutinesMatchASequentialModel(t *testing.T) {
	for seed := range uint64(2) {
		if !slices.Equal(runAgainstModel(t, 1, seed), runAgainstModel(t, 8, seed)) {
			t.Errorf("seed %d: 1 worker and 8 made different entities", seed)
		}
	}
}
