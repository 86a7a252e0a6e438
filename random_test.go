package sinew_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// A city does everything at random, from eight goroutines, and keeps its own account of what was asked for.
type city struct {
	*testing.T
	random
	svc       *sinew.Service
	models    []*skeleton.Model
	library   []*skeleton.Clip
	rigs      []*sinew.Rig
	graphs    map[*sinew.Rig]*animator.Graph
	districts [8]district
	views     []sinew.View
}

// A district is the characters that one goroutine drives.
type district struct {
	random
	citizens []*citizen
}

type citizen struct {
	sinew.Character
	rig       *sinew.Rig
	layers    map[sinew.Layer]*skeleton.Layer // Their weights and masks.
	shape     *skeleton.Shape
	overrides map[int]skeleton.Override
	rate      int
	timeScale float64
	unsettled float64 // For so many of its seconds, an inertialization may still run.
	driver
}

const upperLayer, addedLayer, aimLayer sinew.Layer = 1, 2, 3

var cityLayers = []sinew.Layer{sinew.Body, upperLayer, addedLayer, aimLayer, sinew.Face, sinew.Corrective}

func newCity(t *testing.T, seed uint64, svc *sinew.Service) *city {
	c := &city{T: t, random: newRandom(seed), svc: svc}
	c.models = []*skeleton.Model{c.model(9, 4).WithDualQuaternions(0.75), c.model(37, 4), c.model(70, 3)}
	for _, model := range c.models {
		dress(model)
	}
	for i := range 3 {
		c.library = append(c.library, c.clip(fmt.Sprint("shared", i), c.shuffled(c.models[1].Skeleton)))
	}
	for i := range c.districts {
		c.districts[i].random = newRandom(seed<<8 + uint64(i))
	}
	addLevels(newRandom(seed), c.models[1])
	c.build()
	return c
}

func (c *city) build() {
	c.rigs, c.graphs = nil, map[*sinew.Rig]*animator.Graph{}
	for _, model := range c.models {
		rig := must(c.svc.Add(model, sinew.EveryJoint(), levelsFor(model)))
		must(rig.AddLayer("upper", sinew.Override))
		must(rig.AddLayer("added", sinew.Additive))
		must(rig.AddLayer("aim", sinew.ModelSpace))
		must(rig.AddClips(c.library[:2]...))
		must(rig.AddStream(&sinew.Stream{Duration: c.library[2].Duration, Load: func() (*skeleton.Clip, error) { return c.library[2], nil }}))
		if err := rig.Clips()[0].SetVariant(c.svc.PropID("cane"), rig.Clips()[1]); err != nil {
			c.Fatal(err)
		}
		c.rigs = append(c.rigs, rig)
	}
}

func (c *city) citizens() (all []*citizen) {
	for i := range c.districts {
		all = append(all, c.districts[i].citizens...)
	}
	return all
}

// frame has every district write, and updates. With smooth, they ask for nothing that may jump.
func (c *city) frame(dt float64, smooth bool) {
	var writing sync.WaitGroup
	for i := range c.districts {
		w, _ := c.svc.Writer(uint64(i))
		writing.Go(func() {
			defer w.Close()
			c.districts[i].act(w, c.rigs, smooth)
		})
	}
	last, _ := c.svc.Writer(uint64(len(c.districts)))
	last.Do(func() { c.drive(dt, smooth) })
	last.Close()
	update(c, c.svc, dt)
	writing.Wait()
}

// layerFor leaves the body to a citizen's animator.
func (d *district) layerFor(z *citizen) sinew.Layer {
	if z.animated {
		return pick(d.random, cityLayers[1:])
	}
	return pick(d.random, cityLayers)
}

// playOptions give odd instances a reference, so that the account can tell which plays have one.
func (d *district) playOptions(z *citizen) []sinew.Option {
	options := []sinew.Option{
		sinew.On(d.layerFor(z)), sinew.At(float64(d.between(-1, 2))), sinew.Speed(pick(d.random, []float64{1, 1, 0, -0.7, 2.5})),
		pick(d.random, []sinew.Option{sinew.Loop(), sinew.Once(), sinew.PingPong()}),
	}
	if d.IntN(2) == 0 {
		options = append(options, sinew.Instance(1), sinew.Reference(z.rig.Clips()[2], 0.2))
	}
	return options
}

