package main

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/wgpu"
)

func needGPU(t *testing.T) {
	if len(wgpu.Adapters()) == 0 && os.Getenv("SINEW_REQUIRE_GPU") == "" {
		t.Skip("there is no GPU adapter")
	}
}

// colorAt returns the sRGB colour that a picture has where a character's joint is.
func colorAt(picture image.Image, c sinew.Character, joint string) (r, g, b uint32) {
	width, height := float32(pictureSize.X), float32(pictureSize.Y)
	at := mgl32.TransformCoordinate(c.Joint(must(c.Rig().Joint(joint))).Col(3).Vec3(), camera(width/height))
	r, g, b, _ = picture.At(int((1+at.X())/2*width), int((1-at.Y())/2*height)).RGBA()
	return r >> 8, g >> 8, b >> 8
}

// The same game on the CPU says where each joint should be in the picture.
func TestThePictureShowsTheGame(t *testing.T) {
	needGPU(t)
	path := filepath.Join(t.TempDir(), "game.png")
	playOffScreen(path)
	picture := must(png.Decode(bytes.NewReader(must(os.ReadFile(path)))))

	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	w := newWorld(svc)
	for range 2 * 60 {
		w.update(w.towardsStranger(), 1.0/60)
	}
	if w.greeted == 0 || w.greeted == len(w.villagers) {
		t.Fatalf("%d are greeted, but the picture should have both kinds", w.greeted)
	}
	if r, g, b := colorAt(picture, w.hero, "upper_chest"); b < r+50 || b < g+30 {
		t.Errorf("the hero's shirt is %d, %d, %d, want blue", r, g, b)
	}
	ground, _, _, _ := picture.At(0, 0).RGBA()
	for i, v := range w.villagers {
		if r, g, b := colorAt(picture, v.Character, "upper_chest"); (g > r+50 && g > b+50) != v.greeted || r == ground>>8 {
			t.Errorf("villager %d: the shirt is %d, %d, %d, and greeted is %t", i, r, g, b, v.greeted)
		}
		// A waving hand is far from where the bind pose has it, so this shows that the shader skins.
		if r, _, _ := colorAt(picture, v.Character, "hand.r"); v.greeted && r == ground>>8 {
			t.Errorf("villager %d has no hand where its joint is", i)
		}
	}
}

func TestTheGameCanBeWon(t *testing.T) {
	svc := must(sinew.New(sinew.Config{Output: sinew.Output{SkinInShader: true}}))
	defer svc.Close()
	w := newWorld(svc)
	for range 8 * 60 { // Even the whole way round, 4 m out and seven sides of 3.1 m, takes 7.1 s.
		w.update(w.towardsStranger(), 1.0/60)
	}
	if w.greeted != len(w.villagers) {
		t.Errorf("%d of %d are greeted", w.greeted, len(w.villagers))
	}
	for play := range w.hero.Playing() {
		if play.Clip != w.idle {
			t.Errorf("the hero plays %q with nowhere to go", play.Clip.Name())
		}
	}
}
