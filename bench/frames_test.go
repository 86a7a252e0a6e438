package bench_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/skeleton"
)

// A frameCase is a frame that games really have. Its time is given beside that of a simpler one, its base.
type frameCase struct {
	name, baseName string
	scene, base    func() *scene
}

func (s subject) cases(characters int) []frameCase {
	posing := func(model *skeleton.Model) *scene { return newScene(posesOnly, characters, model).blending(2) }
	pose := func() *scene { return posing(s.body()) }
	palette := func(entries int) func() *scene {
		return func() *scene { return posing(withEntries(s.body(), entries)) }
	}
	skin := func(morphs int) func() *scene { return func() *scene { return skinning(talking(s.avatar(), morphs)) } }
	moving := func(dual float32) func() *scene {
		return func() *scene { return skinning(s.body().WithDualQuaternions(dual)) }
	}
	return []frameCase{
		{name: "pose", scene: pose},
		{"game", "pose", func() *scene { return s.newGame(characters).oneAtATime() }, pose},
		{"game-ecs", "pose", func() *scene { return s.newGame(characters).throughECS() }, pose},
		{"hit-boxes", "pose", func() *scene { return pose().querying(20) }, pose},
		{"ragdolls", "pose", func() *scene { return pose().overriding(16) }, pose},
		{"palette-64", "palette-68", palette(64), palette(68)},
		{"palette-128", "palette-132", palette(128), palette(132)},
		{"step-one", "pose", func() *scene { return posing(stepped(s.body(), s.hand)) }, pose},
		{"step-all", "pose", func() *scene { return posing(stepped(s.body(), "")) }, pose},
		{"face-52", "pose", func() *scene { return posing(withFace(s.body(), 52)) }, pose},
		{name: "skin", scene: skin(0)},
		{"skin-8-morphs", "skin", skin(8), skin(0)},
		{"skin-32-morphs", "skin", skin(32), skin(0)},
		{"skin-dual", "skin", func() *scene { return skinning(talking(s.avatar(), 0).WithDualQuaternions(1)) }, skin(0)},
		{"body-dual", "body", moving(1), moving(0)},
		{"body-half-dual", "body", moving(0.5), moving(0)},
	}
}