func (d *district) act(w sinew.Writer, rigs []*sinew.Rig, smooth bool) {
	if !smooth && d.IntN(8) >= len(d.citizens) {
		rig := pick(d.random, rigs)
		driven := driver{animated: d.IntN(3) == 0, constrained: d.IntN(2) == 0, swinging: len(d.citizens)%2 == 1, solving: true}
		d.citizens = append(d.citizens, &citizen{w.Spawn(rig), rig, map[sinew.Layer]*skeleton.Layer{}, nil, map[int]skeleton.Override{}, 1, 1, -1, driven})
	}
	for range min(3, 3*len(d.citizens)) {
		z := pick(d.random, d.citizens)
		clips, fade := z.rig.Clips(), pick(d.random, []func(float64) sinew.Option{sinew.Fade, sinew.EasedFade})(float64(d.between(0.05, 1)))
		n := d.IntN(6)
		if n <= 2 && d.IntN(4) == 0 {
			seconds := float64(d.between(0.05, 0.3))
			fade, z.unsettled = sinew.Inertialize(seconds), max(z.unsettled, seconds)
		}
		if d.IntN(12) == 0 {
			scale := pick(d.random, []float64{1, 1, 0, 0.3, 2})
			z.timeScale = scale
			w.Do(func() { z.SetTimeScale(scale) })
		}
		switch {
		case n == 0 && d.IntN(2) == 0:
			clip, options := pick(d.random, clips[:2]), append(d.playOptions(z), fade)
			w.Do(func() { z.Play(must(clip.Mirrored()), options...) })
		case n < 2:
			w.Play(z.Character, pick(d.random, clips), append(d.playOptions(z), fade, sinew.Weight(d.between(0.3, 1)))...)
		case n == 2:
			on, prop := sinew.On(d.layerFor(z)), sinew.PropID(d.IntN(2))
			w.Do(pick(d.random, []func(){func() { z.Stop(on, fade) }, func() { z.SetProp(prop, fade) }}))
			w.Want(pick(d.random, clips), d.Float32())
		case !smooth:
			d.jump(w, z)
		}
	}
	if !smooth && len(d.citizens) > 0 && d.IntN(10) == 0 {
		w.Remove(d.citizens[0].Character)
		d.citizens = d.citizens[1:]
	}
}

// jump makes one of the changes that show at once.
func (d *district) jump(w sinew.Writer, z *citizen) {
	s, clips, on := z.rig.Model().Skeleton, z.rig.Clips(), d.layerFor(z)
	switch d.IntN(9) {
	case 0:
		w.Play(z.Character, pick(d.random, clips), d.playOptions(z)...)
	case 1, 2:
		w.Blend(z.Character, pick(d.random, clips[:4]), d.between(0, 0.7), d.playOptions(z)...)
	case 3:
		layer := &skeleton.Layer{Weight: min(1, d.between(0, 2))}
		if d.IntN(3) > 0 {
			layer.Mask = z.rig.Branch(d.IntN(3)).SetBranch(s, d.IntN(len(s.Joints)), d.Float32())
		}
		z.layers[on] = layer
		w.Do(func() { z.SetLayerWeight(on, layer.Weight); z.SetMask(on, layer.Mask) })
	case 4:
		shape := pick(d.random, []*skeleton.Shape{nil, {
			Morphs:      map[string]float32{"m2": 0.5},
			Proportions: map[string]skeleton.Proportion{"j1": {Length: 1.2}, pick(d.random, s.Joints).Name: {Scale: mgl32.Vec3{1.1, 0.9, 1}}},
		}})
		z.shape = shape
		w.Do(func() { z.SetShape(shape) })
	case 5:
		o := skeleton.Override{Joint: d.IntN(3) * (len(s.Joints) - 1) / 2, Local: d.transform(), Weight: max(0, d.between(-0.5, 1))}
		z.overrides[o.Joint] = o
		w.Do(func() { z.Override(o) })
	case 6:
		mesh, visible := d.IntN(2), d.IntN(2) == 0
		w.Do(pick(d.random, []func(){func() { z.Show(mesh, visible) }, func() { z.SetVisible(visible) }}))
	case 7:
		rate := pick(d.random, []int{1, 1, 1, 3, sinew.Frozen})
		z.rate = rate
		w.Do(func() { z.SetRate(rate) })
	default:
		w.Place(z.Character, d.transform().Matrix())
	}
}

