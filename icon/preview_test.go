package icon_test

import (
	"testing"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

func TestATemporaryIconRecordsTheIconThatItPreviews(t *testing.T) {
	s := newScene(t, nil)
	house, well, pump := s.ownerAt(0, 0, 0), s.ownerAt(1, 0, 0), s.ownerAt(2, 0, 0)
	preview, pumpPreview := with(s, s.ownerAt(3, 0, 0), ecs.Temp{Original: house}), with(s, none, ecs.Temp{Original: pump})
	s.frame(func(b icon.Buffer) {
		b.Add(preview, icon.Icon{Kind: fire, Flags: icon.AsTemp})
		b.Add(preview, icon.Icon{Kind: flood, Target: pumpPreview, Flags: icon.AsTemp | icon.PerTarget})
		b.Add(preview, icon.Icon{Kind: hunger, Flags: icon.AsTemp})
		b.Add(house, icon.Icon{Kind: flood, Target: well, Flags: icon.PerTarget})
		b.Add(house, icon.Icon{Kind: flood, Target: pump, Flags: icon.PerTarget})
		b.Add(house, icon.Icon{Kind: fire})
	})
	previews, originals := s.rendered[preview], s.rendered[house]
	for i, want := range []ecs.Temp{{Original: originals[2].entity}, {Original: originals[1].entity}, {}} {
		got := *get[ecs.Temp](s, previews[i].entity)
		s.expect(got == want, "the icon that is previewed", got)
	}

	s.frame(func(b icon.Buffer) { b.Remove(house, fire, none) })
	s.settle()
	got := get[ecs.Temp](s, previews[0].entity)
	s.expect(got.Original.IsZero(), "no original once it has gone", got)
}
