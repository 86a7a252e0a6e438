package kernel

import (
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A SettleJob adds the offsets of an inertialization to a pose.
type SettleJob struct {
	Start, Slope float32 // See posemath.DecayWeights.
	Channels     [4]SettleChannel
	Next         *float32 // Rotation offsets to prefetch.
}

// A SettleChannel is the first groups of one channel of a pose, and their blocks of [frame.Offsets].
type SettleChannel struct {
	Pose, Offsets *float32
	Groups        int
}

// row returns one group's part of a row of the offsets, whose blocks have some rows.
func (c *SettleChannel) row(group, row, rows int) *vector {
	first := group * width
	return at[vector](c.Offsets, 4*(first/frame.Lanes*rows*frame.Lanes+row*frame.Lanes+first%frame.Lanes))
}

func settle(job *SettleJob) {
	job.shift(&job.Channels[skeleton.Translation], VectorRows)
	job.turn(&job.Channels[skeleton.Rotation])
	job.shift(&job.Channels[skeleton.Scale], VectorRows)
	job.shift(&job.Channels[skeleton.MorphWeight], 1)
}

func (job *SettleJob) shift(c *SettleChannel, rows int) {
	for g := range c.Groups {
		for r := range rows {
			pose, start, slope := nth[vector](c.Pose, g*rows+r), c.row(g, r, 2*rows), c.row(g, rows+r, 2*rows)
			for l := range width {
				pose[l] += job.Start*start[l] + job.Slope*slope[l]
			}
		}
	}
}

func (job *SettleJob) turn(c *SettleChannel) {
	a, b := job.Start, job.Slope
	for g := range c.Groups {
		pose, rows := nth[rotations](c.Pose, g), at[[frame.DecayRows - 1][frame.Lanes]float32](c.row(g, 0, frame.DecayRows), 0)
		last := c.row(g, frame.DecayRows-1, frame.DecayRows) // A whole row from here would run past the block.
		for l := range width {
			r := posemath.Vec3{X: a*rows[0][l] + b*rows[3][l], Y: a*rows[1][l] + b*rows[4][l], Z: a*rows[2][l] + b*last[l]}
			q := posemath.Rodrigues(r).Mul(lane(pose, l))
			pose[0][l], pose[1][l], pose[2][l], pose[3][l] = q.X, q.Y, q.Z, q.W
		}
	}
}
