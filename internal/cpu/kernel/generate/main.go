// Command generate writes the assembly of package kernel, and its declarations. Each
// kernel is written once, against a [machine], and generated for AVX2, AVX-512 and NEON.
// The Go twins in package kernel say more plainly what each computes.
package main

import (
	"flag"
	"log"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/build"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

func main() {
	arm64Path := flag.String("arm64", "", "the file for NEON, as -out is for AVX")
	flag.Parse()

	build.ConstraintExpr("!purego")
	narrow, wide := &machine{instructions: avx2, name: "AVX2", width: 8}, &machine{instructions: avx512, name: "AVX512", width: 16}
	narrow.kernels()
	wide.kernels()
	narrow.ikKernels()
	build.Generate()

	assembler := newARM64()
	arm := &machine{instructions: neon{assembler, 2}, name: "NEON", width: 8, skipsJoints: true}
	arm.kernels()
	arm.ikKernels()
	write(*arm64Path, assembler.file())

	narrowSet := &set{Name: "avx2", Width: narrow.width, MostSolo: 3, CheapPlays: 3}
	declare(flag.Lookup("out").Value.String(), narrowSet, &set{Name: "avx512", Width: wide.width, MostSolo: 4, CheapPlays: 4, Narrow: narrowSet})
	declare(*arm64Path, &set{Name: "neon", Width: arm.width, MostSolo: 5, CheapPlays: 2}) // By the estimates of scripts/cycles.
}

// declare writes the Go file beside a file of assembly.
func declare(assemblyPath string, sets ...*set) {
	source, err := goFile(sets...)
	if err != nil {
		log.Fatal(err)
	}
	write(strings.TrimSuffix(assemblyPath, ".s")+".go", source)
}

func write(path string, data []byte) {
	if err := os.WriteFile(path, data, 0o644); err != nil {
		log.Fatal(err)
	}
}

// kernels writes those that every width has.
func (m *machine) kernels() {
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
