// Package sinew animates characters, from one hero to a crowd of 100,000. A
// game says what plays, and a back end samples, blends and skins it: WGSL
// kernels on a GPU, or SIMD code on the CPU, which needs no cgo.
//
//	svc, err := sinew.New(sinew.Config{}) // or Backend: gpu, from package wgpu
//	rig, err := svc.Add(model)            // from package asset or demo
//	run, err := rig.Clip("run")
//	hero, err := svc.Spawn(rig)
//	hero.Play(run, sinew.Fade(0.2))
//	for running {
//		err = svc.Update(dt)
//	}
//
// # Tasks
//
//   - Play, fade and blend: [Character.Play], [Character.Blend], [Character.Stop], [Character.Seek]
//   - Quick changes, hit-stop and the other hand: [Inertialize], [Character.SetTimeScale], [Clip.Mirrored]
//   - Root motion: [Clip.InPlace], or package animator, which also has state machines and events
//   - Layers and masks: [On], [Rig.AddLayer], [Character.SetMask], [ModelSpace]
//   - Ragdolls and IK: [Character.Override], [Forecast], [Service.Upload]
//   - Looks: [Character.SetShape], [Character.SetVisible], [Character.Show], [Character.SetProp], [Character.Attach]
//   - Ask without waiting for the GPU: [Character.Joints], [Character.CopyPose], [Character.Velocities], [Character.Bounds]
//   - Get palettes and vertices: [Character.Read]
//   - Draw: the batches of package wgpu with your own shader, or package render
//   - Use another WebGPU binding, or a browser: packages gpu, forward and browser
//   - Draw in Ebitengine or OpenGL: packages triangles and opengl
//   - Share and stream clips: [Rig.AddClips], [Rig.AddStream], [Service.Want], [Service.ReleaseKeys]
//   - Large crowds: [Rig.Reserve], [Service.Place], [Character.SetRate], [Service.SetViews], [Levels], [Output]
//   - Write from many goroutines: [Service.Writer]
//   - Save and reload: [Character.Snapshot], [Rig.Replace], [Service.Reset]
//   - Roll back: [Character.Save], [Character.Load], [Character.Step]
//
// # Errors and goroutines
//
// Calls that create something return an error. A bad call on a [Character]
// changes nothing, and the next [Service.Update] reports it. Nothing panics.
//
// One goroutine at a time calls a service, its rigs and its characters. Calls
// that only ask may run together, and a [Writer] may be used from anywhere.
//
// # What may grow
//
// In every package of Sinew, a later release may add fields to a struct, methods
// to a type, and values to a set of constants. So write struct literals with
// field names, and give a switch a default. The wording of errors may change.
package sinew
