package frame

import (
	"math/rand/v2"
	"testing"
)

// A census may be late to let a feature go, but never lacks one that a record or its plays use.
func TestCensusNeverLacksAFeatureAndLetsGoInTime(t *testing.T) {
	const count = 5 * censusSlots
	r, tables := rand.New(rand.NewPCG(3, 4)), NewTables()
	tables.SetLimit(1 << 20)
	for range count {
		slot, _ := tables.AddRecord()
		plays, _ := tables.Plays.Store([]Play{{}})
		*tables.Records.EditOne(slot) = Record{Plays: plays.At, PlayCount: 1}
	}
	users := map[Features]uint32{WithShapes: 7} // The one slot that has each feature, or 0.
	tables.Records.EditOne(7).Shape = 1
	tables.EndFrame() // A back end may start in any frame.
	set := func(feature Features, slot, on uint32) {
		if feature == WithShapes {
			tables.Records.EditOne(slot).Shape = on
		} else {
			tables.Plays.EditOne(tables.Records.Data[slot].Plays).Flags = Additive * PlayFlags(on)
		}
	}
	var census Census
	lastUsed := map[Features]int{}
	for frame := range 3000 {
		var want Features
		for _, feature := range []Features{WithShapes, WithAdditiveLayers} {
			if slot := users[feature]; r.IntN(10) == 0 {
				users[feature] = 0
				if slot != 0 {
					set(feature, slot, 0)
				}
				if r.IntN(2) == 0 {
					users[feature] = 1 + r.Uint32N(count)
					set(feature, users[feature], 1)
				}
			}
			if users[feature] != 0 {
				want, lastUsed[feature] = want|feature, frame
			}
		}
		got := census.Update(tables)
		for feature, last := range lastUsed {
			if want&^got != 0 || got&feature != 0 && frame-last > 2*count/censusSlots {
				t.Fatalf("frame %d uses %b and last used %b in %d, but the census has %b", frame, want, feature, last, got)
			}
		}
		tables.EndFrame()
	}
}
