package sinew_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// This file has a city's views, and its levels of detail. Only the far level changes how a character is posed.

const farLevel = 2

func addLevels(r random, model *skeleton.Model) {
	model.Levels = []skeleton.Level{{MinSize: 2}, {MinSize: 0.5}, {}}
	body, hat, joints := model.Meshes[0], model.Meshes[1], len(model.Skeleton.Joints)
	body.Levels = [][]*skeleton.Primitive{body.Primitives, {r.primitive(70, joints, 4, 5)}, {r.primitive(9, joints, 1, 5)}}
	hat.Levels = [][]*skeleton.Primitive{hat.Primitives, hat.Primitives, nil}
}

func levelsFor(model *skeleton.Model) sinew.RigOption {
	if len(model.Levels) == 0 {
		return nil
	}
	return sinew.Levels([]sinew.Level{farLevel: {Rate: 3, Still: []string{"j5"}}}...)
}

// look sometimes moves the cameras, or takes them away.
func (c *city) look() {
	if c.IntN(2) == 0 {
		return
	}
	c.views = nil
	for range c.IntN(4) {
		distance := pick(c.random, []float32{-30, 2, 8, 40})
		c.views = append(c.views, sinew.View{
			ViewProjection: mgl32.Perspective(1, 1, 0.1, 100).Mul4(mgl32.Translate3D(c.between(-1, 1)*distance, 0, -distance)), Shadow: c.IntN(4) == 0,
		})
	}
	c.svc.SetViews(c.views...)
}

// checkSight holds that no view has culled a character with a vertex in it.
func (c *city) checkSight() {
	for _, z := range c.citizens() {
		if c.IntN(3) > 0 || !z.Visible() || !z.Shows(0) {
			continue
		}
		drawn := must(z.Read())
		for i, view := range c.views {
			toClip := view.ViewProjection.Mul4(drawn.Placement)
			for _, vertex := range drawn.Vertices(0, 0).Surface {
				p := toClip.Mul4x1(vertex.Position.Vec4(1))
				if max(p[0], -p[0], p[1], -p[1], p[2], -p[2]) < 0.999*p[3] && (!z.InView(i) || i == 0 && !drawn.InView) {
					c.Fatalf("view %d has culled a character with a vertex at %v", i, p)
				}
			}
		}
	}
}

// queriedPose returns the whole pose that questions are answered from, at any level.
func (z *citizen) queriedPose() *skeleton.Pose {
	if must(z.Read()).Level != farLevel {
		return z.drawnPose()
	}
	pose := skeleton.NewPose(z.rig.Model(), 0)
	if err := z.CopyPose(pose); err != nil {
		panic(err)
	}
	return pose
}

// checkFar checks a character that is drawn late and in part.
func (c *city) checkFar(z *citizen) {
	if !z.isAccountedFor() {
		return
	}
	exact := z.exact()
	for j := 0; j < len(exact.Matrices); j += 5 {
		nearMatrix(c, fmt.Sprint("far away, the query of joint ", j), z.Joint(j), z.Placement().Mul4(exact.Matrices[j]), 3e-3)
	}
}
