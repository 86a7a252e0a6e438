package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readOBJ(t *testing.T, text string) (vertices skeleton.Vertices, indices []uint32) {
	for line := range strings.Lines(text) {
		var err error
		var v mgl32.Vec3
		switch kind, rest, _ := strings.Cut(line, " "); kind {
		case "v":
			_, err = fmt.Sscan(rest, &v[0], &v[1], &v[2])
			vertices.Positions = append(vertices.Positions, v)
		case "vn":
			_, err = fmt.Sscan(rest, &v[0], &v[1], &v[2])
			vertices.Normals = append(vertices.Normals, v)
		default:
			var a, b, c uint32
			_, err = fmt.Sscanf(line, "f %d//%d %d//%d %d//%d", &a, &a, &b, &b, &c, &c)
			indices = append(indices, a-1, b-1, c-1)
		}
		check(t, err)
	}
	return vertices, indices
}

func TestTheFileHasTheExactPose(t *testing.T) {
	var out strings.Builder
	check(t, run(&out))
	got, gotIndices := readOBJ(t, out.String())

	model := demo.Character()
	wave, err := model.Clip("wave")
	check(t, err)
	pose := skeleton.NewPose(model, 0)
	pose.Sample(wave, 1)
	var want, part skeleton.Vertices
	var wantIndices []uint32
	for _, mesh := range model.Meshes {
		for p, primitive := range mesh.Primitives {
			for _, index := range primitive.Indices {
				wantIndices = append(wantIndices, uint32(len(want.Positions))+index)
			}
			pose.Skin(&part, mesh, p)
			want.Positions, want.Normals = append(want.Positions, part.Positions...), append(want.Normals, part.Normals...)
		}
	}
	if len(got.Positions) != len(want.Positions) || !slices.Equal(gotIndices, wantIndices) {
		t.Fatalf("the file has %d vertices and %d indices, which are not the model's", len(got.Positions), len(gotIndices))
	}
	for v, position := range want.Positions {
		position[0] += 2
		// Packing may move a vertex by 2e-4 of the model's extent, which is under 2.5 m.
		if got.Positions[v].Sub(position).Len() > 5e-4 || got.Normals[v].Sub(want.Normals[v]).Len() > 2e-3 {
			t.Fatalf("vertex %d is %v with normal %v, want %v and %v", v, got.Positions[v], got.Normals[v], position, want.Normals[v])
		}
	}
}

func TestRefillSkipsHiddenMeshesAndAllocatesNothing(t *testing.T) {
	svc, err := sinew.New(sinew.Config{})
	check(t, err)
	defer svc.Close()
	rig, err := svc.Add(demo.Character())
	check(t, err)
	hero, err := svc.Spawn(rig)
	check(t, err)
	hero.Show(0, false)
	check(t, svc.Update(0))
	f := newFigure(hero)
	if count := testing.AllocsPerRun(5, func() { check(t, f.refill()) }); count != 0 {
		t.Errorf("refill allocates %v times", count)
	}
	for _, p := range f.parts {
		if p.visible != (p.mesh != 0) {
			t.Errorf("mesh %d: visible is %t", p.mesh, p.visible)
		}
	}
}
