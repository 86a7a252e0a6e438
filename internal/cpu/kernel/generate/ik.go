package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// An ik is the formula of one IK kernel.
type ik struct {
	*formula
	pointers  map[int]reg.Register // By their place in the job.
	joints    []reg.Register       // Nil if they are the job's.
	irregular *scalar

	// A kernel for a pair has the first four lanes of one limb in the low half of each vector, and of another in the high.
	// This has the second limb's pointer for each of the first's.
	seconds map[reg.Register]reg.Register
	loaded  map[operand.Mem]*scalar
}

func (m *machine) ikKernels() {
	m.function("ikCompose", func() {
		m.eachStep((*ik).normalise) // By themselves, so that no step waits for its own division.
		m.eachStep((*ik).compose)
	})
	for _, k := range []struct {
		name string
		body func(*ik)
	}{
		{"Raise", (*ik).raise}, {"Turn", func(k *ik) { k.turn(false) }}, {"TurnPartly", func(k *ik) { k.turn(true) }},
		{"StartAim", (*ik).startAim}, {"Aim", (*ik).aim},
	} {
		m.function("ik"+k.name, func() { m.newIK().write(k.body) })
	}
	m.limbKernels("TwoBone", (*ik).twoBone)
	m.limbKernels("FitFoot", (*ik).fitFoot)
	m.limbKernels("PlaceFoot", (*ik).placeFoot)
}

func (m *machine) eachStep(body func(*ik)) {
	all := m.load64(field[kernel.IKJob](m.job, "All"))
	each[kernel.IKStep](m, field[kernel.IKJob](m.job, "Steps"), 1, func(step reg.Register) {
		k := m.newIK()
		k.joints = []reg.Register{m.plus(all, field[kernel.IKStep](step, "Joint")), m.plus(all, field[kernel.IKStep](step, "Parent"))}
		k.write(body)
	})
}

func (m *machine) limbKernels(name string, body func(*ik)) {
	m.function("ik"+name, func() { m.newLimb().write(body) })
	m.function("ik"+name+"Pair", func() {
		k, second := m.newLimb(), m.load64(field[kernel.IKJob](m.job, "Limb"))
		m.advance(second, sizeOf[kernel.IKLimb]())
		k.loaded = map[operand.Mem]*scalar{}
		k.seconds = map[reg.Register]reg.Register{k.pointer("Data", 0): k.pointer("Data", 0), k.pointer("Limb", 0): second}
		for i, joint := range m.jointsOf(second) {
			k.seconds[k.joints[i]] = joint
		}
		k.write(body)
	})
}

func (m *machine) newLimb() *ik {
	k := m.newIK()
	k.joints = m.jointsOf(k.pointer("Limb", 0))
	return k
}

func (m *machine) jointsOf(limb reg.Register) (joints []reg.Register) {
	for i := range 3 {
		joints = append(joints, m.plus(field[kernel.IKJob](m.job, "All"), field[kernel.IKLimb](limb, "Joints").Offset(i*sizeOf[kernel.IKOffset]())))
	}
	return joints
}

func (m *machine) newIK() *ik {
	return &ik{formula: &formula{machine: m}, pointers: map[int]reg.Register{}}
}

func (k *ik) write(body func(*ik)) {
	body(k)
	if k.irregular != nil {
		k.last(k.irregular, func(condition value) { k.orSigns(field[kernel.IKJob](k.job, "Irregular"), condition) })
	}
	k.compile(operand.Mem(k.data("Scratch")), len(kernel.IKData{}.Scratch))
}

// A place is a field of vectors.
type place operand.Mem

func (k *ik) pointer(name string, index int) reg.Register {
	at := field[kernel.IKJob](k.job, name).Offset(8 * index)
	if k.pointers[at.Disp] == nil {
		k.pointers[at.Disp] = k.load64(at)
	}
	return k.pointers[at.Disp]
}

func (k *ik) data(name string) place { return place(field[kernel.IKData](k.pointer("Data", 0), name)) }
func (k *ik) limb(name string) place { return place(field[kernel.IKLimb](k.pointer("Limb", 0), name)) }
func (k *ik) link(name string) place { return place(field[kernel.IKLink](k.pointer("Link", 0), name)) }

