package demo_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

var (
	model                     = demo.Character()
	bodyClips, faceClips      = model.Clips[:5], model.Clips[5:]
	walk, run, wave, jump     = model.Clips[1], model.Clips[2], model.Clips[3], model.Clips[4]
	bodyMesh, body, headShape = model.Meshes[0], model.Meshes[0].Primitives[0], model.Meshes[1].Primitives[0]
)

func find(t *testing.T, name string) int {
	t.Helper()
	joint, err := model.Skeleton.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return joint
}

func position(t *testing.T, pose *skeleton.Pose, name string) mgl32.Vec3 {
	t.Helper()
	return pose.Matrices[find(t, name)].Col(3).Vec3()
}

// eachMoment poses a clip on its keys and half way between them.
func eachMoment(m *skeleton.Model, clip *skeleton.Clip, visit func(time float64, pose *skeleton.Pose)) {
	pose := skeleton.NewPose(m, 0)
	for step := range int(math.Round(clip.Duration*120)) + 1 {
		pose.Sample(clip, float64(step)/120)
		visit(float64(step)/120, pose)
	}
}

// eachSole gives the skinned vertices of the bottom of one shoe, the left for 1 and the right for -1.
func eachSole(clip *skeleton.Clip, side float32, visit func(time float64, sole []mgl32.Vec3)) {
	sole := &skeleton.Primitive{Influences: body.Influences}
	for v, at := range body.Positions {
		if at.Y() < 0.03 && at.X()*side > 0 {
			sole.Positions = append(sole.Positions, at)
			sole.Joints = append(sole.Joints, body.Joints[4*v:][:4]...)
			sole.Weights = append(sole.Weights, body.Weights[4*v:][:4]...)
		}
	}
	mesh := &skeleton.Mesh{Skin: bodyMesh.Skin, Primitives: []*skeleton.Primitive{sole}}
	var skinned skeleton.Vertices
	eachMoment(&skeleton.Model{Skeleton: model.Skeleton, Meshes: []*skeleton.Mesh{mesh}}, clip, func(time float64, pose *skeleton.Pose) {
		pose.Skin(&skinned, mesh, 0)
		visit(time, skinned.Positions)
	})
}

func lowest(points []mgl32.Vec3) float32 {
	low := points[0].Y()
	for _, point := range points {
		low = min(low, point.Y())
	}
	return low
}

func TestCharacterIsValidAndRepeatable(t *testing.T) {
	if err := model.Validate(); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(model, demo.Character()) {
		t.Error("a second character differs from the first")
	}
	if count := len(body.Positions) + len(headShape.Positions); count > 7000 {
		t.Errorf("%d vertices", count)
	}
	var top float32
	for _, at := range headShape.Positions {
		top = max(top, at.Y())
	}
	if bottom := lowest(body.Positions); mgl32.Abs(bottom) > 1e-6 || mgl32.Abs(top-1.8) > 0.02 {
		t.Errorf("it stands from %v to %v m", bottom, top)
	}
	pose := skeleton.NewPose(model, 0)
	if toes, foot := position(t, pose, "toes.l"), position(t, pose, "foot.l"); toes.Z() <= foot.Z() || foot.X() <= 0 {
		t.Errorf("the left foot is at %v with its toes at %v; want it on +X, facing +Z", foot, toes)
	}
}

// Vertices that share a place and weights can never part, so those are what an edge joins.
func TestBodyIsClosedAndFacesOut(t *testing.T) {
	type corner struct {
		at      mgl32.Vec3
		joints  [4]uint16
		weights [4]float32
	}
	edges := map[[2]corner]int{}
	var volume float32
	for triangle := range slices.Chunk(body.Indices, 3) {
		var c [3]corner
		for i, v := range triangle {
			c[i] = corner{body.Positions[v], [4]uint16(body.Joints[4*v:]), [4]float32(body.Weights[4*v:])}
		}
		for i := range c {
			edges[[2]corner{c[i], c[(i+1)%3]}]++
		}
		volume += c[0].at.Dot(c[1].at.Cross(c[2].at)) / 6
	}
	for edge, count := range edges {
		if back := edges[[2]corner{edge[1], edge[0]}]; count != 1 || back != 1 {
			t.Fatalf("the edge at %v is used %d times one way and %d the other", edge[0].at, count, back)
		}
	}
	if volume < 0.05 || volume > 0.1 {
		t.Errorf("the body holds %v cubic metres, and a person about 0.07", volume)
	}
}

func TestClipsLoopOnEvenKeys(t *testing.T) {
	for _, clip := range model.Clips {
		for _, track := range clip.Tracks {
			last := len(track.Times) - 1
			if last == 0 {
				continue // It is constant.
			}
			for key, time := range track.Times {
				if track.Interpolation != skeleton.Linear || math.Abs(float64(time)-clip.Duration*float64(key)/float64(last)) > 1e-6 {
					t.Fatalf("%s: key %d of %v %d is not linear and even", clip.Name, key, track.Channel, track.Target)
				}
			}
			if track.Channel == skeleton.Translation && track.Target == find(t, "root") {
				continue
			}
			if track.Key(0) != track.Key(last) {
				t.Errorf("%s: %v %d ends away from its start", clip.Name, track.Channel, track.Target)
			}
			// Equal ends can hide a jump just before them.
			var fastest float32
			for key := 1; key < last-1; key++ {
				fastest = max(fastest, track.Key(key+1).Sub(track.Key(key)).Len())
			}
			if step := track.Key(last).Sub(track.Key(last - 1)).Len(); step > 1.2*fastest+1e-6 {
				t.Errorf("%s: %v %d jumps by %v into its last key", clip.Name, track.Channel, track.Target, step)
			}
		}
	}
}

