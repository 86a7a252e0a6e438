// Package bvh reads Biovision Hierarchy motion captures into a model with one clip and no meshes.
package bvh

import (
	"fmt"
	"regexp"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

type reader struct {
	*intake.Load
	scanner
	skeleton *skeleton.Skeleton
	channels [][]channel // For each joint, in the order of a frame's numbers.
	width    int         // How many numbers make a frame.
}

// A channel is one number of each frame.
type channel struct {
	property skeleton.Channel
	axis     int
}

var signature = regexp.MustCompile(`^(\s*(#|//).*[\r\n])*\s*(?i:HIERARCHY|ROOT)\b`)

// Is reports whether a text starts as BVH does.
func Is(text []byte) bool { return signature.Match(text) }

// Read returns the model in a file, and gives its clip a name.
func Read(load *intake.Load, data []byte, name string) (*skeleton.Model, error) {
	r := &reader{Load: load, scanner: scanner{text: load.Text(data)}, skeleton: &skeleton.Skeleton{}}
	var clip *skeleton.Clip
	err := r.readHierarchy()
	if err == nil {
		clip, err = r.readMotion()
	}
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", r.line(r.start), err)
	}
	model := &skeleton.Model{Skeleton: r.skeleton}
	if clip == nil {
		r.Warnf("the file has a skeleton, but no motion")
	} else {
		clip.Name, model.Clips = name, []*skeleton.Clip{clip}
	}
	return model, nil
}
