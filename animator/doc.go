// Package animator decides what characters play. A [Graph] is shared data, and
// an [Animator] is one character's place in it.
//
//	graph, err := animator.Load("hero.graph.json", rig) // or Compile a Definition
//	speed, err := graph.Parameter("speed")
//	a, err := animator.New(graph, hero)
//	for running {
//		a.SetFloat(speed, 1.5)
//		err = a.Update(dt)
//		err = svc.Update(dt) // afterwards, with the same dt
//	}
//
// # Tasks
//
//   - State machines: [Layer], [Transition], [Animator.Enter], [Animator.Status], [Animator.InState]
//   - Blend spaces, and clips in step: [State], [Sync]
//   - Events: [Animator.Events], [Animator.InEvent], [Animator.AdvanceTo]
//   - Curves: [Animator.Curve]
//   - Combos, and clips played from code: [Transition.During], [Parameter.Buffer], [Animator.PlayShot]
//   - Motion matching: [Matching], [Animator.Steer], [Animator.NewFeet], [Animator.Match]
//   - Root motion: [Root], [Animator.SetRootMotion], [Animator.Travel], [Animator.Warp]
//   - One graph for many rigs: [Parse], [Alias], [Graph.Inferred]
//   - IK: [Stack], [TwoBone], [Aim], [Chain], [Feet]
//   - Physics: [Ragdoll], [Springs]
//   - VRM avatars: [NewAvatar], [Face], [JointConstraints]
//   - Constraints of your own: [Custom], [Pose]
//   - Saving: [Animator.Snapshot]
//   - Rollback: [Animator.Save], [Animator.Load]
//   - Crowds: [Animator.Evaluate], [Animator.Skip], [SolveEach], or the animation system of package ecs
//
// An animator keeps its own time, so events and root motion depend on neither
// the back end, a clip's residency nor a character's update rate. It tells the
// service only what the service's own clocks would get wrong.
//
// # Errors and goroutines
//
// A bad call on an animator changes nothing, and its next Update reports it.
// One goroutine uses an animator at a time. [New], Update, Publish, Snapshot,
// Restore and Load call the service, and follow its rule too.
package animator
