package modelfile

import (
	"fmt"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

// Pose returns the pose of a file's clip at a time. With no name that is of the first
// clip if there is a time or the file is a BVH, and otherwise it is the rest pose.
func Pose(file *asset.File, name string, time float64) (*skeleton.Pose, error) {
	if name == "" && (time != 0 || file.Format == "BVH" && len(file.Model.Clips) > 0) {
		name = "#0"
	}
	var clip *skeleton.Clip
	if name != "" {
		var err error
		if clip, err = file.Model.Clip(name); err != nil {
			return nil, err
		}
		if float32(time) > float32(clip.Duration) {
			return nil, fmt.Errorf("the clip ends at %.4g s, before %v s", clip.Duration, time)
		}
	}
	pose := skeleton.NewPose(file.Model, 0)
	pose.Sample(clip, time)
	return pose, nil
}
