package bake

import (
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/skeleton"
)

// A stance says how a body meets the ground.
type stance struct {
	world mgl32.Quat   // From the ground's space, where +Y is up, to model space.
	sole  []solePoint  // Of both feet.
	ankle float32      // The ankles' height when the feet are flat on the ground.
	toT   []mgl32.Quat // For each bone.
	noise float32      // How far above the ground a planted foot may seem to be.
}

// A solePoint touches the ground when it is at some height.
type solePoint struct {
	joint  int
	local  mgl32.Vec3
	height float32
}

func (p solePoint) at(pose *skeleton.Pose) mgl32.Vec3 {
	return mgl32.TransformCoordinate(p.local, pose.Matrices[p.joint])
}

// clearance returns the height of the lower foot above the ground.
func (s *stance) clearance(pose *skeleton.Pose) float32 {
	up, lowest := s.world.Rotate(space.Up), float32(math.MaxFloat32)
	for _, point := range s.sole {
		lowest = min(lowest, point.at(pose).Dot(up)-point.height)
	}
	return lowest
}

// stance takes the ground to be where the neutral pose stands or, if that does not stand, at 0.
func (b *body) stance() stance {
	s := stance{world: b.frame, sole: b.meshSole()}
	for _, bone := range b.bones {
		s.toT = append(s.toT, bone.toT)
	}
	up := b.frame.Rotate(space.Up)
	s.ankle = b.middle(b.neutral, humanoid.Foot).Dot(up)
	if len(s.sole) > 0 {
		floor := s.clearance(b.neutral)
		// A mesh may be modelled about its hips, and only stood up by its nodes.
		if atRest := s.clearance(space.RestPose(b.neutral.Model())); mgl32.Abs(floor) > b.leg/10 && mgl32.Abs(atRest) < b.leg/10 {
			floor, s.ankle = atRest, s.ankle+atRest-floor
		}
		for i := range s.sole {
			s.sole[i].height = floor
		}
		return s
	}
	inFoot := b.footJoints()
	for _, j := range slices.Sorted(maps.Keys(inFoot)) {
		s.sole = append(s.sole, solePoint{joint: j})
	}
	var floor float32
	if !b.standing() {
		floor = s.clearance(b.neutral)
	}
	for i, point := range s.sole {
		s.sole[i].height = point.at(b.neutral).Dot(up) - floor
	}
	s.ankle -= floor
	return s
}

// footJoints gives the sides of the feet, and of all that hangs from them.
func (b *body) footJoints() map[int]humanoid.Side {
	sides := map[int]humanoid.Side{}
	for _, side := range humanoid.Sides {
		sides[b.rig[side.Of(humanoid.Foot)]] = side
	}
	for j, joint := range b.neutral.Model().Skeleton.Joints {
		if side, ok := sides[joint.Parent]; ok {
			sides[j] = side
		}
	}
	return sides
}

// meshSole returns the outermost vertices of each joint of the feet, since one of those is
// lowest however it turns, and those of the shins, since a body may kneel.
func (b *body) meshSole() (sole []solePoint) {
	inFoot := b.footJoints()
	vertices := make([][]mgl32.Vec3, len(b.boneOf))
	space.EachVertex(b.neutral, func(v *space.Vertex) {
		j, at := v.MainJoint(), v.At
		shin := j == b.rig[humanoid.Left.Of(humanoid.LowerLeg)] || j == b.rig[humanoid.Right.Of(humanoid.LowerLeg)]
		if _, ok := inFoot[j]; ok || shin {
			vertices[j] = append(vertices[j], at)
		}
	})
	for j, points := range vertices {
		toJoint, ok := skeleton.Inverse(b.neutral.Matrices[j])
		const side = 7 // Of the grid of directions.
		for cell := 0; ok && len(points) > 0 && cell < side*side*side; cell++ {
			way := mgl32.Vec3{float32(cell%side - side/2), float32(cell/side%side - side/2), float32(cell/side/side - side/2)}
			outermost := points[0]
			for _, point := range points {
				if point.Dot(way) > outermost.Dot(way) {
					outermost = point
				}
			}
			if point := (solePoint{joint: j, local: mgl32.TransformCoordinate(outermost, toJoint)}); !slices.Contains(sole, point) {
				sole = append(sole, point)
			}
		}
	}
	return sole
}

