// Package driver is what Sinew needs of a WebGPU binding. Packages wgpu and browser each have a
// driver. For another binding, implement [Device] over the game's own device, check it with package
// drivertest, and hand it to gpu.New. To use package forward as well, implement [Graphics].
//
// Strings and flags have WebGPU's own values, so most can be passed on as they are. Sizes and offsets are in bytes.
//
// # What may grow
//
// A driver that works with this release will work with later ones, unchanged. The interfaces will not
// gain methods. A later release may add fields and constants, but gives them only to a driver that asks for
// them: by an optional interface, as [Profiler] is, or by a new field of [Limits], whose zero value declines.
// Shaders may change, within what WebGPU's default limits allow with no features.
package driver
