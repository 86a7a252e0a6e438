// Package ecs runs systems on an ark world (github.com/mlange-42/ark), which
// may be one that the game already has.
//
//   - A [Scheduler] runs each [System] in its [Phase]. Systems declare their
//     [Access], and those that do not conflict run together.
//   - Workers record structural changes in [Commands], and a [Barrier] plays
//     them back in a repeatable order.
//   - [AnimationSystem] runs each [Animator], with its root motion, and solves [Constraints].
//   - [PlaybackSystem] plays each [Playback] into a [Pose], with no animator.
//   - [TransformSystem] turns each [Transform] into a [WorldMatrix], through parents and joints.
//   - [CharacterSystem] sends each [Character] and [Pose] to the service, and updates it.
//   - [CleanUpSystem] ends the frame: it destroys what is [Deleted], and clears
//     [Created], [Updated] and [Applied].
//
// Ark's package is also called ecs, so import it as ark.
package ecs
