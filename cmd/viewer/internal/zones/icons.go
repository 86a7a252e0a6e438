package zones

import (
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/icon"
)

// The kinds of icon.
const (
	FindingIcon icon.Kind = iota // Its value is an index in the findings.
	ZoneIcon                     // Its value is the zone's number.
	FaultIcon
	iconKinds
)

// Icons returns what the viewport shows, highest priority first. Those that are near each other are merged.
func (z *Zones) Icons() []icon.Cluster {
	view := icon.View{ViewProjection: z.view.Lens().ViewProjection(z.view.Aspect()), Width: int(z.Size.X()), Height: int(z.Size.Y()), Margin: viewport.Grip}
	return z.board.icons.Clusters(nil, view)
}

// UpdateIcons restates the icons of the zones and of some findings, and plays their animations.
func (z *Zones) UpdateIcons(dt float64, findings []icon.Icon) error {
	b := z.board
	buffer := b.icons.Open(0)
	for id, entity := range b.entities {
		buffer.Add(entity, icon.Icon{Kind: ZoneIcon, Priority: icon.Info, Value: int32(id)})
		buffer.Update(entity)
	}
	wanted := map[int32]bool{}
	for _, pin := range findings {
		if _, exists := b.findingOwners[pin.Value]; !exists {
			b.findingOwners[pin.Value] = b.world.NewEntity()
		}
		buffer.Add(b.findingOwners[pin.Value], pin)
		wanted[pin.Value] = true
	}
	for value, owner := range b.findingOwners {
		if !wanted[value] {
			buffer.Remove(owner, FindingIcon, owner)
		}
	}
	buffer.Close()
	err := b.scheduler.Update(dt)
	b.animating = false
	for query := b.iconAnimations.Query(); query.Next(); {
		b.animating = b.animating || query.Get().Stage != icon.Steady
	}
	return err
}

// Animating reports whether an icon is coming or going.
func (z *Zones) Animating() bool { return z.board.animating }
