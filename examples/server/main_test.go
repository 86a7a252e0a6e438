package main

import (
	"log"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
)

// The run covers 3.6 m a second, and the fade into it costs half of its 0.2 s.
func Example() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// in 3 s the runner has covered 10.44 m
	// judged now, the shot misses
	// judged as the client saw it, the shot hits the runner in the head from 19.9 m
}

func TestShotsMeetTheNearestPart(t *testing.T) {
	m, err := newMatch(demo.Character())
	if err != nil {
		t.Fatal(err)
	}
	defer m.close()
	for name, z := range map[string]float32{"near": 0, "far": -5} {
		if _, err := m.join(name, mgl32.Translate3D(0, 0, z)); err != nil {
			t.Fatal(err)
		}
	}
	if err := m.tick(); err != nil {
		t.Fatal(err)
	}
	// The character is 1.8 m tall, and faces the shooter with its left towards +X.
	for aim, part := range map[mgl32.Vec2]string{
		{0, 1.68}: "head", {0, 1.35}: "chest", {0.1, 0.7}: "left thigh", {-0.1, 0.3}: "right shin",
		{0, 1.9}: "", {0.6, 1}: "", {0, 0.2}: "",
	} {
		const longAgo = 1000 // Before they joined.
		got := m.shoot(ray{aim.Vec3(10), mgl32.Vec3{0, 0, -1}}, longAgo)
		if got.part != part || part != "" && (got.player.name != "near" || mgl32.Abs(got.distance-10) > 0.25) {
			t.Errorf("a shot at %v %v, want part %q of the near player", aim, got, part)
		}
	}
	if got := m.shoot(ray{mgl32.Vec3{0, 1.35, 10}, mgl32.Vec3{0, 0, 1}}, 0); got.player != nil {
		t.Errorf("a shot away from them %v", got)
	}
}
