package kernel

import "unsafe"

// Scalar code has no lanes to fill, so any width would do.
const width = 8

type vector = [width]float32

var portable = blocks(width).addTo(Set{
	Name: "go", Width: width,
	Fetch: func(*BlendJob) {}, Base: base, Blend: blend, Add: add, Shape: shape, Settle: settle,
	Solo: solo, MostSolo: width,
	Morph: morph, Springs: &PortableSprings, NearPoints: nearPoints, NearBoxes: nearBoxes,
	Skin: [...]func(*SkinJob){
		func(job *SkinJob) { skin(job, 0) },
		func(job *SkinJob) { skin(job, WithTangents) },
		func(job *SkinJob) { skin(job, WithNormalMatrices) },
		func(job *SkinJob) { skin(job, WithTangents+WithNormalMatrices) },
	},
	Dual: [...]func(*DualJob){
		func(job *DualJob) { skinDual(job, 0) },
		func(job *DualJob) { skinDual(job, WithTangents) },
		func(job *DualJob) { skinDual(job, WithNormalMatrices) },
		func(job *DualJob) { skinDual(job, WithTangents+WithNormalMatrices) },
	},
	Mix: mix,
})

// at returns the value that lies some bytes after base.
func at[T, Base any, Bytes int | int32](base *Base, offset Bytes) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(base), offset))
}

// nth returns an element of the array that starts at base.
func nth[T, Base any](base *Base, index int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(base), index*int(unsafe.Sizeof(*new(T)))))
}