// isAccountedFor reports whether exact gives all that a citizen shows.
func (z *citizen) isAccountedFor() bool {
	return z.rate == 1 && z.unsettled < 0 && (!z.constrained || !z.swinging)
}

// exact returns the pose that package skeleton makes of what a citizen plays.
func (z *citizen) exact() *skeleton.Pose {
	layers := make([]skeleton.Layer, len(cityLayers))
	for i, on := range cityLayers {
		layers[i].Weight = 1
		if z.layers[on] != nil {
			layers[i] = *z.layers[on]
		}
		layers[i].Additive, layers[i].ModelSpace = on == addedLayer, on == aimLayer
	}
	for p := range z.Playing() {
		play := skeleton.Play{Clip: must(p.Shown.Source()), Time: p.Time, Weight: p.Weight}
		if p.Instance == 1 {
			play.Reference, play.ReferenceTime = must(z.rig.Clips()[2].Source()), 0.2
		}
		layer := &layers[slices.Index(cityLayers, p.Layer)]
		layer.Plays = append(layer.Plays, play)
	}
	pose := skeleton.NewPose(z.rig.Model(), 0)
	if err := pose.SetShape(z.shape); err != nil {
		panic(err)
	}
	var overrides []skeleton.Override
	for _, o := range z.overrides {
		overrides = append(overrides, o)
	}
	pose.Blend(layers, overrides...)
	z.constrain(pose)
	return pose
}

// drawnPose returns what the back end drew, as a pose.
func (z *citizen) drawnPose() *skeleton.Pose {
	drawn, pose := must(z.Read()), skeleton.NewPose(z.rig.Model(), 0)
	for j := range pose.Matrices {
		pose.Matrices[j], _ = drawn.Joint(j)
	}
	copy(pose.Weights, drawn.Weights)
	return pose
}

// forecast checks what one joint of each character is expected to do in a frame with no changes.
func (c *city) forecast(dt float64) {
	var f sinew.Forecast
	var expected []mgl32.Mat4
	c.drive(dt, true)
	for _, z := range c.citizens() {
		if err := f.Set(z.Character, dt); err != nil {
			c.Fatal(err)
		}
		expected = append(expected, z.Placement().Mul4(f.Joint(8)))
	}
	update(c, c.svc, dt)
	for i, z := range c.citizens() {
		nearMatrix(c, "the forecast joint", expected[i], z.Joint(8), 1e-5)
	}
}

func (c *city) check() {
	for _, z := range c.citizens() {
		switch {
		case c.IntN(3) > 0:
		case must(z.Read()).Level == farLevel:
			c.checkFar(z)
		case z.isAccountedFor():
			matchesPose(c, z.Character, z.exact())
		default:
			matchesPose(c, z.Character, z.drawnPose()) // It lags or settles, but its queries and vertices do so with it.
		}
	}
}

// keepsPoses checks that nothing in change moves any character.
func (c *city) keepsPoses(change func()) {
	var before []*skeleton.Pose
	for _, z := range c.citizens() {
		before = append(before, z.queriedPose())
	}
	change()
	for i, z := range c.citizens() {
		for j := 0; z.rate == 1 && j < len(before[i].Matrices); j += 4 {
			nearMatrix(c, fmt.Sprint("with no time passed, joint ", j), z.Joint(j), z.Placement().Mul4(before[i].Matrices[j]), 5e-4)
		}
	}
}

// reload saves the game, resets the service and loads the game.
func (c *city) reload() {
	var saved [][]byte
	for _, z := range c.citizens() {
		saved = append(saved, must(json.Marshal(z.snapshot())))
	}
	old := c.rigs
	c.views = nil
	if err := c.svc.Reset(); err != nil {
		c.Fatal(err)
	}
	c.build()
	for i, z := range c.citizens() {
		var snapshot sinew.Snapshot
		z.rig = c.rigs[slices.Index(old, z.rig)]
		z.Character, z.animator, z.stack = must(c.svc.Spawn(z.rig)), nil, nil
		c.equip(z)
		if err := json.Unmarshal(saved[i], &snapshot); err != nil {
			c.Fatal(err)
		}
		if err := z.restore(&snapshot); err != nil {
			c.Fatal(err)
		}
	}
}

