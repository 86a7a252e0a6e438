package bake

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/contact"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/skeleton"
)

// PlantFeet returns a clip of a model whose feet stay put while they bear weight, so that [Check] finds no "foot-slide"
// that they can reach to mend. The legs bend to that, and the hips give way where they must.
// A walk in place keeps its treadmill, and a loop stays closed.
func PlantFeet(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, func(e *editor, clip *skeleton.Clip) (*skeleton.Clip, error) { return e.plantedLoop(clip, false) })
}

// plantedLoop closes the loop again if it was closed, or is known to be one, since the shifts at its ends do not quite meet.
func (e *editor) plantedLoop(clip *skeleton.Clip, known bool) (*skeleton.Clip, error) {
	planted, err := e.planted(clip)
	if err != nil || planted == clip {
		return planted, err
	}
	if closed, _ := e.looped(clip); known || closed == clip {
		return e.looped(planted)
	}
	return planted, nil
}

func (e *editor) planted(clip *skeleton.Clip) (*skeleton.Clip, error) {
	const mostPasses, least = 4, 0.002 // The second is of the leg's length.
	if e.legs() == nil {
		return nil, errNoLegs
	}
	legs := e.findLegs()
	// Pinning a foot changes which of them seem to bear weight, so there may be more to do afterwards.
	for pass := 0; pass < mostPasses && !anatomy.Swims(clip); pass++ {
		g := e.legs().Analyse(clip)
		spans, enough := g.Contacts, least*e.legs().Length
		if pass > 0 {
			spans, enough = g.Slides, 10*enough
		}
		if !slices.ContainsFunc(spans, func(s gait.Span) bool { return s.Distance > enough }) {
			break
		}
		clip = e.newPlanter(clip, g, legs).planted()
	}
	return clip, nil
}

// stillSlides reports whether [Check] would find a foot of a model with legs sliding.
func (e *editor) stillSlides(clip *skeleton.Clip) bool {
	percent := defaultRule("foot-slide").Threshold
	return slices.ContainsFunc(e.legs().Analyse(clip).Slides, func(s gait.Span) bool { return float64(100*s.Distance/slideSize(e.levers(), e.legs())) > percent })
}

// A planter shifts the feet of one clip.
type planter struct {
	*editor
	clip   *skeleton.Clip
	legs   []leg
	loops  bool
	times  []float32
	pose   *skeleton.Pose
	feet   []skeleton.Track // For each leg, its foot's shift in model space.
	hips   skeleton.Track   // Likewise.
	hinges []mgl32.Vec3     // For each leg, the axis of its widest bend, in its lower joint's space.
}

func (e *editor) newPlanter(clip *skeleton.Clip, g gait.Gait, legs []leg) *planter {
	p := &planter{editor: e, clip: clip, legs: legs, loops: g.Loops, times: frameTimes(clip), pose: e.levers().rest.Clone(0)}
	p.times[len(p.times)-1] = float32(clip.Duration)
	steps, slips := make([]float32, len(g.Slips[0])+1), make([][]mgl32.Vec3, len(legs))
	for i := range steps {
		steps[i] = float32(clip.Duration * float64(i) / float64(len(steps)-1))
	}
	for i, l := range legs {
		slips[i] = slices.Clone(g.Slips[l.feet[0]])
		for _, foot := range l.feet[1:] {
			for step, slip := range g.Slips[foot] {
				if own := slips[i][step]; own == (mgl32.Vec3{}) || slip != (mgl32.Vec3{}) && slip.Len() < own.Len() {
					slips[i][step] = slip
				}
			}
		}
	}
	asTrack := func(shifts []mgl32.Vec3) skeleton.Track {
		return linearTrack(property{}, steps, func(i int) mgl32.Vec4 { return shifts[i].Vec4(0) })
	}
	feet, body := contact.Pin(steps, g.Loops, slips)
	for _, shifts := range feet {
		p.feet = append(p.feet, asTrack(shifts))
	}
	p.hips = asTrack(body)
	return p
}

func (p *planter) at(joint int) mgl32.Vec3 { return space.Position(p.pose.Matrices[joint]) }

// bend returns a leg's bend in the pose: its axis in the lower joint's space, times the sine of its angle.
func (p *planter) bend(l leg) mgl32.Vec3 {
	axis := space.Unit(p.at(l.lower).Sub(p.at(l.upper))).Cross(space.Unit(p.at(l.ankle).Sub(p.at(l.lower))))
	axes := p.pose.Matrices[l.lower].Mat3()
	return space.Unit(axes.Transpose().Mul3x1(axis)).Mul(axis.Len() * float32(math.Copysign(1, float64(axes.Det()))))
}

