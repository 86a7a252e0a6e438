package drivertest

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/skeleton"
)

// start returns a back end on the device and a service on that, which are closed with the subtest.
func (s tester) start(config gpu.Config) (*gpu.GPU, *sinew.Service) {
	backend, err := gpu.New(s.device, config)
	s.check(err)
	s.Cleanup(backend.Close)
	svc, err := sinew.New(sinew.Config{Backend: backend})
	s.check(err)
	s.Cleanup(svc.Close)
	return backend, svc
}

func (s tester) add(svc *sinew.Service, model *skeleton.Model) *sinew.Rig {
	rig, err := svc.Add(model)
	s.check(err)
	return rig
}

func (s tester) spawn(svc *sinew.Service, rig *sinew.Rig) sinew.Character {
	c, err := svc.Spawn(rig)
	s.check(err)
	return c
}

// The crowd grows over several pages, and is then culled to two characters.
func (s tester) crowdIsPosedAndSkinned() {
	const rounds, each, step = 3, 8, 0.1
	backend, svc := s.start(gpu.Config{BufferLimit: 1 << 20})
	model := demo.Character()
	rig := s.add(svc, model)
	var crowd []sinew.Character
	for range rounds {
		for range each {
			c := s.spawn(svc, rig)
			c.Play(rig.Clips()[len(crowd)%len(model.Clips)])
			c.Place(mgl32.Translate3D(10*float32(len(crowd)), 0, 0))
			crowd = append(crowd, c)
		}
		s.check(svc.Update(step))
	}
	pose := skeleton.NewPose(model, 0)
	for i := 0; i < len(crowd); i += 5 {
		pose.Sample(model.Clips[i%len(model.Clips)], step*float64(rounds-i/each))
		if err := compare(crowd[i], pose); err != nil {
			s.Errorf("character %d: %v", i, err)
		}
	}

	svc.SetView(mgl32.Ortho(5, 25, -5, 5, -5, 5))
	s.check(svc.Update(step))
	want := 0
	for _, mesh := range model.Meshes {
		for _, p := range mesh.Primitives {
			want += 2 * len(p.Indices) / 3
		}
	}
	got, err := backend.Triangles(0)
	s.check(err)
	if got != int64(want) {
		s.Errorf("the batches draw %d triangles, want the %d of two characters", got, want)
	}
}

// compare returns an error if a character's palette or vertices are not those of a pose.
func compare(c sinew.Character, pose *skeleton.Pose) error {
	const tolerance = 2e-3 // Packing allows 1e-3 on a joint's axes, and the character is under 2 m tall.
	drawn, err := c.Read()
	if err != nil {
		return err
	}
	var want skeleton.Vertices
	for m, mesh := range pose.Model().Meshes {
		matrices := pose.AppendSkinningMatrices(nil, mesh)
		for j, entry := range c.Rig().PaletteIndices(m) {
			for r, row := range drawn.Palette[entry] {
				if !(row.Sub(matrices[j].Row(r)).Len() < tolerance) {
					return fmt.Errorf("row %d of palette entry %d is %v, want %v", r, entry, row, matrices[j].Row(r))
				}
			}
		}
		for p := range mesh.Primitives {
			pose.Skin(&want, mesh, p)
			got := drawn.Vertices(m, p).Surface
			for v, position := range want.Positions {
				if !(got[v].Position.Sub(position).Len() < tolerance) {
					return fmt.Errorf("vertex %d of mesh %q is at %v, want %v", v, mesh.Name, got[v].Position, position)
				}
			}
		}
	}
	return nil
}
