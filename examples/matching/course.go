package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

const walking, running = 1.2, 3.6 // Metres a second.

// A leg is a part of the course, in which the stick is held still.
type leg struct {
	name    string
	seconds float64
	heading float64 // In degrees to the left of +Z.
	speed   float64
}

// course stands in for a player.
var course = []leg{
	{"stand", 2, 0, 0},
	{"start to walk", 3, 0, walking},
	{"walk, 45 left", 3, 45, walking},
	{"walk, 90 right", 3, -45, walking},
	{"walk, 135 left", 3, 90, walking},
	{"walk, about turn", 3, -90, walking},
	{"stop from a walk", 3, -90, 0},
	{"start to run", 3, -90, running},
	{"run, 45 right", 3, -135, running},
	{"run, 90 left", 3, -45, running},
	{"run, 135 right", 3, -180, running},
	{"run, about turn", 3, 0, running},
	{"run to walk", 3, 0, walking},
	{"walk to run", 3, 0, running},
	{"stop from a run", 3, 0, 0},
	{"start, 90 left", 3, 90, walking},
	{"stop again", 3, 90, 0},
}

func (l leg) velocity() mgl32.Vec3 {
	sin, cos := math.Sincos(l.heading * math.Pi / 180)
	return mgl32.Vec3{float32(l.speed * sin), 0, float32(l.speed * cos)}
}

// dt is the step of the course.
const dt = 1.0 / 60

func (l leg) frames() int { return int(math.Round(l.seconds / dt)) }
