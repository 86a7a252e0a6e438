package matching

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
)

// Of returns the databases of an *animator.Graph, for the tools that report on them. Package animator sets it.
var Of func(graph any) []Named

// A Named is a database, with the names of its state and of its tags.
type Named struct {
	*Database
	State string
	Tags  []string // By bit.
}

// A Coverage says what the frames to jump to hold, of those that have just the same tags.
type Coverage struct {
	State   string   `json:"state"`
	Tags    []string `json:"tags"`
	Frames  int      `json:"frames"`
	Seconds float64  `json:"seconds"`
	Starts  int      `json:"starts"`
	Stops   int      `json:"stops"`
	Speeds  []Band   `json:"speeds"` // The first is standing.
	Lacks   []string `json:"lacks"`
}

// A Band is the seconds of frames between two speeds, in model units a second.
type Band struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// Turns are by rate: sharply left, left, straight, right and sharply right. Ways are by direction: forwards, sideways and backwards.
	Turns [5]float64 `json:"turns"`
	Ways  [3]float64 `json:"ways"`
}

// These are the least rates of a turn and of a sharp one, in degrees a second.
const (
	TurnRate  = 30
	SharpRate = 90
)

// Coverage returns that of each set of tags that the database has.
func (n Named) Coverage() (all []Coverage) {
	for _, g := range n.groups {
		c := Coverage{State: n.State, Tags: []string{}, Frames: len(g.frames), Seconds: float64(len(g.frames)) / rate}
		for bit, name := range n.Tags {
			if g.tags>>bit&1 != 0 {
				c.Tags = append(c.Tags, name)
			}
		}
		n.measure(&c, g.frames)
		c.findLacks()
		all = append(all, c)
	}
	return all
}

// bandEdges are in leg lengths a second.
var bandEdges = []float64{0, movingSpeed, 1, 2, 3, 4, 5, 7, 10, 1000}

func (d *Database) measure(c *Coverage, frames []int32) {
	// A start or a stop is a change between standing and the second band above, so that swaying is none.
	wasMoving, known := false, false
	for i, frame := range frames {
		velocity, turn := d.motionAt(int(frame))
		band, _ := slices.BinarySearch(bandEdges[1:len(bandEdges)-1], cmplx.Abs(velocity)/d.Leg)
		for b := len(c.Speeds); b <= band; b++ {
			c.Speeds = append(c.Speeds, Band{From: bandEdges[b] * d.Leg, To: bandEdges[b+1] * d.Leg})
		}
		sharpness, _ := slices.BinarySearch([]float64{-SharpRate, -TurnRate, TurnRate, SharpRate}, -turn*180/math.Pi)
		c.Speeds[band].Turns[sharpness] += 1.0 / rate
		if band > 0 {
			c.Speeds[band].Ways[int(math.Round(math.Abs(cmplx.Phase(velocity*cmplx.Conj(d.Front)))/(math.Pi/2)))] += 1.0 / rate
		}
		known = known && frames[i-1] == frame-1
		if moving := band > 0; band != 1 {
			if known && moving && !wasMoving {
				c.Starts++
			} else if known && wasMoving && !moving {
				c.Stops++
			}
			wasMoving, known = moving, true
		}
	}
}

func (c *Coverage) findLacks() {
	const enough = 0.5 // Seconds.
	c.Lacks = []string{}
	lack := func(missing bool, format string, args ...any) {
		if missing {
			c.Lacks = append(c.Lacks, fmt.Sprintf(format, args...))
		}
	}
	standing := c.Speeds[0].Turns
	lack(standing[2] < enough, "standing")
	lack(c.Starts == 0, "starts")
	lack(c.Stops == 0, "stops")
	lack(min(standing[0]+standing[1], standing[3]+standing[4]) < enough, "turns on the spot")
	var sideways, backwards float64
	for _, b := range c.Speeds[1:] {
		left, right := b.Turns[0]+b.Turns[1] < enough, b.Turns[3]+b.Turns[4] < enough
		what := ""
		switch {
		case left && right && b.Turns[2] < enough:
			what = "anything"
		case left && right:
			what = "turns"
		case left:
			what = "left turns"
		case right:
			what = "right turns"
		}
		lack(what != "", "%s at speeds of %.3g to %.3g", what, b.From, b.To)
		sideways, backwards = sideways+b.Ways[1], backwards+b.Ways[2]
	}
	lack(sideways < enough, "going sideways")
	lack(backwards < enough, "going backwards")
}
