// Package area keeps zones: polygons on the ground that a tool previews, applies
// or cancels, and that a crowd can fill.
//
// An area is an entity with an [Area]. A tool works on previews, which are
// [ecs.Temp] copies, while the originals are [ecs.Hidden]:
//
//   - [System.Draw], [System.Edit] and [System.Erase] make a preview, and
//     [System.Reshape] changes one.
//   - [System.Apply] and [System.Cancel] settle all previews in the next frame. One
//     that cannot be applied stays, with a [Fault] and an error icon.
//   - [System.Open] returns a [Buffer], in which any goroutine can queue the same commands.
//   - [Geometry] has an area's triangles, surface and bounds, and scatters points
//     over it. [System.At] finds the areas that hold a point.
//
// Outlines are seen from above, in X and Z; Y is a node's elevation.
package area
