package session

import (
	"slices"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/icon"
)

// The kinds of icon.
const (
	FindingIcon icon.Kind = iota // Its value is an index in Session.Findings.
	ZoneIcon                     // Its value is the zone's number.
	FaultIcon
	iconKinds
)

// updateIcons restates the icons of zones and findings, and plays their animations.
func (s *Session) updateIcons(dt float64) error {
	b := s.board
	if b.findingsShown != s.cast {
		for _, owner := range b.findingOwners {
			b.world.RemoveEntity(owner)
		}
		clear(b.findingOwners)
		b.findingsShown = s.cast
	}
	buffer := b.icons.Open(0)
	for id, entity := range b.entities {
		buffer.Add(entity, icon.Icon{Kind: ZoneIcon, Priority: icon.Info, Value: int32(id)})
		buffer.Update(entity)
	}
	for i, f := range s.Findings {
		owner, exists := b.findingOwners[i]
		if !s.Concerns(f) || f.Joint < 0 || !slices.Contains(s.Overlays, Findings) {
			if exists {
				buffer.Remove(owner, FindingIcon, owner)
			}
			continue
		}
		if !exists {
			owner = b.world.NewEntity()
			b.findingOwners[i] = owner
		}
		priority := icon.Warning
		if f.Severity == bake.Error {
			priority = icon.Error
		}
		buffer.Add(owner, icon.Icon{Kind: FindingIcon, Priority: priority, Value: int32(i), Location: s.JointPosition(f.Joint), Flags: icon.CustomLocation})
	}
	buffer.Close()
	err := b.scheduler.Update(dt)
	b.animating = false
	for query := b.iconAnimations.Query(); query.Next(); {
		b.animating = b.animating || query.Get().Stage != icon.Steady
	}
	return err
}

// Icons returns what the viewport shows, highest priority first. Those that are near each other are merged.
func (s *Session) Icons() []icon.Cluster {
	view := icon.View{ViewProjection: s.camera().ViewProjection(s.aspect()), Width: int(s.Size.X()), Height: int(s.Size.Y()), Margin: grip}
	return slices.DeleteFunc(s.board.icons.Clusters(nil, view), func(c icon.Cluster) bool {
		return c.Icon.Kind == FindingIcon && int(c.Icon.Value) >= len(s.Findings)
	})
}
