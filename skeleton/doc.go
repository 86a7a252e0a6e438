// Package skeleton holds Sinew's data, and defines what it means.
//
// A [Model] is a [Skeleton], the [Mesh] values that it moves and the [Clip]
// values that move it. Package asset reads models from files; a game can also
// fill in the structs itself, and [Model.Validate] says what is wrong with them.
//
// A [Pose] evaluates clips plainly and exactly: [Pose.Sample] for one clip,
// [Pose.Blend] for layers of them, [Pose.Skin] for vertices, and
// [Pose.AppendSkinningMatrices] for a game that skins them itself. The GPU and SIMD
// back ends are tested against it. Use it for tools and for a few characters,
// and the service in package sinew for crowds.
//
// Beside clips, a model may have [Rigging]: [Springs], joint constraints, expressions and a [LookAt].
// [Model.Wear], [Model.ExtractProps], [Model.AtLevel] and [Model.WithDualQuaternions] each make a new model
// of it. [TwoBoneIK], [AimIK] and [ChainIK] are the solvers behind package animator's constraints.
//
// Conventions are glTF's: right-handed, +Y up, metres, seconds, column vectors.
// The rest pose is the joints' own; the bind pose is the one in which skinning
// changes nothing. Treat a model as read-only once a pose or a service has it.
//
// Unlike the service, the methods here trust their caller: the model must be valid,
// and an index of a joint, key, vertex or primitive that is out of range may panic.
package skeleton
