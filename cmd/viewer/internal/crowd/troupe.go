// Package crowd spawns many characters of one rig that do not look or move alike.
package crowd

import (
	"errors"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
)

// A Troupe spawns varied characters of one rig.
type Troupe struct {
	box    sinew.Box // About one character at rest.
	ground float32   // The height, in the model's space, that it stands on.
	svc    *sinew.Service
	rig    *sinew.Rig
	rootOf func(*skeleton.Clip) int
	roots  map[*sinew.Clip]int // Of the clips that have been played.
	shapes []*skeleton.Shape
	acts   *acts // Nil unless the rig is the built-in character's.
}

// acts are what the built-in character does over its other clips.
type acts struct {
	gesture     sinew.Layer
	upperBody   skeleton.Mask
	wave, blink *sinew.Clip
}

// builds is how many shapes a troupe has. Characters whose shapes are equal share their memory.
const builds = 32

// NewTroupe returns the troupe of a rig that was made of a library.
func NewTroupe(svc *sinew.Service, rig *sinew.Rig, l *library.Library) (*Troupe, error) {
	t := &Troupe{box: l.Box, ground: l.Ground, svc: svc, rig: rig, rootOf: l.RootOf, roots: map[*sinew.Clip]int{}}
	random := rand.New(rand.NewPCG(1, 1))
	for range builds {
		t.shapes = append(t.shapes, newShape(rig.Model().Skeleton, l.BuiltIn, random))
	}
	if !l.BuiltIn {
		return t, nil
	}
	t.acts = &acts{}
	var errs [4]error
	var spine int
	if t.acts.gesture, errs[0] = rig.Layer("gesture"); errs[0] != nil {
		t.acts.gesture, errs[0] = rig.AddLayer("gesture", sinew.Override)
	}
	t.acts.wave, errs[1] = rig.Clip("wave")
	t.acts.blink, errs[2] = rig.Clip("blink")
	spine, errs[3] = rig.Joint("spine")
	t.acts.upperBody = rig.Branch(spine)
	return t, errors.Join(errs[:]...)
}

func about(random *rand.Rand, spread float32) float32 { return 1 + spread*(2*random.Float32()-1) }

// newShape varies what any rig can bear, and the limbs of the one whose joints are known.
func newShape(s *skeleton.Skeleton, builtIn bool, random *rand.Rand) *skeleton.Shape {
	even := func(scale float32) skeleton.Proportion {
		return skeleton.Proportion{Scale: mgl32.Vec3{scale, scale, scale}}
	}
	proportions := map[string]skeleton.Proportion{}
	isHead := func(j skeleton.Joint) bool { return strings.HasSuffix(strings.ToLower(j.Name), "head") }
	if head := slices.IndexFunc(s.Joints, isHead); head >= 0 {
		proportions[s.UniqueName(head)] = even(about(random, 0.08))
	}
	if !builtIn {
		return &skeleton.Shape{Proportions: proportions}
	}
	limbs := about(random, 0.11)
	for _, side := range []string{".l", ".r"} {
		for _, bone := range []string{"thigh", "shin", "upper_arm", "forearm"} {
			proportions[bone+side] = skeleton.Proportion{Length: limbs}
		}
	}
	proportions["spine"] = skeleton.Proportion{Length: about(random, 0.2)}
	proportions["chest"] = even(about(random, 0.05))
	return &skeleton.Shape{Proportions: proportions, Morphs: map[string]float32{"smile": 0.5 * random.Float32()}}
}

var dyes = []color.NRGBA{
	{236, 112, 92, 255}, {246, 190, 84, 255}, {92, 180, 168, 255}, {92, 144, 220, 255}, {160, 128, 208, 255},
	{255, 255, 255, 255}, {150, 196, 108, 255}, {238, 150, 176, 255}, {84, 104, 140, 255}, {130, 204, 236, 255},
}

// Spacing returns how far apart characters that fill a box at rest have room to move.
func Spacing(box sinew.Box) float32 {
	size := box.Max.Sub(box.Min)
	return max(0.75*size.Y(), 0.9*size.X(), 1.1*size.Z(), 1e-6)
}

// A member is one character of a troupe.
type member struct {
	sinew.Character
	size mgl32.Vec3
}

// stand returns the placement at a position, turned from +Z towards +X.
func (m member) stand(position mgl32.Vec3, yaw float64) mgl32.Mat4 {
	sin, cos := math.Sincos(yaw)
	s, c := float32(sin), float32(cos)
	return mgl32.Mat4{
		c * m.size.X(), 0, -s * m.size.X(), 0,
		0, m.size.Y(), 0, 0,
		s * m.size.Z(), 0, c * m.size.Z(), 0,
		position.X(), position.Y(), position.Z(), 1,
	}
}

// spawn adds a character that plays a clip on the spot, or nil to stay at rest. The seed decides all else about it.
func (t *Troupe) spawn(seed uint64, clip *sinew.Clip) (m member, err error) {
	if clip != nil {
		if clip, err = t.InPlace(clip); err != nil {
			return member{}, err
		}
	}
	if m.Character, err = t.svc.Spawn(t.rig); err != nil {
		return member{}, err
	}
	random := rand.New(rand.NewPCG(seed, 2))
	somewhereIn := func(c *sinew.Clip) sinew.Option { return sinew.At(random.Float64() * c.Duration()) }
	height := about(random, 0.05)
	girth := height * about(random, 0.07)
	m.size = mgl32.Vec3{girth, height, girth}
	m.SetShape(t.shapes[random.IntN(builds)])
	if clip != nil {
		m.Play(clip, somewhereIn(clip))
	}
	if a := t.acts; a != nil {
		m.SetValue(render.Tint(dyes[random.IntN(len(dyes))], max(1.25*random.Float32()-0.25, 0)))
		m.Play(a.blink, sinew.On(sinew.Face), somewhereIn(a.blink))
		if random.IntN(4) == 0 {
			m.SetMask(a.gesture, a.upperBody)
			m.Play(a.wave, sinew.On(a.gesture), somewhereIn(a.wave))
		}
	}
	return m, nil
}

// InPlace returns the form of a clip that does not travel over the ground.
func (t *Troupe) InPlace(clip *sinew.Clip) (*sinew.Clip, error) {
	root, known := t.roots[clip]
	if !known {
		keys, err := clip.Source()
		if err != nil {
			return nil, err
		}
		root = t.rootOf(keys)
		t.roots[clip] = root
	}
	if root < 0 {
		return clip, nil
	}
	return clip.InPlace(root, skeleton.AxisX|skeleton.AxisZ)
}

// Clips returns the clips that suit a crowd, when none were chosen.
func (t *Troupe) Clips() []*sinew.Clip {
	return slices.DeleteFunc(slices.Clone(t.rig.Clips()), func(c *sinew.Clip) bool {
		return c.Duration() <= library.LongestPose || t.acts != nil && (c.Name() == "blink" || c.Name() == "smile")
	})
}

// Ready asks for what characters that play some clips will need, and reports whether it is all resident.
func (t *Troupe) Ready(clips []*sinew.Clip) bool {
	ready := true
	want := func(clip *sinew.Clip) {
		t.svc.Want(clip, 0)
		ready = ready && clip.Resident()
	}
	for _, clip := range clips {
		if inPlace, err := t.InPlace(clip); err == nil { // Spawning reports the error.
			want(inPlace)
		}
	}
	if t.acts != nil {
		want(t.acts.wave)
		want(t.acts.blink)
	}
	return ready
}