// drops returns how far the hips must come down in each frame for the legs to reach. It also finds the hinges.
func (p *planter) drops() []float32 {
	const straighter, most = 0.7, 0.12 // Of the way to a locked knee; of the leg's length.
	drops := make([]float32, len(p.times))
	p.hinges = make([]mgl32.Vec3, len(p.legs))
	for frame, time := range p.times {
		p.pose.Sample(p.clip, float64(time))
		for i, l := range p.legs {
			if l.upper < 0 {
				continue
			}
			if bend := p.bend(l); bend.Len() > p.hinges[i].Len() {
				p.hinges[i] = bend
			}
			hip, knee, ankle := p.at(l.upper), p.at(l.lower), p.at(l.ankle)
			now, full := ankle.Sub(hip).Len(), knee.Sub(hip).Len()+ankle.Sub(knee).Len()
			longest := now + straighter*(full-now)
			toGoal := ankle.Sub(hip).Add(p.feet[i].Sample(float64(time)).Sub(p.hips.Sample(float64(time))).Vec3())
			if below := longest*longest - space.Level(toGoal).LenSqr(); below > longest*longest/4 {
				drops[frame] = max(drops[frame], min(-toGoal[1]-float32(math.Sqrt(float64(below))), most*full))
			}
		}
	}
	return contact.Cover(p.times, p.loops, drops)
}

func (p *planter) planted() *skeleton.Clip {
	hips, s := p.body().hips, p.model.Skeleton
	changed := []property{{hips, skeleton.Translation}}
	for _, l := range p.legs {
		if l.upper >= 0 {
			changed = append(changed, property{l.upper, skeleton.Rotation}, property{l.lower, skeleton.Rotation})
		}
		for _, foot := range p.footJoints(l) {
			channel := skeleton.Translation
			if slices.Contains(s.Chain(nil, foot), l.lower) {
				channel = skeleton.Rotation
			}
			changed = append(changed, property{foot, channel})
		}
	}
	values := make([][]mgl32.Vec4, len(changed))
	for frame, drop := range p.drops() {
		time := float64(p.times[frame])
		p.pose.Sample(p.clip, time)
		before := slices.Clone(p.pose.Matrices)
		p.place(hips, skeleton.Translation, mgl32.Translate3D(p.hips.Sample(time).Vec3().Sub(space.Up.Mul(drop)).Elem()).Mul4(before[hips]))
		for i := range p.legs {
			p.placeLeg(i, before, mgl32.Translate3D(p.feet[i].Sample(time).Vec3().Elem()), changed)
		}
		for i, c := range changed {
			values[i] = append(values[i], valueOf(p.pose.Locals[c.target], c.channel))
		}
	}
	tracks := make([]skeleton.Track, len(changed))
	for i, c := range changed {
		tracks[i] = linearTrack(c, p.times, func(frame int) mgl32.Vec4 { return values[i][frame] })
	}
	return withTracks(p.clip, tracks...)
}

// footJoints returns a leg's ankle, and the joints beside it that do not hang from it.
func (p *planter) footJoints(l leg) []int {
	joints := []int{l.ankle}
	for _, foot := range l.feet {
		if joint := p.editor.legs().Feet[foot]; !slices.Contains(p.model.Skeleton.Chain(nil, joint), l.ankle) {
			joints = append(joints, joint)
		}
	}
	return joints
}

// place sets one channel of a joint as a matrix in model space has it.
func (p *planter) place(joint int, channel skeleton.Channel, matrix mgl32.Mat4) {
	local := &p.pose.Locals[joint]
	if wanted := space.LocalFor(space.ParentMatrix(p.pose, joint), matrix, *local); channel == skeleton.Rotation {
		local.Rotation = wanted.Rotation
	} else {
		local.Translation = wanted.Translation
	}
	p.pose.Compose()
}

// placeLeg shifts a foot from where some matrices had it, and keeps the way that it faces.
func (p *planter) placeLeg(i int, before []mgl32.Mat4, shift mgl32.Mat4, changed []property) {
	const straight, bent = 0.1, 0.4 // Sines.
	l := p.legs[i]
	if toLower, ok := skeleton.Inverse(before[max(l.lower, 0)]); ok && l.upper >= 0 {
		joint := func(j int) skeleton.IKJoint {
			return skeleton.IKJoint{Matrix: p.pose.Matrices[j], Local: p.pose.Locals[j]}
		}
		// A nearly straight leg does not show which way it bends.
		bend := p.bend(l)
		hinge := bend.Add(space.Unit(p.hinges[i]).Mul(2 * straight * space.Ramp(bend.Len(), bent, straight)))
		ankle := space.Position(before[l.ankle])
		ik := skeleton.TwoBoneIK{Target: mgl32.TransformCoordinate(ankle, shift), Hinge: hinge, Weight: 1}
		tip := mgl32.TransformCoordinate(ankle, p.pose.Matrices[l.lower].Mul4(toLower))
		p.pose.Locals[l.upper].Rotation, p.pose.Locals[l.lower].Rotation = ik.Solve(joint(l.upper), joint(l.lower), tip)
		p.pose.Compose()
		// A foot that hangs from the root goes only as far as its leg has reached.
		shift = mgl32.Translate3D(mgl32.TransformCoordinate(ankle, p.pose.Matrices[l.lower].Mul4(toLower)).Sub(ankle).Elem())
	}
	for _, c := range changed {
		if slices.Contains(p.footJoints(l), c.target) {
			p.place(c.target, c.channel, shift.Mul4(before[c.target]))
		}
	}
}
