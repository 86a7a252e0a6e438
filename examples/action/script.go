package main

import (
	"log"

	"github.com/sinew/sinew"
)

// A script stands in for a player. It steers by what it sees, so it suits any cast.
type script struct {
	*game
	act string
	// play runs a frame with some input.
	play func(act string, in input)
}

func playScript(g *game, play func(act string, in input)) {
	s := &script{game: g, play: play}
	s.act = "strafe"
	s.wait(10)
	s.until(func() bool { return g.place[0] > 1.3 }, func() input { return s.circle(1) })
	s.until(func() bool { return g.place[0] < 0.9 }, func() input { return s.circle(-1) })

	s.act = "stab"
	s.play(s.act, input{stick: s.circle(-1).stick, lock: true, stab: true})
	s.until(func() bool { return g.hits == 1 && !g.hero.InEvent("blade") }, func() input { return s.circle(-1) })
	s.until(func() bool { return g.hero.Status(g.arms).Shot == "" }, func() input { return input{lock: true} })

	s.act = "combo"
	for hit := 2; hit <= 4; hit++ { // Each press comes a little before the window for it opens.
		s.play(s.act, input{attack: true})
		s.until(func() bool { return g.hits == hit && !g.hero.InEvent("blade") }, nil)
	}
	s.until(s.isFree, nil)

	s.act = "vault"
	s.goTo(vec{-1.7, 0, 3.2}, 1)
	s.goTo(vec{-0.6, 0, 4.9}, 1)
	s.play(s.act, input{stick: vec{0, 0, 1}, vault: true})
	s.until(s.isFree, nil)

	s.act = "stairs"
	s.goTo(vec{0, 0, 8.5}, 0.7)
	s.goTo(vec{0, 0, 13.2}, 0.45)

	s.act = "fall"
	s.wait(20)
	s.until(func() bool { return g.isLimp }, func() input { return input{stick: vec{0, 0, 0.6}, lock: true} })
	s.until(func() bool { return !g.isLimp }, nil)

	s.act = "get up"
	s.until(s.isFree, nil)
	s.wait(20)
}

// until plays frames, with no input if that is nil.
func (s *script) until(done func() bool, next func() input) {
	for frame := 0; !done(); frame++ {
		if frame > 15/dt {
			log.Panicf("the script is stuck in %q, with the hero at %v", s.act, s.place)
		}
		var in input
		if next != nil {
			in = next()
		}
		s.play(s.act, in)
	}
}

func (s *script) wait(frames int) {
	for range frames {
		s.play(s.act, input{lock: true})
	}
}

func (s *script) isFree() bool { return s.hero.InState(sinew.Body, "move") }

func (s *script) goTo(place vec, pace float32) {
	way := func() vec { return level(place.Sub(s.place)) }
	s.until(func() bool { return way().Len() < 0.2 }, func() input { return input{stick: way().Normalize().Mul(pace)} })
}

// circle strafes round the partner, within a sword's length: to the hero's left for 1, and to his right for -1.
func (s *script) circle(way float32) input {
	inward := level(partnerAt.Sub(s.place))
	gap := inward.Len() - 1.1 - 2*s.cast.torso
	inward = inward.Normalize()
	return input{stick: vec{inward[2], 0, -inward[0]}.Mul(way).Add(inward.Mul(min(4*gap, 1))).Normalize(), lock: true}
}