func TestPlantedFeetDoNotSlide(t *testing.T) {
	const touching = 0.001
	for _, clip := range bodyClips {
		for _, side := range []float32{1, -1} {
			landed := map[int]mgl32.Vec3{}
			var slide, depth float32
			var contacts int
			eachSole(clip, side, func(_ float64, sole []mgl32.Vec3) {
				depth = max(depth, -lowest(sole))
				for v, at := range sole {
					if from, down := landed[v]; at.Y() > touching {
						delete(landed, v)
					} else if down {
						slide = max(slide, mgl32.Vec2{at.X() - from.X(), at.Z() - from.Z()}.Len())
						contacts++
					} else {
						landed[v] = at
					}
				}
			})
			if contacts == 0 || slide > 0.002 || depth > 0.001 {
				t.Errorf("%s, side %v: over %d contacts the sole slides %v m and sinks %v m", clip.Name, side, contacts, slide, depth)
			}
		}
	}
}

func TestFootstepsAreLandings(t *testing.T) {
	for _, clip := range []*skeleton.Clip{walk, run} {
		if want := []skeleton.Event{{Name: "footstep.l"}, {Name: "footstep.r", Time: clip.Duration / 2}}; !slices.Equal(clip.Events, want) {
			t.Fatalf("%s has the events %v, want %v", clip.Name, clip.Events, want)
		}
		for i, side := range []float32{1, -1} {
			eachSole(clip, side, func(time float64, sole []mgl32.Vec3) {
				since := math.Remainder(time-clip.Events[i].Time, clip.Duration)
				if down := lowest(sole) < 0.002; since >= 0 && since < 0.15 && !down || since < -0.02 && since > -0.25 && down {
					t.Errorf("%s: %.3f s from %s, the sole is %v m up", clip.Name, since, clip.Events[i].Name, lowest(sole))
				}
			})
		}
	}
}

func TestOnlyRunAndJumpLeaveTheGround(t *testing.T) {
	for _, clip := range bodyClips {
		heights := map[float64]float32{}
		var flight float32
		eachSole(clip, 1, func(time float64, sole []mgl32.Vec3) { heights[time] = lowest(sole) })
		eachSole(clip, -1, func(time float64, sole []mgl32.Vec3) { flight = max(flight, min(heights[time], lowest(sole))) })
		if flies := clip == run || clip == jump; flies && flight < 0.04 || !flies && flight > 0.001 {
			t.Errorf("%s: both feet rise to %v m", clip.Name, flight)
		}
	}
}

// A leg that locks straight makes its knee pop.
func TestKneesStayBent(t *testing.T) {
	for _, clip := range bodyClips {
		eachMoment(model, clip, func(time float64, pose *skeleton.Pose) {
			for _, side := range []string{".l", ".r"} {
				knee := position(t, pose, "shin"+side)
				upper, lower := knee.Sub(position(t, pose, "thigh"+side)), position(t, pose, "foot"+side).Sub(knee)
				if bend := upper.Normalize().Cross(lower.Normalize()).X(); bend < 0.04 {
					t.Fatalf("%s at %.3f s: shin%s is bent by %v radians", clip.Name, time, side, bend)
				}
			}
		})
	}
}

func TestWaveWorksOnTheUpperBody(t *testing.T) {
	s, pose := model.Skeleton, skeleton.NewPose(model, 0)
	pose.Sample(walk, 0.3)
	foot := position(t, pose, "foot.l")
	pose.Blend([]skeleton.Layer{
		{Weight: 1, Plays: []skeleton.Play{{Clip: walk, Time: 0.3, Weight: 1}}},
		{Weight: 1, Mask: s.NewMask().SetBranch(s, find(t, "spine"), 1), Plays: []skeleton.Play{{Clip: wave, Time: 1.2, Weight: 1}}},
	})
	if hand := position(t, pose, "hand.r"); hand.Y() < position(t, pose, "neck").Y() || position(t, pose, "foot.l") != foot {
		t.Errorf("the hand is at %v, and the foot went from %v to %v", hand, foot, position(t, pose, "foot.l"))
	}
}

func TestFaceClipsMoveOnlyMorphs(t *testing.T) {
	for _, clip := range faceClips {
		for _, track := range clip.Tracks {
			if track.Channel != skeleton.MorphWeight {
				t.Errorf("%s keys a %v", clip.Name, track.Channel)
			}
		}
		if first := clip.Tracks[0]; model.Skeleton.Morphs[first.Target].Name != clip.Name || slices.Max(first.Values) != 1 {
			t.Errorf("%s does not take its own morph to 1", clip.Name)
		}
	}
	for m, target := range headShape.Targets {
		if !slices.ContainsFunc(target.Positions, func(delta mgl32.Vec3) bool { return delta.Len() > 0.005 }) {
			t.Errorf("%s moves nothing by 5 mm", model.Skeleton.Morphs[m].Name)
		}
	}
}

func BenchmarkCharacter(b *testing.B) {
	for b.Loop() {
		demo.Character()
	}
}
