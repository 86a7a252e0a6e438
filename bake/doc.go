// Package bake works on models offline.
//
//   - [Rest] makes a pose a model's rest and bind pose, [Static] freezes its
//     meshes in one, and [Bind] puts its joints back at the bind pose.
//     [HumanPose] or [HumanPoseWith] gives a T or an A pose, and [MeasureDrift] says what rebinding cost.
//   - [Retarget] moves clips from one character to another with their contacts, and [AddClips] adds them to it.
//   - [Cut], [Retime], [Reverse], [Mirror], [FindCycle], [CloseLoop], [ToOrigin], [PlantFeet], [AddFootsteps],
//     [OffsetJoints], [KeySprings], [Additive], [OnlyJoints], [Resample] and [Reduce] edit a clip, and [ExtractRootMotion], [StripRootMotion]
//     and [AddRootMotion] its root motion. [Scale], [Turn] and [AddRoot] change a whole model. An [Edit] does several at once.
//   - [AddLevels] makes levels of detail.
//   - [Check] finds faults in a rig and its clips.
//
// A model that fails [skeleton.Model.Validate] is an error. None is changed: a result
// is a new model or clip, which shares what it can with the old. Where there is nothing to do
// it may be the old one itself, so copy it before changing it. Package asset saves it over
// the document that the old one came from. Everything comes from the exact evaluation
// in package skeleton, so the same input gives the same result, with or without a GPU.
package bake
