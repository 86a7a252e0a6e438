package cpu

import (
	"testing"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
)

func TestRigsShareAClipsOpsUntilTheLastIsUnbound(t *testing.T) {
	model, tables := demo.Character(), frame.NewTables()
	tables.SetLimit(limit)
	words, _ := pack.NewGauge(model, pack.DefaultTolerance).Pack(model.Clips[0])
	span, err := tables.Animation.Store(words)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		rig, err := tables.AddRig(model, false, nil)
		if err == nil {
			_, err = tables.Bind(rig, span.At, model.Skeleton)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	p := plans{width: 8}
	p.update(tables)
	if &p.clips[0][0].ops[0] != &p.clips[0][1].ops[0] {
		t.Error("each rig has ops of its own")
	}
	for id, want := range []int{1, 0} {
		tables.Unbind(tables.Bindings.ByID[id])
		p.update(tables)
		if len(p.shared.ops) != want || len(p.shared.counts) != want || min(len(p.shared.lanes), 1) != want {
			t.Errorf("with %d rigs left, %d ops, %d counts and %d lanes are kept", want, len(p.shared.ops), len(p.shared.counts), len(p.shared.lanes))
		}
	}
}