func (k *ik) joint(index int, name string) place {
	if k.joints != nil {
		return place(field[kernel.IKJoint](k.joints[index], name))
	}
	return place(field[kernel.IKJoint](k.pointer("Joints", index), name))
}

func (p place) row(index int) operand.Mem {
	return operand.Mem(p).Offset(index * sizeOf[kernel.Lanes]())
}

func (k *ik) second(of operand.Mem) operand.Mem {
	return operand.Mem{Base: k.seconds[of.Base], Disp: of.Disp}
}

func (k *ik) load(from operand.Mem) *scalar {
	if k.seconds == nil {
		return k.input(from)
	}
	if k.loaded[from] == nil {
		k.loaded[from] = k.step(func(r value, _ []value) { k.compute(opJoin, r, from, k.second(from)) })
	}
	return k.loaded[from]
}

func (k *ik) store(to operand.Mem, number *scalar) {
	if k.seconds == nil {
		k.output(to, number)
		return
	}
	k.last(number, func(r value) {
		k.storeQuarter(to, r, 0)
		k.storeQuarter(k.second(to), r, 1)
	})
}

func (k *ik) scalar(p place) *scalar { return k.load(p.row(0)) }
func (k *ik) vec(p place) vec        { return vec{k.load(p.row(0)), k.load(p.row(1)), k.load(p.row(2))} }
func (k *ik) quat(p place) quat      { return quat{k.vec(p), k.load(p.row(3))} }
func (k *ik) position(joint int) vec { return k.vec(k.joint(joint, "Position")) }
func (k *ik) rotation(joint int) quat {
	return k.quat(k.joint(joint, "ModelRotation"))
}

func (k *ik) set(p place, numbers ...*scalar) {
	for i, number := range numbers {
		k.store(p.row(i), number)
	}
}

func (k *ik) setVec(p place, v vec)   { k.set(p, v[:]...) }
func (k *ik) setQuat(p place, q quat) { k.set(p, q.v[0], q.v[1], q.v[2], q.w) }

// require leaves a lane to the exact solver unless a number is above another there.
func (k *ik) require(number, above *scalar) {
	if k.irregular == nil {
		k.irregular = number.notAbove(above)
	} else {
		k.irregular = k.irregular.or(number.notAbove(above))
	}
}

// normalise leaves in Size what gives the rotation unit length.
func (k *ik) normalise() {
	k.set(k.joint(0, "Size"), k.quat(k.joint(0, "Rotation")).square().sqrt().inverse())
}

func (k *ik) compose() {
	parent, size := k.rotation(1), k.scalar(k.joint(1, "Size"))
	k.setQuat(k.joint(0, "ModelRotation"), parent.after(k.quat(k.joint(0, "Rotation")).times(k.scalar(k.joint(0, "Size")))))
	k.setVec(k.joint(0, "Position"), k.position(1).plus(parent.rotate(k.vec(k.joint(0, "Translation"))), size))
	k.set(k.joint(0, "Size"), size.mul(k.scalar(k.joint(0, "Scale"))))
}

func (k *ik) raise() {
	k.setQuat(k.joint(0, "Rotation"), k.quat(k.joint(0, "Rotation")).unit()) // As every joint that is held must be.
	up := k.rotation(1).inverse().rotate(vec{k.literal(0), k.literal(1), k.literal(0)})
	k.setVec(k.joint(0, "Translation"), k.vec(k.joint(0, "Translation")).plus(up, k.scalar(k.data("Rise")).div(k.scalar(k.joint(1, "Size")))))
}

func (k *ik) placeFoot() {
	turns := k.limb("Turns")
	upper, lower := k.quat(turns), k.quat(place(turns.row(4)))
	carried := upper.after(lower).after(k.rotation(2))
	k.turnLocally(2, carried.inverse().after(k.quat(k.limb("Rotation"))))
	k.turnJoint(0, upper)
	k.turnJoint(1, lower)
}