// captureStance learns from a clip what a capture's neutral pose does not say:
// which way is up, where the floor is, and how a foot lies flat on it.
func (b *body) captureStance(clip *skeleton.Clip) stance {
	const (
		samples    = 240
		nearGround = 0.02 // Of the leg's length.
		mostTilt   = 0.6  // Radians.
	)
	s := b.stance()
	s.noise = nearGround * b.leg
	poses := make([]*skeleton.Pose, samples+1)
	var upright mgl32.Vec3
	for i := range poses {
		poses[i] = b.neutral.Clone(0)
		poses[i].Sample(clip, clip.Duration*float64(i)/samples)
		upright = upright.Add(b.middle(poses[i], humanoid.UpperArm).Sub(b.middle(poses[i], humanoid.Foot)))
	}
	floorOf := func(point solePoint, up mgl32.Vec3) float32 {
		heights := make([]float32, len(poses))
		for i, pose := range poses {
			heights[i] = point.at(pose).Dot(up)
		}
		return gait.Floor(heights, b.leg)
	}
	// A body that lies along another axis is only standing if its feet are at 0 on that one, and not on the usual one.
	up, left := b.frame.Rotate(space.Up), solePoint{joint: b.rig[humanoid.Left.Of(humanoid.Foot)]}
	if other := nearestAxis(upright); other != up && mgl32.Abs(floorOf(left, other)) < b.leg/4 && upright.Normalize().Dot(other) > 0.9 &&
		slices.ContainsFunc(poses, func(pose *skeleton.Pose) bool { return !b.liesOnGround(pose, up) }) {
		s.world, up = space.Swing(up, other).Mul(b.frame), other
	}
	floor := float32(math.MaxFloat32)
	for _, point := range s.sole {
		floor = min(floor, floorOf(point, up)-point.height)
	}
	for i, point := range s.sole { // A foot that never lands must not count as planted.
		s.sole[i].height = min(floorOf(point, up), floor+point.height+4*nearGround*b.leg)
	}
	s.ankle = 0
	for _, side := range humanoid.Sides {
		foot := b.bone(side.Of(humanoid.Foot))
		ankle := s.sole[slices.IndexFunc(s.sole, func(p solePoint) bool { return p.joint == b.bones[foot].joint })]
		s.ankle += ankle.height / 2
		var footUp mgl32.Vec3
		for _, pose := range poses {
			if ankle.at(pose).Dot(up) < ankle.height+s.noise/2 {
				footUp = footUp.Add(s.toT[foot].Mul(b.turn(pose, foot).Conjugate()).Rotate(up))
			}
		}
		if tilt := space.Swing(footUp, b.frame.Rotate(space.Up)); space.Angle(tilt, mgl32.QuatIdent()) < mostTilt {
			for i, bone := range b.bones {
				if i == foot || bone.parent == foot {
					s.toT[i] = tilt.Mul(s.toT[i])
				}
			}
		}
	}
	return s
}

// liesOnGround reports whether the hips are just above 0 along an axis.
func (b *body) liesOnGround(pose *skeleton.Pose, up mgl32.Vec3) bool {
	height := b.middle(pose, humanoid.UpperLeg).Dot(up) / b.leg
	return height > 0.03 && height < 0.3
}

// turn returns a bone's turn in a pose.
func (b *body) turn(pose *skeleton.Pose, bone int) mgl32.Quat {
	joint := b.bones[bone].joint
	return skeleton.Decompose(pose.Matrices[joint]).Rotation.Mul(skeleton.Decompose(b.neutral.Matrices[joint]).Rotation.Conjugate())
}
