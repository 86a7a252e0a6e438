package kernel

import "unsafe"

// width is AVX2's, so that the two can be compared on the same jobs.
const width = 8

type vector = [width]float32

var portable = Set{
	Name: "go", Width: width,
	Sample: sample, Settle: settle, Add: add, Normalize: normalize, Shape: shape,
	Gather: gather, Emit: emit, Stream: emit, Fence: func() {},
	Compose: [...]func(*BlockJob){
		func(job *BlockJob) { compose(job, ComposeRotations) },
		func(job *BlockJob) { compose(job, ComposeTranslations) },
		func(job *BlockJob) { compose(job, ComposeScales) },
	},
	Skin: [...]func(*SkinJob){
		func(job *SkinJob) { skin(job, 0) },
		func(job *SkinJob) { skin(job, WithTangents) },
		func(job *SkinJob) { skin(job, WithNormalMatrices) },
		func(job *SkinJob) { skin(job, WithTangents+WithNormalMatrices) },
	},
}

// at returns the value that lies some bytes after base.
func at[T, Base any, Bytes int | int32](base *Base, offset Bytes) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(base), offset))
}

// nth returns an element of the array that starts at base.
func nth[T, Base any](base *Base, index int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(base), index*int(unsafe.Sizeof(*new(T)))))
}
