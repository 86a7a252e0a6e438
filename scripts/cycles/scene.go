package main

import (
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// A scene is some of the built-in character. Each walks and runs, with a wave laid over that, a jump added, and a smile.
type scene struct {
	characters int
	output     sinew.Output
	dual       float32
	fourJoints bool
}

var scenes = map[string]scene{
	"crowd":  {characters: 8, output: sinew.Output{SkinInShader: true}},
	"linear": {characters: 1},
	"four":   {characters: 1, fourJoints: true},
	"dual":   {characters: 1, dual: 1},
}

func (s scene) run() error {
	model := demo.Character().WithDualQuaternions(s.dual)
	if s.fourJoints {
		weighEveryJoint(model)
	}
	svc := must(sinew.New(sinew.Config{Workers: 1, Output: s.output}))
	defer svc.Close()
	rig := must(svc.Add(model))
	over, added := must(rig.AddLayer("over", sinew.Override)), must(rig.AddLayer("added", sinew.Additive))
	clip := func(name string) *sinew.Clip { return must(rig.Clip(name)) }
	for range s.characters {
		c := must(svc.Spawn(rig))
		c.Blend(clip("walk"), 0.6)
		c.Blend(clip("run"), 0.4)
		c.Blend(clip("wave"), 0.5, sinew.On(over))
		c.Blend(clip("jump"), 0.5, sinew.On(added))
		if s.characters == 1 {
			c.Blend(clip("smile"), 1, sinew.On(sinew.Face), sinew.At(clip("smile").Duration()/2))
		}
	}
	return svc.Update(0.01)
}

func weighEveryJoint(model *skeleton.Model) {
	for _, mesh := range model.Meshes {
		for _, p := range mesh.Primitives {
			p.Influences, p.Weights = 4, slices.Repeat([]float32{0.25}, 4*len(p.Positions))
			p.Joints = make([]uint16, len(p.Weights))
		}
	}
}