// upheave makes one of the changes to the whole service. None moves a character.
func (c *city) upheave(step int, backends []sinew.Backend) {
	var err error
	switch step % 6 {
	case 0:
		err = c.svc.SetBackend(backends[step/6%len(backends)])
	case 1:
		err = c.svc.SetOutput(sinew.Output{MotionVectors: c.IntN(2) == 0, Bounds: c.IntN(2) == 0})
	case 2:
		rig := pick(c.random, c.rigs)
		copied, _ := rig.Model().Wear(&skeleton.Model{Skeleton: rig.Model().Skeleton})
		err = rig.Replace(copied)
	case 3:
		for _, z := range c.citizens() {
			err = errors.Join(err, z.restore(z.snapshot()))
		}
	case 4:
		clip := pick(c.random, c.rigs).Clips()[c.IntN(2)]
		copied := *must(clip.Source())
		_, err = clip.Replace(&copied)
	default:
		c.reload()
	}
	if err != nil {
		c.Fatal(err)
	}
	c.svc.WaitForClips()
	update(c, c.svc, 0)
}

func TestRandomCityAgreesWithTheExactEvaluation(t *testing.T) {
	for seed, path := range testpath.Names() {
		for _, budget := range []int{0, 20_000} {
			t.Run(fmt.Sprintf("%s/budget=%d", path, budget), func(t *testing.T) {
				config, backends := sinew.Config{ClipBudget: budget, Workers: 3}, []sinew.Backend{nil}
				if path == "gpu" {
					config.Backend, _, _ = testpath.Backend(t)
					backends = append(backends, config.Backend)
				}
				c := newCity(t, uint64(seed+budget), testpath.Start(t, path, config))
				for step := range 48 {
					c.frame(float64(c.between(0, 0.2)), false)
					c.rollBack()
					c.check()
					if step%3 == 0 {
						c.keepsPoses(func() { c.frame(0, true) })
						c.forecast(0.07)
					}
					if step%4 == 3 {
						c.keepsPoses(func() { c.upheave(step/4, backends) })
					}
					c.checkSight()
					c.look()
				}
				for _, rig := range c.rigs {
					rig.Remove()
				}
				wantEmpty(t, c.svc)
			})
		}
	}
}

func TestSameInputsGiveSameBytes(t *testing.T) {
	onEachPath(t, func(t *testing.T, start starter) {
		var sums []uint64
		for _, workers := range []int{1, 8} {
			c, hash := newCity(t, 7, start(sinew.Config{Workers: workers})), fnv.New64()
			for _, rig := range c.rigs {
				c.svc.Want(rig.Clips()[len(rig.Clips())-1], 1)
			}
			c.svc.WaitForClips()
			for range 30 {
				c.frame(0.03, false)
			}
			for _, z := range c.citizens() {
				drawn := must(z.Read())
				hash.Write(frame.Cast[byte](drawn.Palette))
				if z.Shows(0) && z.Visible() {
					hash.Write(frame.Cast[byte](drawn.Vertices(0, 0).Surface))
				}
			}
			sums = append(sums, hash.Sum64())
		}
		if sums[0] != sums[1] {
			t.Errorf("1 worker and 8 give the hashes %x", sums)
		}
	})
}

func TestPoseNeverJumpsHoweverFadesOverlap(t *testing.T) {
	const dt, shortest = 0.002, 0.2
	onEachStage(t, sinew.Config{}, func(s *stage) {
		r, last := newRandom(3), float32(0)
		for step := range 600 {
			fade := float64(r.between(shortest, 3*shortest))
			if r.IntN(12) == 0 {
				on := sinew.On(pick(r, []sinew.Layer{sinew.Body, sinew.Face}))
				s.hero.Play(s.rig.Clips()[r.IntN(2)], on, sinew.Fade(fade), sinew.Weight(1))
				if r.IntN(3) == 0 {
					s.hero.Stop(on, sinew.Fade(fade))
				}
			}
			// Each of two layers moves x by at most 1 in the shortest fade, for each fade under way.
			update(s, s.svc, dt)
			x := s.hero.Joint(hand)[12]
			s.expect(s.hero, x)
			if math.Abs(float64(x-last)) > 4*dt/shortest {
				s.Fatalf("at step %d, x jumps from %v to %v", step, last, x)
			}
			last = x
		}
	})
}
