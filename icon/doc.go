// Package icon marks problems and events on entities with small animated icons.
//
// Any system or goroutine opens a [Buffer] and says what to add or remove. Once
// a frame, the [System] plays all buffers back, owner by owner and in a
// repeatable order. Each icon is an entity with an [Icon], an [Animation] and an
// [ecs.Owner], and its owner has a [List]. A renderer draws what
// [System.Clusters] returns.
//
// An icon sits where its owner does: at a [Joint], on top of its [Bounds], at a
// [Position], [Node], [Curve] or [Route], where its [Links] lead, or where a
// [Resolver] says.
//
// Nothing is shown until the world has a [Config] resource.
package icon