func (k *ik) turn(partly bool) {
	by := k.quat(place{Base: k.pointer("Turn", 0)})
	if partly {
		weight, sin := k.scalar(k.data("Weight")), by.v.length()
		newSin, newCos := sincos(atan2(sin, by.w.abs()).mul(weight))
		whole := k.literal(1).notAbove(weight)
		by = quat{whole.chooseVec(by.v, by.v.times(newSin.div(sin.atLeast(k.literal(1e-20))).withSign(by.w))), whole.choose(by.w, newCos)}
	}
	k.turnJoint(0, by)
}

func (k *ik) turnJoint(joint int, by quat) {
	k.turnLocally(joint, quat{k.rotation(joint).inverse().rotate(by.v), by.w})
}

func (k *ik) turnLocally(joint int, by quat) {
	k.setQuat(k.joint(joint, "Rotation"), k.quat(k.joint(joint, "Rotation")).after(by).unit())
}

// turnBetween loses its precision between directions that are nearly opposite.
func (k *ik) turnBetween(from, to vec) shortest {
	turn := between(from, to)
	k.require(turn.w, k.literal(0.02))
	return turn
}

// twoBone follows skeleton.TwoBoneIK.
func (k *ik) twoBone() {
	zero, root := k.literal(0), k.position(0)
	upperBone, a := k.position(1).sub(root).unit()
	lowerBone, b := k.position(2).sub(k.position(1)).unit()
	line, span := k.position(2).sub(root).unit()
	newLine, distance := k.vec(k.limb("Target")).sub(root).unit()
	length, difference := a.add(b), a.sub(b)
	k.require(a.atMost(b).atMost(span).atMost(distance), length.times(0.01))

	// Each direction is given its length as late as it can be, since a lone character waits for every square root in turn.
	given := k.vec(k.limb("Hinge"))
	givenSize := given.length()
	noHinge := givenSize.notAbove(zero)
	longHinge := noHinge.chooseVec(upperBone.cross(lowerBone), k.rotation(1).rotate(given).across(upperBone))
	hinge, hingeSize := longHinge.unit()
	k.require(hingeSize, noHinge.choose(k.literal(1), givenSize).times(2e-3))

	pole := k.vec(k.limb("Pole"))
	poleSize := pole.length()
	noPole := poleSize.notAbove(zero)
	side, sideSize := noPole.chooseVec(k.turnBetween(line, newLine).rotate(line.cross(longHinge)), pole).across(newLine).unit()
	k.require(sideSize, noPole.choose(hingeSize, poleSize).times(0.01))

	// Heron's formula keeps the height's precision where the limb is nearly straight, and the law of cosines would not.
	reach := distance.atMost(length).atLeast(difference.abs())
	half := k.literal(0.5).div(reach)
	along := reach.mul(reach).plusProduct(length, difference).mul(half)
	height := length.sub(reach).mul(length.add(reach)).mul(reach.sub(difference).mul(reach.add(difference))).sqrt().mul(half)
	out := side.times(height)
	newUpperBone := out.plus(newLine, along).times(a.inverse())
	newLowerBone := newLine.times(reach.sub(along)).sub(out).times(b.inverse())

	swing := k.turnBetween(upperBone, newUpperBone)
	upperTurn := quat(k.turnBetween(swing.rotate(hinge), side.cross(newLine))).after(quat(swing))
	turns := k.limb("Turns")
	k.setQuat(turns, upperTurn)
	k.setQuat(place(turns.row(4)), quat(k.turnBetween(lowerBone, upperTurn.inverse().rotateBy(newLowerBone))))
}

// startAim and aim follow skeleton.AimIK.
func (k *ik) startAim() {
	base, last, zero := k.position(0), k.rotation(1), k.literal(0)
	eye := k.position(1).plus(last.rotate(k.vec(k.data("Offset"))), k.scalar(k.joint(1, "Size")))
	sight, _ := last.rotate(k.vec(k.data("Forward"))).unit()
	beyond := k.vec(k.data("Target")).sub(base).length().div(eye.sub(base).length()).sub(k.literal(1))
	k.require(beyond, zero)
	k.set(k.data("Weight"), k.scalar(k.data("Weight")).mul(beyond.times(10).atMost(k.literal(1))))
	k.setVec(k.data("Eye"), eye)
	k.setVec(k.data("Sight"), sight)
	k.setVec(k.data("Up"), vec{zero, k.literal(1), zero})
}

