package session

import (
	"path/filepath"
	"slices"
	"testing"
)

func (b *bench) expectCopies(what string, want int) {
	b.t.Helper()
	b.settle()
	entries, _ := filepath.Glob(filepath.Join(b.recovery.folder, "*.json"))
	b.expect(len(entries) == want, what, entries)
}

func TestUnsavedZonesOutliveTheirSession(t *testing.T) {
	b := zoneBench(t)
	folder := filepath.Join(b.folder, "recovery")
	b.KeepRecovery(folder)
	b.expectCopies("with nothing unsaved", 0)
	b.draw(square[:3]...)
	b.do(b.Zones.ApplyZone)
	b.expectCopies("a copy is written unasked", 1)
	b.must(b.Zones.EditZone(1))
	b.must(b.Zones.DeleteZone())
	b.expectCopies("it goes when nothing is unsaved", 0)

	// The second zone is the file's first, and its preview crosses itself, so could never be applied.
	b.draw(square...)
	b.must(b.Zones.ApplyZone())
	b.must(b.Zones.EditZone(2))
	crossed := b.Zones.Draft().Nodes
	crossed[0], crossed[1] = crossed[1], crossed[0]
	b.settle()

	c := newBench(t)
	c.KeepRecovery(folder)
	c.expect(c.Recoverable() == "", "a running session's copy is not offered", c.Recoverable())
	c.open(b.recovery.path)
	c.settle()
	c.DropRecovery()
	b.expectCopies("nor removed by one that opens it by name, and gives it up", 1)

	b.recovery.release() // As when its program dies.
	c = newBench(t)
	c.KeepRecovery(folder)
	c.open(c.Recoverable())
	c.expectZones("the zone is back", square)
	d := c.Zones.Draft()
	c.expect(d != nil && d.ID == 1 && slices.Equal(d.Nodes, crossed), "and its preview", d)
	c.expect(c.Unsaved() && c.Path == "" && c.Recoverable() == "", "they are unsaved still", c.Path)
	c.do(c.Zones.CancelZone)
	c.expectCopies("the copy is taken over", 1)
	c.must(c.Save(filepath.Join(c.folder, "kept.json")))
	c.expectCopies("and goes once they are saved", 0)
}

func TestACopyThatCannotBeKeptIsTold(t *testing.T) {
	b := zoneBench(t)
	b.KeepRecovery(b.write("a file", ""))
	b.must(b.Zones.DrawZone())
	b.Zones.Draft().Nodes = square
	b.expectError(b.Settle(), "no copy of the unsaved work")
	b.settle()
}
