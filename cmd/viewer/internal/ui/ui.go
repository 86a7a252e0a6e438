// Package ui is the viewer's panels, made with Dear ImGui. It takes input as plain events
// and draws into any texture, so it needs no window. One UI exists at a time.
package ui

import (
	"image"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/session"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
)

// A UI shows and edits a session.
type UI struct {
	// Quit says that the user has asked to leave, and has confirmed it if need be.
	Quit bool

	s         *session.Session
	clipboard imgui.Clipboard
	context   *imgui.Context
	painter   *painter
	fonts     fonts
	scale     float32
	layout    Layout
	sizes     sizes
	sizesFile string  // Where they are kept, if anywhere.
	step      float64 // This frame's seconds, whether or not anything plays.

	input   input
	picker  picker
	dialogs dialogs
	panels  panels
	pace    pace
	stale   bool // The session changed while the window was hidden.
}

// panels is what the panels remember that is no part of the scene.
type panels struct {
	clipSearch, jointSearch, comboSearch string
	shownClip, shownJoint                string // The lists scroll when these fall behind the scene's.
	show                                 string // A tab to bring forward.
	drafting                             bool
	timeline                             timelineState
	graph                                graphState
	curves                               curvesState
	morphSearch, expressionSearch        string
	eventDrag                            eventDrag
	lastEvent                            string // The name that is offered for the next.
	editAll                              bool   // Edits go to all the clips in the list.
	handle                               int    // The axis of the gizmo's handle that is under the pointer, or -1.
	shownSteps                           int
	showedSource                         bool
	pointed                              mgl32.Vec2 // Where the pointer hovers in the viewport, or far outside it.
	roles                                rolesState
	angles                               heldAngles
	closedJoints                         []string
	crowd                                int32 // What the slider is at while it is held, or 0.
	holding                              bool  // The left button went down in the viewport, and not on an icon.
	offered                              bool  // The offer to recover work has been seen: a click or Escape followed it.
}

// New returns a UI, which the caller must close before the session.
func New(s *session.Session, clipboard imgui.Clipboard) (*UI, error) {
	p, err := newPainter(s.Stage.GPU)
	if err != nil {
		return nil, err
	}
	u := &UI{s: s, clipboard: clipboard, painter: p, panels: panels{curves: curvesState{channel: skeleton.Rotation}}}
	s.Confirm = u.askToSave
	return u, nil
}

// Close releases everything.
func (u *UI) Close() {
	if u.context != nil {
		u.context.Destroy()
	}
	u.painter.close()
}

// setScale starts ImGui afresh, since its fonts are drawn for one density of pixels.
func (u *UI) setScale(scale float32) error {
	if u.context != nil {
		u.context.Destroy()
	}
	u.context, u.scale = imgui.CreateContext(nil), scale //nolint:staticcheck // The binding is archived, and marks this call to say so.
	io := imgui.CurrentIO()
	io.SetIniFilename("")
	io.SetBackendFlags(imgui.BackendFlagsRendererHasVtxOffset)
	io.SetClipboard(u.clipboard)
	mapKeys(io)
	applyTheme()
	var atlas *imgui.RGBA32Image
	u.fonts, atlas = loadFonts(io, scale)
	return u.painter.setFont(atlas)
}

// Busy reports whether another frame is needed with no further input.
func (u *UI) Busy() bool { return u.s.Busy() || u.input.busy(u.s.Editing != "") || tips.waiting }

// Typing reports whether a text field has the keyboard, whose caret needs a frame now and then.
func (u *UI) Typing() bool { return u.context != nil && imgui.CurrentIO().WantTextInput() }

// A Cursor is a shape of the pointer.
type Cursor = imgui.MouseCursorID

// The shapes, other than the arrow.
const (
	Caret     = imgui.MouseCursorTextInput
	Across    = imgui.MouseCursorResizeEW
	UpAndDown = imgui.MouseCursorResizeNS
)

// Cursor returns the shape that suits the last Update.
func (u *UI) Cursor() Cursor { return imgui.MouseCursor() }

