// Package anatomy works out what a model is, from its mesh, its bones and its motion.
//
//   - [Size] and [NewLevers] say how large it is, and how far each channel moves what is seen.
//   - [BindPose] is the pose that it was modelled in.
//   - [FindLegs] finds what any creature stands on, and [NewSkin] how low it gets.
//   - [FindRoles] and [NewBody] know a humanoid: its limbs, up, front, neutral pose and
//     surface. Its poses become a [Posture], and [Body.FloorOf] finds what a clip stands on.
//
// Models must be valid. None is changed.
package anatomy
