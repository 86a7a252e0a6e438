// Package demo makes Sinew's built-in character, so that a program can show
// something with no file to load.
package demo

import (
	"github.com/sinew/sinew/skeleton"
)

// Character returns a new humanoid, the same on every call. It is 1.8 m tall,
// stands on the origin and faces +Z, with its left towards +X.
//
// Its joints are "root", which lies on the ground and carries root motion,
// "hips", "spine", "chest", "upper_chest", "neck" and "head", and these, each
// ending in ".l" or ".r":
//
//	shoulder, upper_arm, forearm, hand, prop (a socket in the palm)
//	upper_arm_twist, forearm_twist (leaves that spread a twist over the skin)
//	thumb1 to thumb3, and likewise index, middle, ring and little
//	thigh, shin, foot, toes
//
// Knees bend about their own +X and elbows about their own -X. The morphs are
// "blink", "smile" and "jaw". Every clip loops:
//
//	idle   4 s
//	walk   1 s    1.35 m of root motion; events "footstep.l" at 0 and "footstep.r" half way
//	run    0.6 s  2.16 m of root motion; the same events
//	wave   2.4 s  with the right hand; it also works on "spine" and above alone
//	jump   1.6 s  on the spot, from standing to standing
//	blink  3 s    keys only that morph
//	smile  3 s    keys only "smile" and "jaw"
func Character() *skeleton.Model {
	r := newRig()
	return &skeleton.Model{
		Name:     "demo",
		Skeleton: r.skeleton,
		Meshes:   []*skeleton.Mesh{bodyMesh(r), headMesh(r)},
		Clips: []*skeleton.Clip{
			r.record("idle", idleTime, idle),
			walk().clip(r),
			run().clip(r),
			r.record("wave", waveTime, wave),
			r.record("jump", jumpTime, jump),
			r.blinkClip(),
			r.smileClip(),
		},
	}
}