// BenchmarkFrames gives the best time of each case for a character or, in skinning, a vertex.
func BenchmarkFrames(b *testing.B) {
	name, s := chooseSubject(b)
	for _, c := range s.cases(1000) {
		b.Run(name+"/"+c.name, func(b *testing.B) {
			scenes := []*scene{c.scene()}
			if c.base != nil {
				scenes = append(scenes, c.base())
			}
			best := bestTimes(15, scenes...)
			for b.Loop() {
				for i, time := range bestTimes(1, scenes...) {
					best[i] = min(best[i], time)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(best[0], "best-ns/item")
			if c.base != nil {
				b.ReportMetric(best[0]/best[1], "x-"+c.baseName)
			}
			closeAll(scenes...)
		})
	}
}

func closeAll(scenes ...*scene) {
	for _, s := range scenes {
		s.svc.Close()
	}
}

func TestGameFramesEvaluateEveryCharacter(t *testing.T) {
	for _, c := range builtIn.cases(9) {
		s := c.scene()
		s.frame()
		s.frame()
		if evaluated := s.svc.Stats().Frame.Evaluated; evaluated != len(s.characters) {
			t.Errorf("%s evaluates %d of %d characters", c.name, evaluated, len(s.characters))
		}
		closeAll(s)
	}
}

// A game steers animators with root motion. Each has its feet on a slope, a look-at and two joint queries.
type game struct {
	*scene
	animators []*animator.Animator
	stacks    []*animator.Stack
}

func (s subject) newGame(characters int) game {
	g := game{scene: newScene(posesOnly, characters, s.travelling())}
	graph := must(animator.Compile(&animator.Definition{
		Parameters: []animator.Parameter{{Name: "speed"}},
		Root:       animator.Root{Joint: s.root},
		Layers: []animator.Layer{{States: []animator.State{{Name: "move", Blend: []string{"speed"},
			Points: []animator.Point{{Clip: s.walk, At: []float64{walkSpeed}}, {Clip: s.run, At: []float64{runSpeed}}}}}}},
	}, g.rig))
	speed := must(graph.Parameter("speed"))
	joint := func(name string) int { return must(g.rig.Joint(name)) }
	var legs []animator.Limb
	for _, leg := range s.legs {
		legs = append(legs, animator.Limb{Upper: joint(leg[0]), Lower: joint(leg[1]), Tip: joint(leg[2])})
	}
	hand, head := joint(s.hand), joint(s.head)
	for i, character := range g.characters {
		x := float32(i % 32)
		character.Place(mgl32.Translate3D(x, 0.2*x, float32(i/32)))
		g.animators = append(g.animators, must(animator.New(graph, character)))
		g.animators[i].Seek(sinew.Body, float64(i)/977)
		g.stacks = append(g.stacks, animator.NewStack(character, feetOnSlope(joint(s.hips), legs), lookAt(joint(s.neck), head)))
	}
	frames := 0
	g.before = append(g.before, func() {
		frames++
		for i, a := range g.animators {
			a.SetFloat(speed, 1.2+0.002*float64(i+frames%100))
		}
	})
	g.after = append(g.after, func() {
		for _, character := range g.characters {
			sink += character.Joint(hand)[12] + character.Joint(head)[12]
		}
	})
	return g
}

// oneAtATime updates each animator and each stack by a call of its own.
func (g game) oneAtATime() *scene {
	g.before = append(g.before, func() {
		for _, a := range g.animators {
			succeed(a.Update(frameSeconds))
		}
		for _, stack := range g.stacks {
			succeed(stack.Update(frameSeconds))
		}
	})
	return g.scene
}

// throughECS leaves the frame to the systems, which solve the stacks with characters in SIMD lanes.
func (g game) throughECS() *scene {
	world := ark.NewWorld()
	scheduler := ecs.NewScheduler(&world, nil)
	succeed(scheduler.Add(ecs.Animation, ecs.NewAnimationSystem(&world)))
	succeed(scheduler.Add(ecs.PreRender, ecs.NewTransformSystem(&world), ecs.NewCharacterSystem(&world, g.svc)))
	entities := ark.NewMap4[ecs.Character, ecs.Animator, ecs.Constraints, ecs.Transform](&world)
	for i, character := range g.characters {
		transform := skeleton.Decompose(character.Placement())
		entities.NewEntity(&character, &ecs.Animator{Animator: g.animators[i]}, &ecs.Constraints{Stack: g.stacks[i]}, &transform)
	}
	g.update = scheduler.Update
	return g.scene
}

// Their times are compared, so they must do the same work.
func TestGameIsTheSameThroughECS(t *testing.T) {
	alone, together := builtIn.newGame(19).oneAtATime(), builtIn.newGame(19).throughECS()
	defer closeAll(alone, together)
	for range 30 {
		alone.frame()
		together.frame()
	}
	for i, character := range alone.characters {
		for j := range alone.rig.Model().Skeleton.Joints {
			got, want := together.characters[i].Joint(j).Col(3), character.Joint(j).Col(3)
			if !(got.Sub(want).Len() < 1e-3) {
				t.Fatalf("character %d has joint %d at %v, want %v", i, j, got, want)
			}
		}
	}
}

func feetOnSlope(pelvis int, legs []animator.Limb) *animator.Feet {
	slope := func(at mgl32.Vec3) (float32, mgl32.Vec3, bool) { return 0.2 * at.X(), mgl32.Vec3{-0.2, 1, 0}, true }
	return &animator.Feet{Pelvis: pelvis, Legs: legs, Ground: slope, Weight: 1}
}

func lookAt(neck, head int) *animator.Aim {
	look := &animator.Aim{Chain: []int{neck, head}, Limits: []float32{0.45, 0.7}, Weight: 1}
	look.Target.Point = mgl32.Vec3{500, 2, 1000}
	return look
}

// constrained gives each character a stack of constraints of its own.
func (s *scene) constrained(constraints func() []animator.Constraint) *scene {
	var stacks []*animator.Stack
	for _, character := range s.characters {
		stacks = append(stacks, animator.NewStack(character, constraints()...))
	}
	s.before = append(s.before, func() {
		for _, stack := range stacks {
			succeed(stack.Update(frameSeconds))
		}
	})
	return s
}

// querying asks each character for some joints after every frame, as hit boxes do.
func (s *scene) querying(count int) *scene {
	all := len(s.rig.Model().Skeleton.Joints)
	s.after = append(s.after, func() {
		for _, character := range s.characters {
			for i := range count {
				sink += character.Joint(i * all / count)[12]
			}
		}
	})
	return s
}

// overriding overrides some joints of each character in every frame, half of them in part, as a ragdoll does.
func (s *scene) overriding(count int) *scene {
	all, overrides := s.rig.Model().Skeleton.Joints, make([]skeleton.Override, count)
	for i := range overrides {
		j := i * len(all) / count
		overrides[i] = skeleton.Override{Joint: j, Local: all[j].Rest, Weight: 1 - 0.5*float32(i%2)}
	}
	s.before = append(s.before, func() {
		overrides[0].Local.Translation[1] += 0.001
		for _, character := range s.characters {
			character.Override(overrides...)
		}
	})
	return s
}

// skinning skins five characters on the CPU. Its items are vertices.
func skinning(model *skeleton.Model) *scene {
	s := newScene(skinned, 5, model).blending(2)
	s.items = 0
	for _, mesh := range model.Meshes {
		for _, primitive := range mesh.Primitives {
			s.items += len(s.characters) * len(primitive.Positions)
		}
	}
	return s
}
