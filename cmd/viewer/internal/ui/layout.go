package ui

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/internal/jsonfile"
)

// A Layout says where the parts of the window are, in points.
type Layout struct{ Left, Right, Toolbar, Viewport, Timeline, Ruler image.Rectangle }

const (
	menuHeight      = 27
	toolbarHeight   = 39
	transportHeight = 44
	padding         = 10
)

// sizes are those that the user has dragged the panels to, in points. 0 leaves one to suit the window.
type sizes struct {
	Left     int `json:"left,omitempty"`
	Right    int `json:"right,omitempty"`
	Timeline int `json:"timeline,omitempty"`
	Graph    int `json:"graph,omitempty"` // The timeline's height while a graph runs.
}

const sizesVersion = 1

// NewLayout divides a window whose panels have not been resized.
func NewLayout(size image.Point) Layout { return sizes{}.layout(size, 0) }

// layout divides a window, in which a graph of some states may be running. Whatever the sizes, the viewport keeps a fifth of it each way.
func (s sizes) layout(size image.Point, states int) Layout {
	fit := func(chosen, usual, least, most int) int {
		return min(max(cmp.Or(chosen, usual), min(least, usual)), most)
	}
	left := fit(s.Left, min(256, size.X*26/100), 120, size.X*2/5)
	right := size.X - fit(s.Right, min(328, size.X*31/100), 120, size.X*2/5)
	height, usual := s.Timeline, min(200, size.Y*27/100)
	if states > 0 {
		height, usual = s.Graph, min(170+40*states, size.Y*45/100)
	}
	top := menuHeight + toolbarHeight
	bottom := max(size.Y-fit(height, usual, transportHeight+marksEnd+padding, size.Y*4/5-top), top+1)
	l := Layout{
		Left:     image.Rect(0, menuHeight, left, bottom),
		Right:    image.Rect(right, menuHeight, size.X, bottom),
		Toolbar:  image.Rect(left, menuHeight, right, top),
		Viewport: image.Rect(left, top, right, bottom),
		Timeline: image.Rect(0, bottom, size.X, size.Y),
		Ruler:    image.Rect(2*padding, bottom+transportHeight, max(size.X-2*padding, 2*padding+1), max(size.Y-padding, bottom+transportHeight+1)),
	}
	if states > 0 { // Its parameters and reasons need the height.
		l.Right.Max.Y, l.Timeline.Max.X, l.Ruler.Max.X = size.Y, right, max(right-2*padding, 2*padding+1)
	}
	return l
}

// RememberSizes takes the panels' sizes from a file, if there is one, and keeps them there from now on.
// A file that cannot be read is reported, and left alone.
func (u *UI) RememberSizes(path string) {
	var stored sizes
	if _, err := jsonfile.Read(path, sizesVersion, &stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		u.s.Report(fmt.Errorf("the panels' sizes will not be remembered: %w", err))
		return
	}
	u.sizes, u.sizesFile = stored, path
}

func (u *UI) keepSizes() {
	if u.sizesFile == "" {
		return
	}
	err := os.MkdirAll(filepath.Dir(u.sizesFile), 0o700)
	if err == nil {
		err = jsonfile.Write(u.sizesFile, sizesVersion, u.sizes)
	}
	if err != nil {
		u.s.Report(fmt.Errorf("the panels' sizes will not be remembered: %w", err))
		u.sizesFile = ""
	}
}

// splitters are the panels' inner edges.
func (u *UI) splitters() {
	l, mouse, height := u.layout, imgui.MousePos(), &u.sizes.Timeline
	if u.s.Animator.Running() {
		height = &u.sizes.Graph
	}
	u.splitter("left edge", image.Pt(l.Left.Max.X, menuHeight), l.Left.Max, &u.sizes.Left, mouse.X)
	u.splitter("right edge", l.Right.Min, image.Pt(l.Right.Min.X, l.Right.Max.Y), &u.sizes.Right, float32(l.Right.Max.X)-mouse.X)
	u.splitter("bottom edge", l.Timeline.Min, image.Pt(l.Timeline.Max.X, l.Timeline.Min.Y), height, float32(l.Timeline.Max.Y)-mouse.Y)
}

// splitter is a line that, when dragged, sets a size to the one that the pointer gives. A double click resets it.
func (u *UI) splitter(name string, from, to image.Point, size *int, pointed float32) {
	reach, cursor := image.Pt(3, 0), Across
	if from.Y == to.Y {
		reach, cursor = image.Pt(0, 3), UpAndDown
	}
	corner, extent := point(from.Sub(reach)), point(to.Sub(from).Add(reach.Mul(2)))
	imgui.SetNextWindowPos(corner)
	imgui.SetNextWindowSize(extent)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	imgui.BeginV(name, nil, imgui.WindowFlagsNoDecoration|imgui.WindowFlagsNoMove|imgui.WindowFlagsNoBackground|imgui.WindowFlagsNoFocusOnAppearing)
	imgui.PopStyleVar()
	defer imgui.End()
	imgui.InvisibleButton("edge", xy(max(extent.X, 1), max(extent.Y, 1)))
	if imgui.IsItemHovered() || imgui.IsItemActive() {
		imgui.SetMouseCursor(cursor)
		imgui.WindowDrawList().AddLineV(point(from), point(to), packed(accentColor), 3)
	}
	switch {
	case imgui.IsItemActivated() && imgui.IsMouseDoubleClicked(0):
		*size = 0
	case imgui.IsItemActive() && imgui.IsMouseDragging(0, 2):
		*size = max(int(pointed+0.5), 1)
	}
	if imgui.IsItemDeactivated() {
		u.keepSizes()
	}
}
