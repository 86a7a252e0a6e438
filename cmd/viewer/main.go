// Viewer shows animated models.
package main

import (
	"bytes"
	"fmt"
	"image/png"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/atomicfile"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/viewer/crowd"
	"github.com/sinew/sinew/render"
)

func main() {
	var out, size, clipName string
	var count int
	var seconds float64
	root := &cobra.Command{Use: "viewer [FILE] --screenshot OUT.png", Short: "Show animated models", Args: cobra.MaximumNArgs(1)}
	root.Flags().StringVar(&out, "screenshot", "", "write a picture to this `file`")
	root.Flags().StringVar(&size, "size", "1280x720", "the picture's size")
	root.Flags().StringVar(&clipName, "clip", "", "the clip with this `name`")
	root.Flags().IntVar(&count, "crowd", 0, "show this many characters")
	root.Flags().Float64Var(&seconds, "time", 0, "the time in `seconds`")
	backends := cli.AddBackendFlags(root)
	root.RunE = func(cmd *cobra.Command, args []string) error {
		var width, height int
		if _, err := fmt.Sscanf(size, "%dx%d", &width, &height); err != nil || out == "" {
			return cli.Usagef("give --screenshot OUT.png, and any --size as WIDTHxHEIGHT")
		}
		path := append(args, cli.Demo)[0]
		file, err := cli.Open(path, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		gpu, backend, err := backends.OpenToDraw()
		if err != nil {
			return err
		}
		defer gpu.Close()
		svc, err := sinew.New(sinew.Config{Backend: backend})
		if err != nil {
			return err
		}
		defer svc.Close()
		renderer, err := render.New(gpu)
		if err != nil {
			return err
		}
		defer renderer.Close()
		rig, err := svc.Add(file.Model)
		if err != nil {
			return err
		}
		var clip *sinew.Clip
		if clipName != "" {
			if clip, err = rig.Clip(clipName); err != nil {
				return err
			}
		}
		hero, err := svc.Spawn(rig)
		if err != nil {
			return err
		}
		if clips := append([]*sinew.Clip{clip}, rig.Clips()...); count == 0 && clip != nil {
			hero.Play(clip, sinew.At(seconds), sinew.Once())
		} else if count == 0 && len(clips) > 1 {
			hero.Play(clips[1], sinew.At(seconds), sinew.Once())
		}
		if err := svc.Update(0); err != nil {
			return err
		}
		aspect := float32(width) / float32(height)
		scene := render.NewScene(hero.Bounds(), aspect)
		if count > 0 {
			troupe, err := crowd.NewTroupe(svc, rig, hero.Bounds(), path == cli.Demo)
			if err != nil {
				return err
			}
			hero.Remove()
			c, err := troupe.Gather(count, clip, scene.Ground)
			if err != nil {
				return err
			}
			c.Move(seconds)
			scene.Bounds, scene.Camera = c.Box, c.Camera(aspect)
			if err := svc.Update(seconds); err != nil {
				return err
			}
		}
		best := time.Hour
		for range 3 {
			gpu.Wait()
			start := time.Now()
			if err := svc.Update(0); err != nil {
				return err
			}
			gpu.Wait()
			best = min(best, time.Since(start))
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s back end, %v (software: %t): %v per character\n", svc.Stats().Backend, gpu.Adapter(), gpu.Adapter().Software, best/time.Duration(max(count, 1)))
		picture, err := renderer.Image(scene, width, height)
		if err != nil {
			return err
		}
		var data bytes.Buffer
		if err := png.Encode(&data, picture); err != nil {
			return err
		}
		return atomicfile.Write(out, data.Bytes())
	}
	cli.Main(root)
}
