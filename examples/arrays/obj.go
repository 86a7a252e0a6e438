package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// writeOBJ does with a figure what an engine's draw calls would.
func writeOBJ(out io.Writer, f *figure) error {
	w := bufio.NewWriter(out)
	turn := mgl32.Mat4Normal(f.placement)
	first := uint32(1) // The format numbers vertices from 1, through the whole file.
	for _, p := range f.parts {
		if !p.visible {
			continue
		}
		for at := 0; at < len(p.positions); at += 3 {
			v := mgl32.TransformCoordinate(mgl32.Vec3(p.positions[at:]), f.placement)
			n := turn.Mul3x1(mgl32.Vec3(p.normals[at:]))
			fmt.Fprintf(w, "v %f %f %f\nvn %f %f %f\n", v[0], v[1], v[2], n[0], n[1], n[2])
		}
		for corners := range slices.Chunk(p.source.Indices, 3) {
			fmt.Fprintf(w, "f %[1]d//%[1]d %[2]d//%[2]d %[3]d//%[3]d\n", first+corners[0], first+corners[1], first+corners[2])
		}
		first += uint32(len(p.source.Positions))
	}
	return w.Flush()
}
