package asset

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sinew/sinew/asset/internal/bvh"
	"github.com/sinew/sinew/asset/internal/fbx"
	"github.com/sinew/sinew/asset/internal/gltf"
	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/asset/internal/lod"
	"github.com/sinew/sinew/internal/textfile"
	"github.com/sinew/sinew/skeleton"
)

// A Format is a kind of model file.
type Format struct {
	Name       string   // Such as "GLB".
	Extensions []string // How its files' names end, in lower case, such as ".glb".
	Writable   bool     // Whether [Save] writes it.
}

// Formats returns the formats that are read, for a program that searches a folder or shows a file picker.
func Formats() []Format {
	public := make([]Format, len(formats))
	for i, f := range formats {
		public[i] = Format{Name: f.name, Extensions: slices.Clone(f.extensions), Writable: f.write != nil}
	}
	return public
}

// A format says how one kind of file is named, known, read and written.
type format struct {
	name       string
	extensions []string

	// is looks at a file's first bytes: as they are, and as UTF-8 text with no space before it.
	is func(data, text []byte) bool
	// read fills in a file's model, and whatever else is needed to write the file again.
	read func(load *intake.Load, data []byte, name string, file *File) error
	// write is nil for a format that is only read.
	write func(load *intake.Load, from *File, model *skeleton.Model, compression gltf.Compression) ([]byte, error)
}

var formats = []format{
	{
		name: "GLB", extensions: []string{".glb", ".vrm", ".vrma"},
		is:   func(data, _ []byte) bool { return gltf.IsBinary(data) },
		read: readGLTF,
		write: func(load *intake.Load, from *File, model *skeleton.Model, compression gltf.Compression) ([]byte, error) {
			return gltf.Write(load, from.source, from.details, model, true, compression)
		},
	},
	{
		name: "glTF", extensions: []string{".gltf"},
		is:   func(_, text []byte) bool { return bytes.HasPrefix(text, []byte("{")) },
		read: readGLTF,
		write: func(load *intake.Load, from *File, model *skeleton.Model, compression gltf.Compression) ([]byte, error) {
			return gltf.Write(load, from.source, from.details, model, false, compression)
		},
	},
	{
		name: "FBX", extensions: []string{".fbx"},
		is: fbx.Is,
		read: func(load *intake.Load, data []byte, name string, file *File) (err error) {
			file.Model, file.details, err = fbx.Read(load, data, name)
			return err
		},
	},
	{
		name: "BVH", extensions: []string{".bvh"},
		is: func(_, text []byte) bool { return bvh.Is(text) },
		read: func(load *intake.Load, data []byte, name string, file *File) (err error) {
			file.Model, err = bvh.Read(load, data, name)
			return err
		},
	},
}

func readGLTF(load *intake.Load, data []byte, _ string, file *File) (err error) {
	file.Model, file.source, err = gltf.Read(load, data)
	return err
}

// decode reads a file of any format, which it tells from the first bytes.
func decode(load *intake.Load, data []byte, name string) (*File, error) {
	const enough = 4096
	start := bytes.TrimSpace(textfile.UTF8(data[:min(len(data), enough)]))
	found := slices.IndexFunc(formats, func(f format) bool { return f.is(data, start) })
	if found < 0 {
		return nil, explain(start)
	}
	file := &File{Format: formats[found].name}
	err := formats[found].read(load, data, name, file)
	if err == nil {
		err = file.Model.Validate()
	}
	if err != nil {
		return nil, load.Explain(err)
	}
	if len(file.Model.Levels) == 0 {
		lod.ByName(file.Model)
	}
	file.Model.Name, file.Warnings, file.Dependencies = name, load.Warnings, load.Dependencies()
	return file, nil
}

// writerFor returns the format that is written under a name's extension.
func writerFor(extension string) (format, error) {
	var known []string
	for _, f := range formats {
		if f.write == nil {
			continue
		}
		if slices.Contains(f.extensions, strings.ToLower(extension)) {
			return f, nil
		}
		known = append(known, f.extensions...)
	}
	return format{}, fmt.Errorf("the name must end in %s", oneOf(known))
}

func oneOf(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

const exportAdvice = "import it into Blender or the tool that made it, and export it as glTF 2.0 (.glb)"

// strangers are the files that people mistake for a model that we read.
var strangers = []struct{ pattern, advice string }{
	{`^$`, "the file is empty; export or copy it again"},
	{`<COLLADA`, "this is a COLLADA file, which is not read; " + exportAdvice},
	{`^#usda|^PXR-USDC`, "this is a USD file, which is not read; " + exportAdvice},
	{`^BLENDER`, "this is Blender's own file; export it from Blender as glTF 2.0 (.glb)"},
	{`^PK\x03\x04`, "this is a ZIP archive; unpack it and open the model inside"},
}

func explain(start []byte) error {
	if err := intake.Placeholder(start); err != nil {
		return err
	}
	for _, stranger := range strangers {
		if regexp.MustCompile(stranger.pattern).Match(start) {
			return errors.New(stranger.advice)
		}
	}
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	return fmt.Errorf("this is not %s: it starts with %q", oneOf(names), start[:min(len(start), 16)])
}