func (k *ik) aim() {
	pivot, sight, up := k.position(0), k.vec(k.data("Sight")), k.vec(k.data("Up"))
	eye, to := k.vec(k.data("Eye")).sub(pivot), k.vec(k.data("Target")).sub(pivot)
	along, eyeSquare, toSquare := eye.dot(sight), eye.dot(eye), to.dot(to)
	ahead := toSquare.sub(eyeSquare).plusProduct(along, along).sqrt().sub(along)
	k.require(ahead, k.literal(1).add(eyeSquare.sqrt()).times(1e-3))

	// The line of sight is to turn from a point that far ahead. All else is known sooner, so that comes in last.
	fromHeight, toHeight := eye.dot(up).plusProduct(sight.dot(up), ahead), to.dot(up)
	fromFlat, toFlat := eye.across(up).plus(sight.across(up), ahead), to.less(up, toHeight)
	fromBearing, fromOut := fromFlat.unit()
	toOut := toFlat.length()
	k.require(fromOut.atMost(toOut), toSquare.sqrt().times(0.01))
	cos := fromFlat.dot(toFlat)
	k.require(cos, fromOut.mul(toOut).times(-0.9999))
	yaw := atan2(fromFlat.dot(toFlat.cross(up)), cos)
	pitch := atan2(toHeight.mul(fromOut).lessProduct(fromHeight, toOut), toHeight.mul(fromHeight).plusProduct(toOut, fromOut))
	half := k.scalar(k.link("Limit")).times(0.5).div(yaw.mul(yaw).plusProduct(pitch, pitch).sqrt()).atMost(k.scalar(k.link("Share")).times(0.5))

	// This is the yaw after the pitch, whose axes are square to each other and to the bearing.
	yawSin, yawCos := sincos(half.mul(yaw))
	pitchSin, pitchCos := sincos(half.mul(pitch))
	by := quat{up.times(yawSin.mul(pitchCos)).plus(fromBearing.cross(up), yawCos.mul(pitchSin)).plus(fromBearing, yawSin.mul(pitchSin)), yawCos.mul(pitchCos)}
	back := by.inverse()
	k.setQuat(k.link("Turn"), by)
	k.setVec(k.data("Target"), pivot.add(back.rotate(to)))
	k.setVec(k.data("Up"), back.rotate(up))
}

// fitFoot follows animator.Feet.
func (k *ik) fitFoot() {
	zero, weight, hip, knee, ankle := k.literal(0), k.scalar(k.data("Weight")), k.position(0), k.position(1), k.position(2)
	length := knee.sub(hip).length().add(ankle.sub(knee).length())
	reach := length.times(kernel.Straightest).atLeast(ankle.sub(hip).length())
	ankle = ankle.add(k.vec(k.limb("Shift")))
	step := k.scalar(k.data("MaxStep"))
	step = step.notAbove(zero).choose(length.times(0.5), step)
	rise := k.scalar(k.limb("Ground")).atMost(step).atLeast(step.neg()).mul(weight)

	normal := k.vec(k.limb("Normal"))
	lean := normal[0].mul(normal[0]).plusProduct(normal[2], normal[2]).sqrt()
	over := lean.atLeast(k.literal(1e-30)).inverse()
	angle := lean.notAbove(zero).choose(zero, atan2(lean, normal[1]).atMost(k.scalar(k.data("MaxTilt"))))
	tilt := about(vec{normal[2].mul(over), zero, normal[0].mul(over).neg()}, angle.mul(weight))
	position := vec{ankle[0], rise, ankle[2]}.add(tilt.rotate(vec{zero, ankle[1], zero}))

	span := position.sub(hip)
	k.setVec(k.limb("Target"), position)
	k.setQuat(k.limb("Rotation"), tilt.after(k.rotation(2)))
	k.set(k.limb("Length"), length)
	k.set(k.limb("Rise"), rise)
	k.set(k.limb("Limit"), span[1].add(reach.mul(reach).lessProduct(span[0], span[0]).lessProduct(span[2], span[2]).atLeast(zero).sqrt()))
}
