package cpu

import (
	"unsafe"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// Springs returns the spring kernels.
func (h *Host) Springs() *kernel.SpringSet { return h.kernels.Springs }

// ToSprings puts some joints in a lane of the spring kernels, whose numbers lie a stride apart. It leaves alone what is at rest.
func (l *Locals) ToSprings(to *float32, stride int, joints []uint16) {
	var local kernel.SpringLocal
	const rotation, scale, rows = int(unsafe.Offsetof(local.Rotation) / 4), int(unsafe.Offsetof(local.Scale) / 4), int(unsafe.Sizeof(local) / 4)
	pose, w, places, reach := &l.floats[0], l.rig.width, l.rig.places, l.reach
	for i, joint := range joints {
		place, first := &places[joint], next(to, i*rows*stride)
		from, q := place.rotation.in(pose), next(first, rotation*stride)
		*q, *next(q, stride), *next(q, 2*stride), *next(q, 3*stride) = *from, *next(from, w), *next(from, 2*w), *next(from, 3*w)
		if int(place.group) < reach.moved {
			storeVector(first, stride, loadVector(place.translation.in(pose), w))
		}
		if int(place.group) < reach.scaled {
			storeVector(next(first, scale*stride), stride, loadVector(place.scale.in(pose), w))
		}
	}
}
