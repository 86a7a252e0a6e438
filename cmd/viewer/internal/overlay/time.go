package overlay

import (
	"image/color"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/skeleton"
)

// paintTime draws the overlays that show other moments.
func (p *painter) paintTime() {
	for _, overlay := range []struct {
		name  string
		paint func()
	}{{scene.RootPath, p.paintPath}, {scene.Trails, p.paintTrails}, {scene.Onion, p.paintOnion}, {scene.Motion, p.paintMotion}} {
		if p.shows(overlay.name) {
			p.scratch.pose = p.pose.Clone(0)
			overlay.paint()
		}
	}
}

// at returns the take's pose at a time, until the next call.
func (p *painter) at(time float64, inPlace bool) *skeleton.Pose {
	p.takes.Sample(p.scratch.pose, p.take.Index, time, inPlace)
	return p.scratch.pose
}

func (p *painter) colorOf(time float64) color.NRGBA {
	if time > p.Time {
		return futureColor
	}
	return pastColor
}

// paintPath draws the root's way over the ground, which is the same when it plays in place.
func (p *painter) paintPath() {
	const steps = 96
	pivot := p.Library.PivotOf(p.timeline.Keys())
	onGround := func(time float64) mgl32.Vec3 {
		point := p.joint(p.at(time, false), pivot)
		return mgl32.Vec3{point.X(), p.Library.Ground, point.Z()}
	}
	last := onGround(0)
	for step := 1; step <= steps; step++ {
		time := p.timeline.Length() * float64(step) / steps
		next := onGround(time)
		p.picture.Overlay.AddLine(last, next, p.colorOf(time), 2.5)
		last = next
	}
	p.dot(onGround(p.Time), paperColor, 7)
}

// paintTrails follows the selected joint, or else the hands and feet, for half a second each way, with a dot at each frame.
func (p *painter) paintTrails() {
	joints := []int{p.selected}
	if p.selected < 0 {
		joints = p.extremities()
	}
	rate, last := min(p.timeline.Rate(), 60), make([]mgl32.Vec3, len(joints))
	first := max(int((p.Time-0.5)*rate), 0)
	for frame := first; float64(frame) <= min(p.Time+0.5, p.timeline.Length())*rate+0.01; frame++ {
		time := float64(frame) / rate
		pose, c := p.at(time, p.InPlace), faded(p.colorOf(time), 1-min(mgl32.Abs(float32(time-p.Time)), 0.6))
		for i, joint := range joints {
			point := p.joint(pose, joint)
			if frame > first {
				p.picture.OnTop.AddLine(last[i], point, c, 1.75)
			}
			p.picture.OnTop.AddLine(point, point, c, 4.5)
			last[i] = point
		}
	}
}

func (p *painter) extremities() (joints []int) {
	all := p.Library.Model.Skeleton.Joints
	isEnd := func(joint int) bool {
		name := strings.ToLower(all[joint].Name)
		return (strings.Contains(name, "hand") || strings.Contains(name, "foot")) && !strings.Contains(name, "ik")
	}
	for i, joint := range all {
		if p.Library.Bones[i] && isEnd(i) && (joint.Parent < 0 || !isEnd(joint.Parent)) {
			joints = append(joints, i)
		}
	}
	if len(joints) == 0 {
		return []int{p.Library.PivotOf(p.timeline.Keys())}
	}
	return joints
}

// paintOnion draws two ghosts before the present and two after, the fainter first.
func (p *painter) paintOnion() {
	const interval = 0.1
	v, overlay := &p.scratch.other, &p.picture.Overlay
	for _, step := range []float64{-2, 2, -1, 1} {
		time := p.Time + step*interval
		if time < 0 || time > p.timeline.Length() {
			continue
		}
		pose, c := p.at(time, p.InPlace), faded(p.colorOf(time), 0.55/mgl32.Abs(float32(step)))
		if p.Library.Bare() {
			p.bones(pose, func(_ int, from, to mgl32.Vec3) { overlay.AddLine(from, to, c, 4) })
		}
		// Behind the character, so that a ghost shows only where it differs.
		sink := -0.6 * p.Library.Scale / p.Camera.Distance
		p.surfaces(pose, v, func(mesh *skeleton.Mesh, primitive int) {
			for i := range slices.Chunk(mesh.Primitives[primitive].Indices, 3) {
				x, y, z := p.nearer(v.Positions[i[0]], sink), p.nearer(v.Positions[i[1]], sink), p.nearer(v.Positions[i[2]], sink)
				if facing := y.Sub(x).Cross(z.Sub(x)).Normalize().Dot(p.back); facing > -0.1 {
					overlay.AddTriangle(x, y, z, lit(c, facing))
				}
			}
		})
	}
}

// paintMotion draws where vertices, or a bare skeleton's joints, have come from since the frame before.
func (p *painter) paintMotion() {
	before, c := p.at(max(p.Time-1/p.timeline.Rate(), 0), p.InPlace), color.NRGBA{250, 226, 96, 220}
	for joint := 0; p.Library.Bare() && joint < len(before.Matrices); joint++ {
		p.picture.Overlay.AddLine(p.joint(before, joint), p.joint(p.pose, joint), c, 2)
	}
	now, then, stride := &p.scratch.now, &p.scratch.other, p.stride(1500)
	p.surfaces(p.pose, now, func(mesh *skeleton.Mesh, primitive int) {
		p.skin(before, then, mesh, primitive)
		for i := 0; i < len(now.Positions); i += stride {
			p.picture.Overlay.AddLine(then.Positions[i], now.Positions[i], c, 1)
		}
	})
}
