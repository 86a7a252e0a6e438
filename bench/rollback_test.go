package bench_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
)

// newPlantedGame is the game with pinned toes, some frames in.
func newPlantedGame(characters int) game {
	g := builtIn.newGame(characters)
	for _, stack := range g.stacks {
		stack.Constraints[0].(*animator.Feet).Toes = []int{must(g.rig.Joint("toes.l")), must(g.rig.Joint("toes.r"))}
	}
	g.oneAtATime()
	for range 3 {
		g.frame()
	}
	return g
}

// BenchmarkRollback times one save and one load of a character with an animator, planted feet and a look-at.
// As in a game, it saves into a ring of checkpoints and loads an older one, with a frame between rounds.
func BenchmarkRollback(b *testing.B) {
	const characters, ring = 1000, 8
	g := newPlantedGame(characters)
	defer g.svc.Close()
	saved := make([][ring]sinew.Checkpoint, characters)
	for at := range ring {
		for i, a := range g.animators {
			succeed(a.Save(&saved[i][at]))
		}
		g.frame()
	}
	rounds, total, best := 0, 0.0, 1e18
	for b.Loop() {
		time := nanoseconds(func() {
			for i, a := range g.animators {
				succeed(a.Save(&saved[i][rounds%ring]))
				succeed(a.Load(&saved[i][(rounds+ring-3)%ring]))
			}
		})
		rounds, total, best = rounds+1, total+time, min(best, time)
		g.frame()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(total/float64(rounds*characters), "ns/char")
	b.ReportMetric(best/characters, "best-ns/char")
}

// BenchmarkSavedGame times 20,000 of the same characters on their way to JSON and back: as one list, and with a line for each.
func BenchmarkSavedGame(b *testing.B) {
	const characters = 20_000
	g := newPlantedGame(characters)
	defer g.svc.Close()
	var data []byte
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"list/write", func() {
			snapshots := make([]*sinew.Snapshot, characters)
			for i, a := range g.animators {
				snapshots[i] = must(a.Snapshot())
			}
			data = must(json.Marshal(snapshots))
		}},
		{"list/load", func() {
			var snapshots []*sinew.Snapshot
			succeed(json.Unmarshal(data, &snapshots))
			for i, a := range g.animators {
				succeed(a.Restore(snapshots[i]))
			}
		}},
		{"lines/write", func() {
			data = data[:0]
			for _, a := range g.animators {
				data = append(append(data, must(must(a.Snapshot()).MarshalJSON())...), '\n')
			}
		}},
		{"lines/load", func() {
			for i, line := range slices.Collect(bytes.Lines(data)) {
				var snapshot sinew.Snapshot
				succeed(snapshot.UnmarshalJSON(line))
				succeed(g.animators[i].Restore(&snapshot))
			}
		}},
	} {
		c.run() // A load needs its write, whichever of them are chosen.
		b.Run(c.name, func(b *testing.B) {
			var total float64
			for b.Loop() {
				total += nanoseconds(c.run)
			}
			b.ReportMetric(total/float64(b.N*characters), "ns/char")
			b.ReportMetric(float64(len(data))/characters, "bytes/char")
		})
	}
}
