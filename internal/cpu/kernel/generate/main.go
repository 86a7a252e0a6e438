// Command generate writes the assembly of package kernel. Each kernel is
// written once, against a [machine], and generated for AVX2 and for AVX-512.
// The Go twins in package kernel say more plainly what each computes.
package main

import (
	"github.com/mmcloughlin/avo/build"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

func main() {
	build.ConstraintExpr("!purego")
	for _, m := range []*machine{{instructions: avx2, name: "AVX2", width: 8}, {instructions: avx512, name: "AVX512", width: 16}} {
		m.function("fetch", func() { each[kernel.Sample](m, m.blendField("Samples"), 1, m.fetch) })
		m.function("base", func() { m.samples(false) })
		m.function("blend", func() { m.layer(m.endLayer) })
		m.function("add", func() { m.layer(m.addDifference) })
		m.function("shape", m.shape)
		m.function("settle", m.settle)

		m.function("solo", m.solo)
		m.function("gather", m.gather)
		m.function("composeR", func() { m.compose(kernel.ComposeRotations) })
		m.function("composeTR", func() { m.compose(kernel.ComposeTranslations) })
		m.function("composeTRS", func() { m.compose(kernel.ComposeScales) })
		m.function("emit", func() { m.emit(m.bindRows) })
		m.function("emitWorlds", func() { m.emit(m.loadRows) })

		m.function("morph", m.morph)
		for variant, name := range [...]string{kernel.WithTangents: "Tangents", kernel.WithNormalMatrices: "Uneven", kernel.WithNormalMatrices + kernel.WithTangents: "UnevenTangents"} {
			m.function("skin"+name, func() { m.skin(variant) })
			m.function("dual"+name, func() { m.skinDual(variant) })
		}
		if !m.wide() {
			m.function("mix", m.mix)
		}

		m.function("nearPoints", func() { m.near(false) })
		m.function("nearBoxes", func() { m.near(true) })

		m.springKernels()
	}
	(&machine{instructions: avx2, name: "AVX2", width: kernel.IKLanes}).ikKernels()
	build.Generate()
}
