package asset

import (
	"cmp"
	"io/fs"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

// Limits bound what one model may take. Each is checked before the memory is
// taken. A field that is 0 has its default.
type Limits struct {
	Bytes        int64 // Of the file and all that it names. Default 1 GiB.
	DecodedBytes int64 // Of the parsed document, vertices, keys and pixels. Default 2 GiB.
	Nodes        int   // In the file, shown or not. Default 1,048,576.
	Joints       int   // The nodes that the model keeps. The default, and the most, is skeleton.MaxJoints.
	Keys         int64 // Over all tracks of all clips. Default 134,217,728.
	Vertices     int64 // Over all meshes, counted each time that one is shown. Default 33,554,432.
	ImageSize    int   // A texture's width or height in pixels. Default 16,384.
	NestingDepth int   // Of JSON's arrays and objects, or of FBX's records. Default 256.
}

// ErrLimit is wrapped by the error for a file that is past one of the [Limits].
var ErrLimit = intake.ErrLimit

// An Option changes how a model is read.
type Option func(*settings)

// WithLimits replaces the default limits.
func WithLimits(limits Limits) Option {
	return func(s *settings) { s.limits = intake.Limits(limits) }
}

// Confined forbids a model to name files outside its own folder and those below
// it. For a model read from a path, that includes symbolic links that lead out.
func Confined() Option {
	return func(s *settings) { s.confined = true }
}

// WithoutMaps leaves out the materials' maps, such as those of normals and roughness. Only the base colour's
// and the opacity's textures are decoded, which saves time and memory. [File.Save] still keeps a glTF's maps, and loses an FBX's.
func WithoutMaps() Option {
	return func(s *settings) { s.withoutMaps = true }
}

type settings struct {
	limits                intake.Limits
	confined, withoutMaps bool
}

// load returns the state for reading one model, which lies in a folder of some files. With none, it must be complete in itself.
func (s settings) load(files fs.FS, folder string) *intake.Load {
	return &intake.Load{Limits: s.limits, WithoutMaps: s.withoutMaps, Files: files, Folder: folder}
}

func newSettings(options []Option) settings {
	var s settings
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	s.limits = intake.Limits{
		Bytes:        cmp.Or(s.limits.Bytes, 1<<30),
		DecodedBytes: cmp.Or(s.limits.DecodedBytes, 2<<30),
		Nodes:        cmp.Or(s.limits.Nodes, 1<<20),
		Joints:       min(cmp.Or(s.limits.Joints, skeleton.MaxJoints), skeleton.MaxJoints),
		Keys:         cmp.Or(s.limits.Keys, 1<<27),
		Vertices:     cmp.Or(s.limits.Vertices, 1<<25),
		ImageSize:    cmp.Or(s.limits.ImageSize, 1<<14),
		NestingDepth: cmp.Or(s.limits.NestingDepth, 256),
	}
	return s
}
