package ui

import (
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/overlay"
	"github.com/sinew/sinew/cmd/viewer/internal/pairing"
)

// drawContacts gives each part that touches the floor a lane, with the source's contacts above the target's. It reports whether any does.
func (u *UI) drawContacts(list imgui.DrawList, r ruler) bool {
	p, clip := u.s.Mapper.Pairing(), u.s.Timeline.Keys()
	if p == nil || clip == nil || len(p.Source.Contacts) == 0 || len(p.Target.Contacts) == 0 {
		return false
	}
	var lanes [][2]pairing.Contact
	for i, theirs := range p.Source.Contacts {
		if own := p.Target.Contacts[i]; len(theirs.Spans)+len(own.Spans) > 0 {
			lanes = append(lanes, [2]pairing.Contact{theirs, own})
		}
	}
	if len(lanes) == 0 {
		return false
	}
	top, length := r.from.Y+marksEnd+2, clip.Duration
	inks := [2]imgui.PackedColor{packed(faded(accentTextColor, 0.55)), packed(faded(overlay.ContactColor, 0.55))}
	x := r.from.X
	for i, text := range []string{"On the floor:", "source", "target"} {
		list.AddText(xy(x, top), []imgui.PackedColor{packed(dimColor), packed(accentTextColor), packed(overlay.ContactColor)}[i], text)
		x += textWidth(text) + 8
	}
	top += legendHeight
	height := min((r.to.Y-4-top)/float32(len(lanes)), 24)
	for i, lane := range lanes {
		y := top + float32(i)*height
		for side, c := range lane {
			for _, span := range c.Spans {
				from, to := span[0], span[1]
				if side == 0 {
					from, to = (from-p.Origin.Start)/p.Origin.Rate, (to-p.Origin.Start)/p.Origin.Rate
				}
				if from, to = max(min(from, to), r.start), min(max(from, to), r.end, length); from < to {
					list.AddRectFilled(xy(r.x(from), y+0.42*height*float32(side)), xy(r.x(to), y+0.42*height*float32(side+1)-1), inks[side])
				}
			}
		}
		at := xy(r.from.X, y+0.42*height-imgui.TextLineHeight()/2-1)
		list.AddRectFilledV(at.Minus(xy(3, 0)), at.Plus(xy(textWidth(lane[0].Name)+4, imgui.TextLineHeight()+1)), packed(faded(wellColor, 0.8)), 3, 0)
		list.AddText(at, packed(textColor), lane[0].Name)
	}
	return true
}
