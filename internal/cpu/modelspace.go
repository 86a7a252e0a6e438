package cpu

import (
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

// A layer in model space is blended like any other. Then the few joints at which its
// mask rises are turned again, by the sums that the kernel has left of the layer's clips.

// rises are the joints whose weight in a mask is above their parent's. Neighbours in a crowd have the same mask, so a worker keeps the last.
type rises struct {
	mask   uint32
	joints []rise
}

type rise struct {
	joint  int
	weight float32
	below  posemath.Quat // What the layer covers.
}

// beginModelSpace comes before the layer's kernel.
func (w *worker) beginModelSpace(l *layer, pose []float32) {
	rig, r := w.rig, &w.rises
	if r.mask != l.mask {
		r.mask, r.joints = l.mask, r.joints[:0]
		mask := frame.Cast[float32](w.tables.Bones.Data[l.mask:])
		for j, parent := range w.tables.Parents(rig.Rig) {
			if parent >= 0 && mask[j] > mask[parent] {
				r.joints = append(r.joints, rise{joint: j, weight: mask[j]})
			}
		}
	}
	for i := range r.joints {
		r.joints[i].below = rig.places[r.joints[i].joint].rotationIn(&pose[0], rig.width).Unit()
	}
}

// endModelSpace follows the layer's kernel.
func (w *worker) endModelSpace(l *layer, pose []float32) {
	rig, job, width, parents := w.rig, &w.blendJob, w.rig.width, w.tables.Parents(w.rig.Rig)
	alone := func(joint int) posemath.Quat {
		place := &rig.places[joint]
		return posemath.Alone(place.rotationIn(job.Sums, width), *next(job.Totals, joint), l.weight, place.rotationIn(&rig.rest[0], width))
	}
	for i := range w.rises.joints {
		r := &w.rises.joints[i]
		own, parent := alone(r.joint), posemath.Quat{W: 1}
		for above := parents[r.joint]; above >= 0; above = parents[above] {
			own, parent = alone(int(above)).Mul(own), rig.places[above].rotationIn(&pose[0], width).Unit().Mul(parent)
		}
		local, q := posemath.TurnTo(own, parent, r.below, r.weight*l.weight), rig.places[r.joint].rotation.in(&pose[0])
		*q, *next(q, width), *next(q, 2*width), *next(q, 3*width) = local.X, local.Y, local.Z, local.W
	}
}