// Update takes input, lays out the panels, moves the session on by dt seconds, and draws the
// viewport if it changed. The size is in pixels, of which there are scale to a point.
func (u *UI) Update(size image.Point, scale float32, dt float64) error {
	if scale != u.scale {
		if err := u.setScale(scale); err != nil {
			return err
		}
	}
	points := imgui.Vec2{X: float32(size.X) / scale, Y: float32(size.Y) / scale}
	u.layout = u.sizes.layout(image.Pt(int(points.X+0.99), int(points.Y+0.99)), u.stateCount())
	view := u.layout.Viewport.Size()
	u.s.Size, u.s.PixelScale = mgl32.Vec2{float32(max(view.X, 1)), float32(max(view.Y, 1))}, scale

	io := imgui.CurrentIO()
	io.SetDisplaySize(points)
	io.SetDeltaTime(float32(max(u.input.elapsed(dt), 1e-4)))
	u.step = min(dt, 0.1)
	if !u.s.Busy() {
		dt = 0 // What starts to move in this frame has not been moving through the wait before it.
	}
	chords := u.input.feed(io, u.s.Editing != "")
	imgui.NewFrame()
	defer imgui.Render()
	ageTips(u.step)
	u.press(u.steer(chords))
	u.menuBar()
	u.toolbar()
	u.sidebars()
	u.timeline()
	u.viewportInput()
	u.splitters()
	u.showDialogs()
	if !imgui.IsAnyMouseDown() && !imgui.IsAnyItemActive() { // So that a whole drag is one change.
		u.s.Edits.Record()
	}

	start := time.Now()
	changed := u.s.Update(dt)
	if changed && dt > 0 {
		u.pace.note(dt, time.Since(start))
	}
	target, resized, err := u.painter.viewport(u.viewportPixels())
	if err == nil && (changed || resized || u.stale) {
		u.stale = false
		err = u.s.Picture.Draw(target)
		u.input.linger() // The panels were laid out before this change.
	}
	u.viewportOutput()
	return err
}

// UpdateHidden stands in for Update while nothing shows. Time stands still, but files reload and exports go on.
func (u *UI) UpdateHidden() { u.stale = u.s.Update(0) || u.stale }

func (u *UI) viewportPixels() image.Point {
	size := u.s.Size.Mul(u.scale)
	return image.Pt(max(int(size.X()+0.5), 1), max(int(size.Y()+0.5), 1))
}

// Draw draws the last Update into a target that does not encode sRGB.
func (u *UI) Draw(target render.Target) error {
	return u.painter.draw(imgui.RenderedDrawData(), target, u.scale)
}

// A tab is one page of a sidebar.
type tab struct {
	name string
	page func()
}

func (u *UI) sidebars() {
	drafting := u.s.Zones.Draft() != nil
	if drafting && !u.panels.drafting {
		u.panels.show = "Crowd"
	}
	u.panels.drafting = drafting
	u.followGraph()
	fourth := tab{"Graph", u.graphPanel}
	if u.s.ShowSource && u.s.Graph == "" { // The two never show together.
		fourth = tab{"Source", u.sourcePanel}
	}
	if u.s.ShowSource && !u.panels.showedSource {
		u.panels.show = fourth.name
	}
	u.panels.showedSource, u.s.Mapper.Active = u.s.ShowSource, false
	u.sidebar("left", u.layout.Left, tab{"Clips", u.clipsPanel}, tab{"Meshes", u.meshesPanel}, tab{"Joints", u.jointsPanel}, tab{"Checks", u.checksPanel})
	u.sidebar("right", u.layout.Right,
		tab{"Pose", u.posePanel}, tab{"Edit", u.editPanel}, tab{"Blend", u.blendPanel}, fourth, tab{"Crowd", u.crowdPanel}, tab{"Stats", u.statsPanel})
}

func (u *UI) sidebar(name string, area image.Rectangle, tabs ...tab) {
	beginPanel(name, area, 0)
	defer imgui.End()
	usual := imgui.CurrentStyle().FramePadding()
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, xy(5.5, usual.Y))
	defer imgui.PopStyleVar()
	if !imgui.BeginTabBar("tabs") {
		return
	}
	defer imgui.EndTabBar()
	for _, t := range tabs {
		flags := imgui.TabItemFlagsNone
		if t.name == u.panels.show {
			flags, u.panels.show = imgui.TabItemFlagsSetSelected, ""
		}
		if imgui.BeginTabItemV(t.name, nil, flags) {
			imgui.BeginChild(t.name)
			imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, usual)
			t.page()
			imgui.PopStyleVar()
			imgui.EndChild()
			imgui.EndTabItem()
		}
	}
}
